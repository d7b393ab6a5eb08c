/* The ticks of a section's axis as times and as text, and back. */

/** @typedef {{unit: SectionState['unit'], clock: Clock | null}} Axis */

/**
 * The first tick at or after a time.
 * @param {Axis} axis @param {bigint} ns
 */
function tickOfTime({clock}, ns) {
    return clock ? -floorDivide(-clockNanocycles(clock, ns), NS_PER_SECOND) : ns;
}

/** @param {Axis} axis @param {bigint} tick */
function timeOfTick({clock}, tick) {
    return clock ? clockNanoseconds(clock, tick) : tick;
}

/**
 * A time is rounded.
 * @param {Axis} axis @param {bigint} ticks @param {boolean} inTime
 */
function durationText({clock, unit}, ticks, inTime) {
    if (!inTime && unit !== 'ns')
        return counted(ticks, clock ? 'cycle' : 'event');
    return roundedTimeText(clock ? ticks * NS_PER_SECOND / clock.frequency : ticks);
}

/**
 * Exact, in the axis's own unit; with a clock, in time too.
 * @param {Axis} axis @param {bigint} ticks
 */
function distanceText(axis, ticks) {
    return axis.unit === 'ns' ? timeText(ticks) : durationText(axis, ticks, false) +
        (axis.clock ? ` (${durationText(axis, ticks, true)})` : '');
}

/** @param {Axis} axis @param {bigint} tick */
function tickText({unit}, tick) {
    return unit === 'ns' ? timeText(tick) :
                           `${unit === 'events' ? 'event' : 'cycle'} ${grouped(tick)}`;
}

/**
 * As a link and the command line have it.
 * @param {Axis} axis @param {bigint} tick
 */
function tickWord({unit}, tick) {
    return tick + {cycles: 'c', ns: 'ns', events: ''}[unit];
}

/**
 * Null if the text is no time on this axis.
 * @param {Axis} axis @param {string | null} text
 */
function parseTick(axis, text, isEnd = false) {
    const time = parseTime(text ?? '');
    if (!time || (time.isTime ? axis.unit === 'events' : axis.unit === 'ns'))
        return null;
    if (!time.isTime)
        return time.count;
    return isEnd ? tickOfTime(axis, time.count + 1n) - 1n : tickOfTime(axis, time.count);
}

/** @param {bigint} a @param {bigint} b */
function inOrder(a, b) {
    return a <= b ? {first: a, last: b} : {first: b, last: a};
}
