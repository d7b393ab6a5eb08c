/* The table of events. Only the lines in sight exist. */

const LINE_HEIGHT = 24;

/** Browsers cap an element's height, so beyond this the scroll bar moves in larger steps. */
const TALLEST_EXTENT = 4e6;

class EventTable {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.scroller = byId('table');
        /** @type {Column[]} */
        this.columns = [];
        this.top = 0;
        /** Where this put the scroll bar, to tell that from the user's moving it. */
        this.placedAt = 0;
        this.isStale = true;
        this.scroller.onscroll = () => this.followScrollBar();
        this.scroller.addEventListener('wheel', event => {
            event.preventDefault();
            this.scrollTo(this.top + wheelPixels(event, event.deltaY) / LINE_HEIGHT);
        }, {passive: false});
    }

    get lineCount() {
        return (this.page.search?.listed ?? this.page.section.items).length;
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

    /** @param {number} line */
    rowOf(line) {
        return this.page.search ? this.page.search.listed.all[line] : line;
    }

    /**
     * The first line at or after a row.
     * @param {number} row
     */
    lineFrom(row) {
        return bisect(0, this.lineCount, line => this.rowOf(line) < row);
    }

    /** @param {number} top */
    scrollTo(top) {
        this.top = Math.max(0, top);
        this.isStale = true;
        this.page.requestFrame();
    }

    followScrollBar() {
        if (this.scroller.scrollTop !== this.placedAt)
            this.scrollTo(
                Math.round(this.scroller.scrollTop / Math.max(1, this.extent) * this.lastTop));
    }

    /** @param {number} row */
    reveal(row) {
        const line = this.lineFrom(row), below = line - Math.floor(this.top), {linesInSight} = this;
        if (below === -1 || below === linesInSight)
            this.scrollTo(this.top + Math.sign(below));
        else
            this.scrollTo(
                below < 0 || below > linesInSight ? line - Math.floor(linesInSight / 2) : this.top);
    }

    /**
     * Selects the next line or the one before.
     * @param {1 | -1} direction
     */
    step(direction) {
        const {selected} = this.page;
        const line = selected < 0 ? Math.floor(this.top) :
            direction > 0 ? this.lineFrom(selected + 1) : this.lineFrom(selected) - 1;
        if (line >= 0 && line < this.lineCount)
            this.page.goToRow(this.rowOf(line));
    }

    paint() {
        if (!this.isStale || this.page.tab !== 'events')
            return;
        this.isStale = false;
        this.top = Math.min(this.top, this.lastTop);
        const first = Math.floor(this.top);
        const end = Math.min(this.lineCount, first + this.linesInSight + 1);
        const lines = Array.from({length: end - first}, (_, i) => this.line(this.rowOf(first + i)));
        this.scroller.querySelector('tbody')?.replaceChildren(...lines);
        byId('table-extent').style.height = `${this.extent}px`;
        this.scroller.scrollTop = this.top / Math.max(1, this.lastTop) * this.extent;
        this.placedAt = this.scroller.scrollTop;
    }

    /** The widths suit the whole section, so that nothing shifts while it scrolls. */
    arrange() {
        this.columns = tableColumns(this.page.section, this.page.streams);
        const widths = this.columns.map(({title, width}) => {
            const column = element('col');
            column.style.width = width ? `calc(${Math.max(width, title.length)}ch + 17px)` : '';
            return column;
        });
        this.scroller.querySelector('colgroup')?.replaceChildren(...widths);
        this.scroller.querySelector('thead')?.replaceChildren(element('tr', '',
            ...this.columns.map(({title, className}) => element('th', className, title))));
    }

    /** @param {number} row */
    line(row) {
        const {page} = this, loss = page.section.lossAt(row);
        const cells = loss ? lossCells(loss) : eventCells(page.section, row);
        const line = element('tr', '', ...this.columns.map(({title, className}) =>
            element('td', className, cells[title] ?? '')));
        line.classList.toggle('loss', Boolean(loss));
        line.classList.toggle('selected', row === page.selected);
        /* Not a click: during a search, lines may be replaced under a pressed button. */
        line.onpointerdown = event => event.button || page.goToRow(row);
        return line;
    }
}
