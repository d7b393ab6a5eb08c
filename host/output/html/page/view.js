/* The stretch of a section's axis that is on screen. An event at tick t fills t to t + 1. */

const FEWEST_TICKS = 8;

/** The widest view, against the section: it leaves a margin. */
const WIDEST_SHARE = 1.02;

class View {
    /** @param {Section} section */
    constructor(section) {
        this.section = section;
        /* The left edge is at `begin` + `fraction`, which is below 1. */
        this.begin = 0n;
        this.fraction = 0;
        this.origin = halves(0n);
        this.span = FEWEST_TICKS;
        this.width = 1;
        this.showAll();
    }

    /**
     * Keeps some of the section in view.
     * @param {bigint} tick @param {number} offset @param {number} span
     */
    moveTo(tick, offset, span) {
        const {first, last} = this.section;
        const extent = Number(last - first) + 1;
        this.span = clamp(span, FEWEST_TICKS, Math.max(extent * WIDEST_SHARE, FEWEST_TICKS));
        const overlap = this.span / 10, isWhole = this.span >= extent * WIDEST_SHARE;
        const start = Number(first - tick), end = Number(last - tick) + 1;
        const allowed = isWhole ? start - (this.span - extent) / 2 :
            clamp(offset, start + overlap - this.span, end - overlap);
        this.begin = tick + BigInt(Math.floor(allowed));
        this.fraction = allowed - Math.floor(allowed);
        this.origin = halves(this.begin);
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

    /** @param {number} row */
    xOfRow(row) {
        return this.xOfOffset(this.section.distance(row, this.origin));
    }

    /**
     * The first index in `rows` that lies at or after `x`.
     * @param {Uint32Array} rows @param {number} x
     */
    indexAt(rows, x, low = 0, high = rows.length) {
        /* Spelt out, since this loop is most of a frame. */
        const {section, origin} = this, offset = this.offsetAt(x);
        while (low < high) {
            const middle = (low + high) >>> 1;
            if (section.distance(rows[middle], origin) < offset)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    /**
     * The indices in `rows` that are in view: the first, and one past the last.
     * @param {Uint32Array} rows
     */
    indicesIn(rows) {
        return [this.indexAt(rows, -this.pixelsPerTick), this.indexAt(rows, this.width)];
    }

    /**
     * Calls `visit` for each column of pixels that has any of `rows`, with their indices.
     * @param {Uint32Array} rows @param {(x: number, from: number, to: number) => void} visit
     */
    eachColumn(rows, visit) {
        const {section, origin} = this, end = this.indexAt(rows, this.width);
        for (let from = this.indexAt(rows, 0), stride = 1; from < end;) {
            const x = clamp(Math.floor(this.xOfRow(rows[from])), 0, this.width - 1);
            /* Most columns hold about as many as the last, so look near before looking far. */
            const offset = this.offsetAt(x + 1);
            let reach = stride + (stride >> 2);
            while (from + reach < end && section.distance(rows[from + reach], origin) < offset)
                reach *= 2;
            const to = this.indexAt(rows, x + 1, from + 1, Math.min(from + reach, end));
            visit(x, from, to);
            stride = to - from;
            from = to;
        }
    }
}
