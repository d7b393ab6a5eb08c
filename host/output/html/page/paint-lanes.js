/* Painting events: a mark for each while they can be told apart, and their density after that. */

const LANE_PADDING = 7;
const NARROWEST_MARK = 2;
const WIDEST_MARK = 12;
const MOST_BURSTS_AS_MARKS = 40;

/** In a crowded lane, marks that are nearer than this are counted together. */
const CROWD_PIXELS = 8;
const AND_MORE = ', \u2026';

/** @param {View} view */
function markWidth(view) {
    return clamp(Math.round(view.pixelsPerTick) - 1, NARROWEST_MARK, WIDEST_MARK);
}

/**
 * The least bar is tall enough for one event among millions to be seen.
 * @param {Surface} surface @param {Sheet} sheet
 */
function paintCounts(surface, sheet, padding = LANE_PADDING) {
    const {counts} = sheet.data;
    const most = counts.reduce((a, b) => Math.max(a, b), 0), room = surface.height - 2 * padding;
    const heights = counts.map(count => count && Math.round(room * (0.3 + 0.7 * count / most)));
    for (let x = 0, next = 1; x < heights.length; x = next++) {
        while (next < heights.length && heights[next] === heights[x])
            next++;
        const isAlone = next - x === 1 && !heights[x - 1] && !heights[next];
        const left = sheet.xOfColumn(x);
        if (heights[x])
            surface.pen.fillRect(left, surface.height - padding - heights[x],
                Math.max(sheet.xOfColumn(next) - left, isAlone ? NARROWEST_MARK : 1), heights[x]);
    }
}

/**
 * As much of a $display's text as fits, or as many of an event's values.
 * @param {EventItem} event @param {number} room in characters
 */
function markText(event, room) {
    const {eventClass: {type, contextCount}, values} = event, printed = displayText(event);
    if (printed !== undefined)
        return shortened(visible(printed.slice(0, room + 1)), room);
    let text = '';
    for (let i = contextCount; i < values.length; i++) {
        const longer = `${text}${text && ', '}${valueText(type.children[i], values[i])}`;
        if (longer.length + (i + 1 < values.length ? AND_MORE.length : 0) > room)
            return text && text + AND_MORE;
        text = longer;
    }
    return text;
}

/**
 * A number is never cut, since it would read as another.
 * @param {string} text @param {number} room
 */
function shortened(text, room) {
    if (text.length <= room)
        return text;
    const start = text.slice(0, Math.max(0, room - 1)).replace(/\w*\d\w*$/, '');
    return start.length < 3 ? '' : `${start}\u2026`;
}

/** @param {Surface} surface @param {Sheet} sheet @param {boolean} showsValues */
function paintMarks(surface, sheet, showsValues) {
    const {marks, view} = sheet, width = markWidth(view);
    for (const {offset} of marks)
        surface.pen.fillRect(
            Math.round(sheet.x(offset)), LANE_PADDING, width, surface.height - 2 * LANE_PADDING);
    surface.use('ink', 0.85);
    const edge = Math.min(view.width,
        ...sheet.unknown.map(([left]) => left).filter(left => left > sheet.xOfColumn(0)));
    let together = 0;
    marks.forEach(({offset, count, item}, i) => {
        const x = sheet.x(offset), next = i + 1 in marks ? sheet.x(marks[i + 1].offset) : edge;
        together += count;
        if (i + 1 in marks && next - x < width + (showsValues ? 1 : CROWD_PIXELS))
            return;
        const room = Math.floor((next - x - width - 8) / surface.characterWidth);
        const text = together > 1 ? `\u00d7${grouped(together)}` :
            showsValues && room >= 2 && item && 'values' in item ? markText(item, room) : '';
        if (text && text.length <= room && x >= 0)
            surface.write(text, x + width + 4);
        together = 0;
    });
}

/**
 * Events that lie somewhere within a stretch get an empty box, and never a mark.
 * @param {Surface} surface @param {Sheet} sheet @param {string} colour
 */
function paintVague(surface, sheet, colour) {
    for (const {from, to, count} of sheet.data.vague ?? []) {
        const left = Math.max(sheet.x(from), -2), right = Math.min(sheet.x(to), surface.width + 2);
        surface.use(colour, 0.45);
        surface.pen.strokeRect(Math.round(left) + 0.5, LANE_PADDING + 0.5, Math.round(right - left),
            surface.height - 2 * LANE_PADDING - 1);
        surface.use('muted');
        const isAllInView = left >= 0 && right <= surface.width;
        surface.writeWithin([
            `${grouped(count)} more, somewhere in this box${isAllInView ? '' : ', which runs on'}`,
            ...isAllInView ? [`${grouped(count)} more`] : [],
        ], left + WIDEST_MARK, right);
    }
}

/**
 * @param {Surface} surface @param {Sheet} sheet @param {string} colour
 * @param {boolean} showsValues
 */
function paintLane(surface, sheet, colour, showsValues) {
    const {total, view: {width}} = sheet;
    const isSparse = total <= width / 3 || sheet.columns.length <= MOST_BURSTS_AS_MARKS;
    paintVague(surface, sheet, colour);
    surface.use(colour, isSparse ? 1 : 0.8);
    if (isSparse)
        paintMarks(surface, sheet, showsValues && total <= width / 16);
    else
        paintCounts(surface, sheet);
}
