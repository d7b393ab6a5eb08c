/* The page: what is being looked at, and the parts that show it. */

const TABS = ['events', 'statistics', 'losses'];
const LINK_DELAY_MILLISECONDS = 250;

/** How many rows to each side a jump to a time brings into view. */
const NEIGHBOURS = 25;

class Page {
    /** @param {Trace} trace */
    constructor(trace) {
        this.trace = trace;
        this.sections = sectionsOf(trace);
        this.section = this.sections[0];
        this.section.index();
        this.streams = trace.streams();

        this.view = new View(this.section);
        /** A row of the section, or -1. */
        this.selected = -1;
        /** @type {Set<string>} names of events, or of their fields as "event.field" */
        this.plotted = new Set();
        /** @type {Search | null} */
        this.search = null;
        this.tab = TABS[0];
        this.prefersTime = false;

        this.frameRequest = 0;
        this.linkTimer = 0;
        this.hasNewMatches = false;
        /** @type {Timeline} */ this.timeline = new Timeline(this);
        /** @type {EventTable} */ this.table = new EventTable(this);
    }

    get inTime() {
        return this.section.unit === 'ns' || (this.section.unit === 'cycles' && this.prefersTime);
    }

    repaint() {
        this.timeline.isStale = true;
        this.requestFrame();
    }

    requestFrame() {
        this.frameRequest ||= requestAnimationFrame(() => this.paint());
    }

    /** For a change that a link holds. Browsers limit how often the address may change. */
    changed() {
        this.repaint();
        clearTimeout(this.linkTimer);
        this.linkTimer = setTimeout(
            () => history.replaceState(null, '', `#${linkOf(this)}`), LINK_DELAY_MILLISECONDS);
    }

    paint() {
        if (this.hasNewMatches)
            this.showMatches();
        this.hasNewMatches = false;
        this.frameRequest = 0;
        byId('unit-cycles').setAttribute('aria-pressed', String(!this.inTime));
        byId('unit-time').setAttribute('aria-pressed', String(this.inTime));
        this.timeline.paint();
        this.table.paint();
    }

    /** @param {Section} section */
    showSection(section) {
        section.index();
        this.section = section;
        this.view = new View(section);
        this.timeline = new Timeline(this);
        this.table.arrange();
        this.select(-1);
        this.find(this.search?.query ?? '');
        showSectionInHeader(this);
    }

    /** @param {string} tab */
    showTab(tab) {
        this.tab = tab;
        for (const name of TABS) {
            byId(name).hidden = name !== tab;
            byId(`tab-${name}`).setAttribute('aria-selected', String(name === tab));
        }
        if (tab !== 'events' && !byId(tab).hasChildNodes())
            byId(tab).append(...tab === 'losses' ? lossReport(this) : statisticsReport(this));
        if (this.selected >= 0)
            this.table.reveal(this.selected);
        this.table.isStale = true;
        this.changed();
    }

    /** @param {string} query */
    find(query) {
        this.search?.stop();
        this.search = !query.trim() ? null : new Search(this.section, query, () => {
            this.hasNewMatches = true;
            this.repaint();
        });
        /** @type {HTMLInputElement} */ (byId('find')).value = query;
        this.table.scrollTo(0);
        if (!this.search && this.selected >= 0)
            this.table.reveal(this.selected);
        this.showMatches();
        this.changed();
    }

    showMatches() {
        byId('found').textContent = this.search?.outcome() ?? '';
        this.table.isStale = true;
        this.timeline.pinTracks();
    }

    /** @param {number} row or -1 */
    select(row) {
        this.selected = row;
        byId('details').replaceChildren(
            ...row < 0 ? describeControls() : describeRow(this.section, row));
        if (row >= 0)
            this.table.reveal(row);
        this.table.isStale = true;
        this.changed();
    }

    /**
     * Selects it, and brings it into view at the same zoom; or closer, from the whole.
     * @param {number} row
     */
    goToRow(row) {
        const {view} = this, x = view.xOfRow(row), tick = this.section.tick(row);
        if (view.span >= this.timeline.whole.span)
            this.zoomToTick(tick);
        else if (x < 0 || x >= view.width - WIDEST_MARK)
            view.centre(tick);
        this.select(row);
    }

    /** @param {bigint} tick */
    zoomToTick(tick) {
        const {section} = this, row = section.rowFrom(tick), origin = halves(tick);
        const reaches = [row - NEIGHBOURS, row + NEIGHBOURS].filter(other => other in section.items)
            .map(other => Math.abs(section.distance(other, origin)));
        this.view.centre(tick, Math.max(2 * Math.min(...reaches), 4 * FEWEST_TICKS));
    }

    /**
     * @param {Section} section @param {bigint} first @param {bigint} last
     * @param {number} row to select, or -1
     */
    goToRange(section, first, last, row) {
        if (section !== this.section)
            this.showSection(section);
        this.view.show(first, last, 0.25);
        this.select(row);
    }

    /** @param {number} item a loss */
    goToLoss(item) {
        const run = Number(this.trace.losses.get(item)?.run ?? 1);
        for (const section of this.sections.filter(section => section.run.number === run)) {
            section.index();
            const gap = section.gaps.find(({row}) => section.items[row] === item);
            if (gap) {
                const first = section.tick(gap.row);
                return this.goToRange(section, first, first + BigInt(gap.ticks), gap.row);
            }
        }
    }
}
