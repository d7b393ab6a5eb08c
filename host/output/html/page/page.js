/* The page: what is being looked at, and the parts that show it. */

const LINK_DELAY_MILLISECONDS = 250;

class Page {
    /** @param {Source} source */
    constructor(source) {
        this.source = source;
        this.state = source.state;
        /** Counts the source's changes. */
        this.version = 0;
        this.section = this.state.sections[0];
        this.view = new View(this.section);
        this.isFollowing = this.state.isLive;

        /** @type {Item | null} */ this.selected = null;
        /** @type {bigint | null} the range runs from here to the selection */ this.mark = null;
        /** @type {TickRange | null} */ this.range = null;
        /** @type {Set<string>} names of events, or of their fields as "event.field" */
        this.plotted = new Set();
        this.prefersTime = false;

        /** @type {Map<object, string>} by who asked */ this.failures = new Map();
        this.questions = 0;
        this.isUpdating = false;
        this.frameRequest = 0;
        this.linkTimer = 0;
        /** @type {Errands} */ this.errands = new Errands(this);
        /** @type {Header} */ this.header = new Header(this);
        /** @type {Timeline} */ this.timeline = new Timeline(this);
        /** @type {EventTable} */ this.table = new EventTable(this);
        /** @type {Finder} */ this.finder = new Finder(this);
        /** @type {Panel} */ this.panel = new Panel(this);
        source.onchange = () => this.takeState();
    }

    get inTime() {
        return this.section.unit === 'ns' || (this.section.unit === 'cycles' && this.prefersTime);
    }

    /** Nothing that was asked for is outstanding, and it has been painted. */
    get isSettled() {
        return !(this.questions || this.errands.isBusy || this.isUpdating || this.frameRequest ||
            this.finder.timer);
    }

    get selectedInView() {
        return this.selected && this.view.holds(this.selected.tick) ? this.selected : null;
    }

    takeState() {
        const {state} = this.source, {isWhole} = this.view, {selected} = this;
        const isRenumbered = state.generation !== this.state.generation;
        const hasOtherClasses = state.classes[0] !== this.state.classes[0];
        const same = state.sections.find(({key}) => key === this.section.key);
        const latest = state.sections.find(({run}) => run === state.sections.at(-1)?.run);
        this.isFollowing = state.isLive && (this.isFollowing || (!this.state.isLive && isWhole));
        this.state = state;
        this.version++;
        if (!same || (this.isFollowing && latest?.run !== same.run))
            this.showSection(latest ?? state.sections[0]);
        else
            this.view.section = this.section = same;
        if (hasOtherClasses)
            this.timeline = new Timeline(this);
        if (isRenumbered) {
            this.selected = null;
            this.table.followView();
            if (selected && same === this.section)
                this.errands.add(() => selectAgain(this, selected));
        }
        if (isWhole && (this.isFollowing || !state.isLive))
            this.view.showAll();
        else if (this.isFollowing)
            this.view.showEnd();
        this.errands.wake();
        this.update();
    }

    /** Asks the source for whatever has changed. A quick answer is in time for the next frame. */
    update() {
        if (this.isUpdating)
            return;
        this.isUpdating = true;
        queueMicrotask(() => {
            this.isUpdating = false;
            for (const part of [this.header, this.finder, this.panel, this.timeline, this.table])
                part.update();
            this.frameRequest ||= requestAnimationFrame(() => this.paint());
        });
    }

    /** For a change that a link holds. Browsers limit how often the address may change. */
    changed() {
        this.update();
        clearTimeout(this.linkTimer);
        this.linkTimer = setTimeout(
            () => this.errands.count || history.replaceState(null, '', `#${linkOf(this)}`),
            LINK_DELAY_MILLISECONDS);
    }

    paint() {
        this.frameRequest = 0;
        this.timeline.paint();
        this.table.paint();
    }

    /** @param {object} asker @param {Error} error */
    fail(asker, {name, message}) {
        if (name !== 'AbortError')
            this.failures.set(asker, message);
    }

    /**
     * Tells why a move did less than was asked.
     * @param {string} text
     */
    say(text) {
        setText(byId('said'), text);
    }

    /** @param {SectionState} section */
    showSection(section) {
        this.section = section;
        this.view = new View(section);
        this.timeline = new Timeline(this);
        this.selected = this.mark = this.range = null;
        this.table.followView();
    }

    /** @param {string} key */
    enterSection(key) {
        const section = this.state.sections.find(one => one.key === key);
        this.isFollowing = false;
        if (section && section !== this.section)
            this.showSection(section);
    }

    /** After the user has panned or zoomed. */
    viewMoved(keepsFollowing = false) {
        this.isFollowing &&= keepsFollowing;
        if (this.isFollowing && !this.view.isWhole)
            this.view.showEnd();
        this.errands.giveUpWaiting();
        this.table.followView();
        this.changed();
    }

    /** @param {boolean} isFollowing */
    follow(isFollowing) {
        this.isFollowing = isFollowing && this.state.isLive;
        this.viewMoved(true);
        this.takeState();
    }

    /** @param {Item | null} item */
    select(item) {
        this.selected = item;
        if (item) {
            this.isFollowing = false;
            this.table.followView();
            this.timeline.reveal(track => track.holds(item));
            if (this.mark !== null)
                this.range = {section: this.section.key, ...inOrder(this.mark, item.tick)};
        }
        this.changed();
    }

    /**
     * Before a click selects. With Shift it extends the range, and without it leaves one as it is.
     * @param {boolean} withShift
     */
    prepareClick(withShift) {
        if (withShift)
            this.mark ??= this.selected?.tick ?? null;
        else if (this.range)
            this.mark = null;
    }

    /** @param {{first: bigint, last: bigint} | null} ticks */
    selectRange(ticks) {
        this.mark = null;
        this.range = ticks && {section: this.section.key, first: ticks.first, last: ticks.last};
        this.isFollowing &&= !ticks;
        this.changed();
    }
}
