/* The stretch of a section's axis that is on screen. An event at tick t fills t to t + 1. */

const FEWEST_TICKS = 8;

/** The widest view, against the section: it leaves a margin. */
const WIDEST_SHARE = 1.02;

class View {
    /** @param {SectionState} section */
    constructor(section) {
        this.section = section;
        /* The left edge is at `begin` + `fraction`, which is below 1. */
        this.begin = 0n;
        this.fraction = 0;
        this.span = FEWEST_TICKS;
        this.width = 1;
        this.showAll();
    }

    /**
     * Keeps some of the section in view.
     * @param {bigint} tick @param {number} offset @param {number} span
     */
    moveTo(tick, offset, span) {
        const {first, expectedLast: last} = this.section, {extent} = this;
        this.span = clamp(span, FEWEST_TICKS, Math.max(extent * WIDEST_SHARE, FEWEST_TICKS));
        const overlap = this.span / 10, {isWhole} = this;
        const start = Number(first - tick), end = Number(last - tick) + 1;
        const allowed = isWhole ? start - (this.span - extent) / 2 :
            clamp(offset, start + overlap - this.span, end - overlap);
        this.begin = tick + BigInt(Math.floor(allowed));
        this.fraction = allowed - Math.floor(allowed);
    }

    get extent() {
        return Number(this.section.expectedLast - this.section.first) + 1;
    }

    get isWhole() {
        return this.span >= this.extent * WIDEST_SHARE;
    }

    /** @returns {Columns} */
    get columns() {
        const {begin, fraction, span, width} = this;
        return {begin, fraction, span, width};
    }

    /** @param {bigint} tick */
    holds(tick) {
        return tick >= this.begin && tick <= this.end;
    }

    showEnd() {
        this.moveTo(this.section.last, 1 - this.span / WIDEST_SHARE, this.span);
    }

    showAll() {
        this.moveTo(this.section.first, 0, Infinity);
    }

    /**
     * Both ends are inclusive.
     * @param {bigint} first @param {bigint} last
     */
    show(first, last, margin = 0) {
        const ticks = Number(last - first) + 1;
        const span = Math.max(ticks * (1 + 2 * margin), margin ? 4 * FEWEST_TICKS : FEWEST_TICKS);
        this.moveTo(first, (ticks - span) / 2, span);
    }

    /** @param {bigint} tick */
    centre(tick, span = this.span) {
        this.moveTo(tick, 0.5 - span / 2, span);
    }

    /** @param {number} pixels */
    pan(pixels) {
        this.moveTo(this.begin, this.offsetAt(pixels), this.span);
    }

    /**
     * What is at `x` stays there.
     * @param {number} factor of the span
     */
    zoom(factor, x = this.width / 2) {
        const span = Math.max(this.span * factor, FEWEST_TICKS);
        this.moveTo(this.begin, this.offsetAt(x) - span * x / this.width, span);
    }

    get pixelsPerTick() {
        return this.width / this.span;
    }

    /**
     * In ticks from `begin`.
     * @param {number} x
     */
    offsetAt(x) {
        return this.fraction + x * this.span / this.width;
    }

    /** @param {number} x */
    tickAt(x) {
        return this.begin + BigInt(Math.floor(this.offsetAt(x)));
    }

    /** The last tick that is in view. */
    get end() {
        return this.begin + BigInt(Math.ceil(this.fraction + this.span) - 1);
    }

    /** @param {number} offset in ticks from `begin` */
    xOfOffset(offset) {
        return (offset - this.fraction) * this.pixelsPerTick;
    }

    /** @param {bigint} tick */
    xOfTick(tick) {
        return this.xOfOffset(Number(tick - this.begin));
    }
}

/**
 * One column that holds both ticks, also where their distance is rounded.
 * @param {bigint} first @param {bigint} last @returns {Columns}
 */
function oneColumn(first, last) {
    const ticks = Number(last - first) + 1;
    return {begin: first, fraction: 0, span: ticks < 2 ** 53 ? ticks : ticks * 1.000001, width: 1};
}
