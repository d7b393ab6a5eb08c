/* The marks on the axis: at round numbers of ticks or of nanoseconds, and exact. */

const LONGEST_MARK_DIGITS = 9;
const PIXELS_A_MARK = 110;

/** @typedef {{title: string, marks: {x: number, text: string}[]}} Ruler */

/**
 * 1, 2 or 5 times a power of ten.
 * @param {number} least
 */
function roundStep(least) {
    for (let power = 1n; ; power *= 10n)
        for (const step of [power, 2n * power, 5n * power])
            if (step >= least)
                return step;
}

/**
 * The leading digits that marks share go in the title, if they are many.
 * @param {bigint} first @param {bigint} step
 */
function sharedBase(first, step) {
    if (String(first).length <= LONGEST_MARK_DIGITS ||
        first / step < 10000n && first / step > -10000n)
        return 0n;
    const unit = 1000n ** BigInt(Math.ceil((String(step).length + 1) / 3));
    return floorDivide(first, unit) * unit;
}

/** @param {View} view @param {boolean} inTime @returns {Ruler} */
function rulerOf(view, inTime) {
    const {section} = view, clock = inTime ? section.clock : null;
    const [begin, end] = [view.begin, view.end + 1n].map(
        tick => inTime ? timeOfTick(section, tick) : tick);
    const step = roundStep(Number(end - begin) * PIXELS_A_MARK / view.width);
    const first = floorDivide(begin, step) * step, base = sharedBase(first, step);
    const marks = [];
    for (let value = first; value <= end; value += step) {
        const offset = !clock ? Number(value - view.begin) :
            Number(clockNanocycles(clock, value) - view.begin * NS_PER_SECOND) / 1e9;
        const text = inTime ? timeText(value - base, end - base) : grouped(value - base);
        if (value >= 0n || inTime)
            marks.push({x: view.xOfOffset(offset), text: (base ? '+' : '') + text});
    }
    const name = inTime ? 'Time' : section.clock ? 'Cycle' : 'Event number (no clock)';
    return {title: !base ? name : inTime ? timeText(base) : grouped(base), marks};
}

/**
 * A label on the axis, for the pointer, the selection or the range.
 * @typedef {{x: number, text: string, colour: string, isOfRange?: boolean}} Flag
 */

/**
 * No label is partly covered, since the rest would read as another number.
 * @param {Surface} surface @param {Ruler} ruler @param {Flag[]} flags
 */
function paintRuler(surface, {marks}, flags) {
    /** @type {number[][]} */
    const taken = [[-Infinity, 0], [surface.width, Infinity]];
    /** @type {(left: number, width: number) => boolean} */
    const isFree = (left, width) => taken.every(([from, to]) => left + width <= from || left >= to);

    surface.use('muted', 0.35);
    for (const {x} of marks)
        surface.pen.fillRect(Math.round(x), 6, 1, surface.height);
    const inView = flags.filter(({x}) => x >= 0 && x <= surface.width);
    for (const {x, text, colour, isOfRange} of inView) {
        const width = Math.ceil(surface.widthOf(text)) + 12;
        const left = Math.floor(clamp(x - width / 2, 0, surface.width - width));
        if (!isFree(left, width))
            continue;
        taken.push([left - 4, left + width + 4]);
        surface.use(colour);
        if (!isOfRange)
            surface.pen.fillRect(Math.round(x), 4, 1, surface.height);
        surface.pen.fillRect(left, 2, width, surface.height - 6);
        surface.use('paper');
        surface.write(text, left + 6, surface.height / 2 - 1);
    }
    surface.use('muted');
    for (const {x, text} of marks)
        if (isFree(x + 5, surface.widthOf(text)))
            surface.write(text, x + 5, surface.height / 2 - 1);
}
