/* Painting pairs as bars from start to end. Those that overlap in time lie under each other. */

const MOST_PAIR_ROWS = 12;
const PAIR_PADDING = 4;

/**
 * A bar on screen. `room` is where the next one of its row starts.
 * @typedef {{bar: Bar, left: number, right: number, top: number, height: number, room: number}} Box
 */

/**
 * Null if there are too many, or most are too short to see.
 * @param {Sheet} sheet @param {number} height @returns {Box[] | null}
 */
function pairBoxes(sheet, height) {
    const {data: {bars}, view} = sheet;
    if (!bars || bars.length > view.width / 4 || bars.some(({count}) => count > 1))
        return null;
    const slivers =
        bars.filter(({from, to}) => (to - from + 1) * view.pixelsPerTick < NARROWEST_MARK);
    if (slivers.length > bars.length / 2 && sheet.total)
        return null;
    /** @type {Box[][]} */
    const rows = [];
    for (const bar of bars) {
        const free = rows.findIndex(row => row[row.length - 1].bar.to <= bar.from);
        const row = rows[free < 0 ? rows.length : free] ??= [], x = sheet.x(bar.from);
        const right = clamp(sheet.x(bar.to), x + NARROWEST_MARK, Math.max(x, view.width) + 2);
        if (row.length)
            row[row.length - 1].room = x;
        row.push({bar, left: Math.max(x, -2), right, top: 0, height: 0, room: view.width});
    }
    if (rows.length > MOST_PAIR_ROWS && sheet.total)
        return null;
    const step = Math.min(18, (height - 2 * PAIR_PADDING) / rows.length);
    return rows.flatMap((row, i) => row.map(box => ({
        ...box,
        top: Math.round((height - step * rows.length) / 2 + i * step),
        height: Math.max(1, Math.floor(step) - 1),
    })));
}

/**
 * @param {Surface} surface @param {Box[]} boxes @param {string} colour
 * @param {(ticks: bigint) => string} textOf
 */
function paintPairs(surface, boxes, colour, textOf) {
    for (const {bar, left, right, top, height, room} of boxes) {
        const from = Math.round(left);
        const width = Math.max(Math.round(right) - from - 1, NARROWEST_MARK);
        surface.use(colour, 0.35);
        surface.pen.fillRect(from, top, width, height);
        surface.use(colour);
        surface.pen.fillRect(from, top, 1, height);
        surface.pen.fillRect(from + width - 1, top, 1, height);
        surface.use('ink', 0.85);
        const texts = height < 10 ? [] : [textOf(BigInt(bar.to - bar.from))], y = top + height / 2;
        if (!surface.writeWithin(texts, left, right, y))
            surface.writeWithin(texts, right, room - 6, y);
    }
}
