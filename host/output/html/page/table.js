/* The table of events. Only the lines in sight exist. It and the timeline follow each other. */

const LINE_HEIGHT = 24;

/** Browsers cap an element's height, so beyond this the scroll bar moves in larger steps. */
const TALLEST_EXTENT = 4e6;

class EventTable {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.scroller = byId('table');
        this.top = 0;
        /** Who moved it last. It keeps to the view until the user scrolls it. */
        this.leader = /** @type {'view' | 'wheel' | 'bar'} */ ('view');
        this.moves = 0;
        /** Where this put the scroll bar, to tell that from the user's moving it. */
        this.placedAt = 0;
        /** @type {Item[]} */
        this.items = [];
        /** @type {unknown[]} what the lines were last made from */
        this.painted = [];
        this.placeAsker = new Asker(page);
        this.linesAsker = new Asker(page);
        this.scroller.onscroll = () => this.followScrollBar();
        this.scroller.addEventListener('wheel', event => {
            event.preventDefault();
            this.scrollTo(this.top + wheelPixels(event, event.deltaY) / LINE_HEIGHT, 'wheel');
        }, {passive: false});
    }

    get lineCount() {
        const {finder, section} = this.page;
        return finder.isOn ? section.foundLines : section.rows;
    }

    get linesInSight() {
        return Math.max(1, Math.floor(this.scroller.clientHeight / LINE_HEIGHT) - 1);
    }

    get lastTop() {
        return Math.max(0, this.lineCount - this.linesInSight);
    }

    get extent() {
        return Math.min(this.lastTop * LINE_HEIGHT, TALLEST_EXTENT);
    }

    /** @param {Place} place */
    lineAt(place) {
        const {source, section, finder} = this.page;
        return source.lineAt(section.key, finder.isOn, place);
    }

    /** @param {number} top @param {'wheel' | 'bar'} leader */
    scrollTo(top, leader) {
        this.top = clamp(top, 0, this.lastTop);
        this.leader = leader;
        this.moves++;
        this.page.isFollowing = false;
        this.page.update();
    }

    followScrollBar() {
        const {scrollTop} = this.scroller;
        if (scrollTop !== this.placedAt && this.scroller.clientHeight)
            this.scrollTo(Math.round(scrollTop / Math.max(1, this.extent) * this.lastTop), 'bar');
        this.placedAt = scrollTop;
    }

    followView() {
        this.leader = 'view';
        this.moves++;
    }

    /** The top that shows the selection if it is in view, or else the view's first line. */
    async topForView() {
        const {selectedInView, view, isFollowing} = this.page;
        if (isFollowing)
            return this.lastTop;
        const line =
            await this.lineAt(selectedInView ? {row: selectedInView.row} : {tick: view.begin});
        const below = line - Math.floor(this.top), {linesInSight} = this;
        if (!selectedInView)
            return line;
        if (below === -1 || below === linesInSight)
            return this.top + Math.sign(below);
        return below < 0 || below > linesInSight ? line - Math.floor(linesInSight / 2) : this.top;
    }

    /** Pans to the lines in sight, if the user has scrolled to where none of them is in view. */
    leadView() {
        const {view} = this.page, items = this.items.slice(0, this.linesInSight);
        if (this.leader === 'view' || !items.length || items.some(({tick}) => view.holds(tick)))
            return;
        view.centre(items[items.length >> 1].tick);
        this.page.changed();
    }

    update() {
        const {source, section, finder, version, panel} = this.page, {moves, linesInSight} = this;
        if (panel.tab !== 'events')
            return;
        const question = [version, section.key, finder.isOn, linesInSight];
        if (this.leader === 'view')
            this.placeAsker.ask([...question, moves], async () => {
                const top = await this.topForView();
                this.top = this.leader === 'view' ? clamp(top, 0, this.lastTop) : this.top;
            });
        const first = Math.floor(Math.min(this.top, this.lastTop));
        this.linesAsker.ask([...question, first], async () => {
            const items = await source.lines(section.key, finder.isOn, first, linesInSight + 1);
            this.items = section.key === this.page.section.key ? items : [];
            this.leadView();
        });
    }

    /**
     * Selects the line that is so many on from the selection, or else the first in view.
     * @param {number} lines
     */
    async step(lines) {
        const {selectedInView: from, view} = this.page, isDown = Number(lines > 0);
        return this.goToLine(from ? await this.lineAt({row: from.row + isDown}) + lines - isDown :
            Math.max(Math.floor(this.top), await this.lineAt({tick: view.begin})));
    }

    /** @param {number} line */
    async goToLine(line) {
        const {page} = this, {source, section, finder} = page;
        const [item] =
            await source.lines(section.key, finder.isOn, clamp(line, 0, this.lineCount - 1), 1);
        if (item)
            await goToItem(page, item);
    }

    paint() {
        const {page, scroller, items} = this;
        if (page.panel.tab !== 'events')
            return;
        byId('table-extent').style.height = `${this.extent}px`;
        /* To set the place would stop a smooth scroll that the browser has under way. */
        if (this.leader !== 'bar') {
            scroller.scrollTop = this.top / Math.max(1, this.lastTop) * this.extent;
            this.placedAt = scroller.scrollTop;
        }
        const parts = [items, page.selected, page.inTime, scroller.clientWidth];
        if (parts.every((part, i) => part === this.painted[i]))
            return;
        this.painted = parts;
        const columns = tableColumns(page, scroller.clientWidth);
        scroller.querySelector('colgroup')?.replaceChildren(...columns.map(({title, width}) => {
            const column = element('col');
            column.style.width = width ? `calc(${Math.max(width, title.length)}ch + 17px)` : '';
            return column;
        }));
        scroller.querySelector('thead')?.replaceChildren(element('tr', '',
            ...columns.map(({title, className}) => element('th', className, title))));
        scroller.querySelector('tbody')?.replaceChildren(
            ...items.map(item => this.line(item, columns)));
    }

    /** @param {Item} item @param {Column[]} columns */
    line(item, columns) {
        const {page} = this, cells = 'loss' in item ? lossCells(item.loss) : eventCells(item);
        const line = element('tr', '',
            ...columns.map(({title, className}) => element('td', className, cells[title] ?? '')));
        line.classList.toggle('loss', 'loss' in item);
        line.classList.toggle('selected', item.row === page.selected?.row);
        /* Not a click: lines may be replaced under a pressed button. */
        line.onpointerdown = ({button, shiftKey}) => button || page.errands.add(() => {
            page.prepareClick(shiftKey);
            return goToItem(page, item);
        });
        return line;
    }
}
