/* A track's data, placed in the view. The view may have moved on since the data was asked for. */

/**
 * What the source answered for a track.
 * @typedef {object} Answer
 * @property {Columns} range
 * @property {TrackData[]} tracks one for each of its keys
 * @property {Bar[]} losses
 * @property {SectionState} section as it then was
 *
 * @typedef {{offset: number, count: number, item?: Item}} Mark one event, or those of a column
 */

class Sheet {
    /** @param {View} view @param {Answer} answer */
    constructor(view, {range, tracks, losses, section}, index = 0) {
        this.view = view;
        this.range = range;
        this.data = tracks[index];
        this.losses = losses;
        this.section = section;
        this.shift = Number(range.begin - view.begin);
    }

    /** @param {number} offset */
    x(offset) {
        return this.view.xOfOffset(this.shift + offset);
    }

    /** @param {number} column */
    xOfColumn(column) {
        const {fraction, span, width} = this.range;
        return Math.round(this.x(fraction + column * span / width));
    }

    get total() {
        return this.data.counts.reduce((a, b) => a + b, 0);
    }

    /** The columns that have any events. */
    get columns() {
        const {counts} = this.data;
        return [...counts.keys()].filter(x => counts[x]);
    }

    /** @returns {Mark[]} */
    get marks() {
        const {items, counts, firsts} = this.data;
        /** @param {Item} item */
        const markOf = item => ({offset: Number(item.tick - this.range.begin), count: 1, item});
        return items?.map(markOf) ??
            this.columns.map(x => ({offset: firsts[x], count: counts[x]}));
    }

    /** The offset up to which the track is known, and within the section. */
    get knownEnd() {
        return Math.min(this.data.knownUntil, Number(this.section.last - this.range.begin) + 1);
    }

    /**
     * How far from one offset to another a value can be said to hold: only as far as a loss.
     * @param {number} from @param {number} to
     * @returns {{until: number, isCut: boolean}}
     */
    reach(from, to) {
        const loss = this.losses.find(bar => bar.from <= to && bar.to > from);
        return {until: loss ? Math.max(from, loss.from) : to, isCut: Boolean(loss)};
    }

    /** The stretches of the view that the data says nothing of, each as its left and its right. */
    get unknown() {
        const {range, section, view} = this, end = this.x(Number(section.last - range.begin) + 1);
        const right = Math.min(this.xOfColumn(range.width), this.x(this.data.knownUntil));
        return [
            [Math.max(0, view.xOfTick(section.first)), this.xOfColumn(0)],
            [Math.min(right, end), section.isComplete ? end : view.width],
        ].map(ends => ends.map(x => clamp(x, 0, view.width)))
            .filter(([from, to]) => to - from >= 1);
    }
}
