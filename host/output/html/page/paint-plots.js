/* Painting a field's values, or a pair's latencies, scaled to those in view. */

/**
 * Gives how high a value lies, against the least. Labels are evenly spaced. Integers are subtracted
 * before they are rounded, so that small changes in a large value show.
 * @param {Type | null} type @param {Scalar} least @returns {(value: Scalar) => number}
 */
function levelsAbove(type, least) {
    if (type?.kind === 'float')
        return value => Number(value) / 2 - Number(least) / 2;
    const {ranges, bits = 0} = type ?? {};
    /** @param {Scalar} value */
    const rank = value => (ranges ?? []).reduce(
        (sum, {low, high}) => sum + Number(low <= value) + Number(high < value), 0);
    if (ranges)
        return value => rank(value) - rank(least);
    const shift = BigInt(Math.max(0, bits - 1000));
    return value => typeof value === 'number' && typeof least === 'number' ? value - least :
        Number(BigInt(value) - BigInt(least) >> shift);
}

class Plot {
    /** @param {Sheet} sheet @param {Leaf | null} leaf null for latencies @param {number} height */
    constructor(sheet, leaf, height) {
        this.sheet = sheet;
        this.leaf = leaf;
        this.least = extremeOf(sheet.data, false);
        this.most = extremeOf(sheet.data, true);
        const level = levelsAbove(leaf?.type ?? null, this.least?.value ?? 0);
        const range = this.most ? level(this.most.value) : 0, room = height - 2 * LANE_PADDING - 1;
        /** @param {Scalar} value */
        this.y = value =>
            LANE_PADDING + Math.round(room * (range ? 1 - level(value) / range : 0.5));
    }

    /** @param {number} offset */
    x(offset) {
        return Math.round(this.sheet.x(offset)) + Math.floor(markWidth(this.sheet.view) / 2);
    }

    /**
     * Each event's if the source gave them, and otherwise each column's extremes.
     * @returns {(Point & {item?: EventItem})[]}
     */
    points() {
        const {sheet, leaf} = this;
        const {items, lows = [], highs = [], lowAts = [], highAts = []} = sheet.data;
        if (items && leaf)
            return sheet.marks.flatMap(({offset, item}) => {
                const event = /** @type {EventItem} */ (item), value = scalarOf(leaf, event.values);
                return value === undefined ? [] : [{offset, value, item: event}];
            });
        return sheet.columns.flatMap(x => [
            {offset: lowAts[x], value: lows[x]},
            ...highs[x] > lows[x] ? [{offset: highAts[x], value: highs[x]}] : [],
        ]);
    }

    /**
     * The point that is nearest as the eye sees it, so that a peak can be picked from a crowd.
     * @param {number} x @param {number} y
     */
    nearest(x, y) {
        const reach = PICK_PIXELS + markWidth(this.sheet.view) / 2;
        return leastBy(this.points().filter(({offset}) => Math.abs(this.x(offset) - x) <= reach),
            ({offset, value}) => Math.hypot(this.x(offset) - x, this.y(value) - y));
    }

    /**
     * A line holds each value until its instance's next, but through no part of a loss.
     * @param {Surface} surface @param {(Point & {item?: EventItem})[]} points
     * @param {boolean} isOneInstance
     */
    paintSteps({pen}, points, isOneInstance) {
        const {sheet} = this;
        const {before, after} = isOneInstance ? sheet.data : {before: null, after: null};
        /** @type {Map<unknown, Point>} */
        const latest = new Map();
        for (const point of [before, ...points, after].flatMap(one => one ?? [])) {
            const instance =
                isOneInstance || /** @type {{item?: EventItem}} */ (point).item?.instance;
            const last = latest.get(instance);
            latest.set(instance, point);
            if (!last)
                continue;
            const {until, isCut} = sheet.reach(last.offset, point.offset);
            const [left, right] =
                [last.offset, until].map(at => clamp(this.x(at), -2, sheet.view.width + 2));
            const [y, nextY] =
                [last, point].map(({value}) => clamp(this.y(value), -2, pen.canvas.height));
            if (last !== before || (this.least && this.most && last.value >= this.least.value &&
                    last.value <= this.most.value))
                pen.fillRect(left, y, right - left, 1);
            if (!isCut)
                pen.fillRect(right, Math.min(y, nextY), 1, Math.abs(nextY - y));
        }
    }

    /** @param {Surface} surface @param {string} colour @param {boolean} isOneInstance */
    paint(surface, colour, isOneInstance) {
        const {sheet} = this, {pen} = surface;
        const {total, view, data: {counts, lows = [], highs = []}} = sheet;
        if (total > view.width / 3) {
            surface.use(colour, 0.7);
            for (const x of sheet.columns) {
                const top = this.y(highs[x]), left = sheet.xOfColumn(x);
                const least = counts[x + 1] ? 1 : NARROWEST_MARK;
                pen.fillRect(left, top - 1, Math.max(least, sheet.xOfColumn(x + 1) - left),
                    this.y(lows[x]) - top + 2);
            }
            return;
        }
        const points = this.points();
        surface.use(colour, 0.4);
        if (this.leaf && (sheet.data.items || (isOneInstance && points.length === total)))
            this.paintSteps(surface, points.sort((a, b) => a.offset - b.offset), isOneInstance);
        surface.use(colour);
        for (const {offset, value} of points) {
            pen.beginPath();
            pen.arc(this.x(offset) + 0.5, this.y(value) + 0.5, total > view.width / 8 ? 1.25 : 2.25,
                0, 2 * Math.PI);
            pen.fill();
        }
    }
}
