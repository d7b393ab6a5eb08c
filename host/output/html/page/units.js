/* Counts and times as text, and back. Nothing here rounds unless its name says so. */

const NS_PER_SECOND = 1000000000n;

/** @type {[string, number][]} each with its power of ten in nanoseconds */
const TIME_UNITS = [['s', 9], ['ms', 6], ['\u00b5s', 3], ['ns', 0]];

/** @typedef {{frequency: bigint, seconds: bigint, cycles: bigint}} Clock with its offset */

/** @param {bigint} a @param {bigint} b positive */
function floorDivide(a, b) {
    return a / b - (a % b < 0n ? 1n : 0n);
}

/** @param {Clock} clock @param {bigint} cycles */
function clockNanoseconds(clock, cycles) {
    return clock.seconds * NS_PER_SECOND +
        (clock.cycles + cycles) * NS_PER_SECOND / clock.frequency;
}

/**
 * What the clock reads at a time, in billionths of a cycle.
 * @param {Clock} clock @param {bigint} ns
 */
function clockNanocycles(clock, ns) {
    return (ns - clock.seconds * NS_PER_SECOND) * clock.frequency - clock.cycles * NS_PER_SECOND;
}

/** @param {bigint | number | string} integer */
function grouped(integer) {
    return String(integer).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** @param {bigint | number | string} count @param {string} one */
function counted(count, one, many = one + 's') {
    return `${grouped(count)} ${String(count) === '1' ? one : many}`;
}

/** @param {number} share */
function percentText(share) {
    return `${Math.floor(100 * share)}%`;
}

/** @param {bigint} ns @param {bigint} scale the time that decides the unit */
function timeText(ns, scale = ns) {
    const digits = String(scale).replace('-', '').length;
    const [unit, power] = TIME_UNITS.find(([, least]) => digits > least) ?? TIME_UNITS[3];
    const padded = String(ns).replace('-', '').padStart(power + 1, '0');
    const point = padded.length - power;
    const fraction = padded.slice(point).replace(/0+$/, '');
    const whole = (ns < 0n ? '-' : '') + grouped(padded.slice(0, point));
    return `${whole}${fraction && '.'}${fraction} ${unit}`;
}

/** @param {bigint} ns */
function roundedTimeText(ns) {
    return timeText(BigInt(Math.round(Number(Number(ns).toPrecision(4)))));
}

/** @param {number} value @param {string} unit */
function roundedWithPrefix(value, unit) {
    const rounded = Number(value.toPrecision(6));
    const step = clamp(Math.floor(Math.log10(rounded) / 3), 0, 4);
    const prefix = ['', 'k', 'M', 'G', 'T'][step];
    return `${Number((rounded / 1000 ** step).toPrecision(6))} ${prefix}${unit}`;
}

/**
 * Reads a time as the command line has it: 1.5s, 20ms, 3us, 40ns or 1200c; or a bare number.
 * @param {string} text
 * @returns {{count: bigint, isTime: boolean} | null}
 */
function parseTime(text) {
    const parts = /^(-?\d+)(?:\.(\d+))?(s|ms|us|ns|c|)$/.exec(text);
    if (!parts)
        return null;
    const [, whole, fraction = '', unit] = parts;
    const power = {s: 9, ms: 6, us: 3}[unit] ?? 0;
    return {
        count: BigInt(whole + fraction.padEnd(power, '0').slice(0, power)),
        isTime: unit.endsWith('s'),
    };
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}

/**
 * The first index from `low` that is not `isBefore`, or `high`.
 * @param {number} low @param {number} high @param {(index: number) => boolean} isBefore
 */
function bisect(low, high, isBefore) {
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (isBefore(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/**
 * The first that has the least measure.
 * @template T @param {T[]} things @param {(thing: T) => number} measure @returns {T | undefined}
 */
function leastBy(things, measure) {
    return things.reduce((best, thing) => measure(thing) < measure(best) ? thing : best, things[0]);
}
