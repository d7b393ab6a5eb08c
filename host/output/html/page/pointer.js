/* Where the pointer is in the timeline, what it points at, and the tooltip that says so. */

/** @typedef {{track: Track, x: number, y: number, clientX: number, clientY: number}} Position */

class Pointer {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        /** @type {Position | null} */ this.position = null;
        /** @type {Spot | null} */ this.spot = null;
        /** @type {{first: bigint, last: bigint} | null} a range that is being dragged out */
        this.dragged = null;
        this.isPanning = false;
        this.asker = new Asker(page);
    }

    /** On an event it is that event's place, as the tooltip has it, and not the pixel's. */
    get place() {
        const {position, spot, page: {view}} = this;
        if (!position)
            return null;
        return spot?.item && 'values' in spot.item ?
            {tick: spot.tick, x: view.xOfTick(spot.tick), isExact: true} :
            {tick: view.tickAt(position.x), x: position.x, isExact: view.pixelsPerTick >= 1};
    }

    /** @param {Position} position */
    async pick({track, x, y}) {
        const [sheet] = track.sheets(this.page.view);
        return sheet ? track.pick(sheet, x, y) : null;
    }

    update() {
        const {page} = this, position = this.isPanning || this.dragged ? null : this.position;
        if (!position)
            return this.show(null, null);
        const answered = Object.values(position.track.answer?.range ?? {});
        this.asker.ask(
            [position.clientX, position.clientY, page.version, page.selected?.row, ...answered],
            async () => {
                const spot = await this.pick(position);
                this.show(spot, this.position);
            });
    }

    /** @param {Spot | null} spot @param {Position | null} position */
    show(spot, position) {
        const tooltip = byId('tooltip'), {section, selected} = this.page;
        this.spot = spot;
        tooltip.hidden = !spot || !position;
        if (!position)
            this.asker.question = '';
        if (!spot || !position)
            return;
        const from = selected && selected.row !== spot.item?.row ? selected.tick : null;
        tooltip.replaceChildren(...spot.pair ? describePair(section, spot.pair) :
            spot.item ? describeItem(section, spot.item, from, 'from selected') : []);
        tooltip.style.left = '0';
        const {offsetWidth, offsetHeight} = tooltip, {clientX, clientY} = position;
        const fits = clientX + offsetWidth + 24 < innerWidth;
        tooltip.style.left = `${Math.max(0, fits ? clientX + 14 : clientX - offsetWidth - 14)}px`;
        tooltip.style.top = `${Math.min(clientY + 14, innerHeight - offsetHeight)}px`;
    }
}
