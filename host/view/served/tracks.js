/* A track's name for the server, which track.h defines, and its part of a picture. */

const LEAVES_IN_ONE_PASS = 16;

/**
 * The server reads some leaves of a class together, since the page mostly plots them all.
 * @param {TrackKey} track
 */
function servedName(track) {
    if (track.kind === 'lane')
        return `lane:${track.eventClass.index}`;
    if (track.kind === 'pair')
        return `pair:${track.index}`;
    if (track.kind !== 'field')
        return track.kind;
    const paths = plottableLeaves(track.eventClass).map(({path}) => path.join('.'));
    const index = paths.indexOf(track.leaf.path.join('.')), within = index % LEAVES_IN_ONE_PASS;
    const together = paths.slice(index - within, index - within + LEAVES_IN_ONE_PASS);
    return `field:${track.eventClass.index}:${within}:${together}`;
}

/** @param {TrackKey} track @param {string} text @returns {Scalar} */
function servedValue(track, text) {
    const number = Number(text);
    const isInteger = /^-?\d+$/.test(text) &&
        (track.kind !== 'field' || track.leaf.type.kind === 'integer');
    return isInteger && !Number.isSafeInteger(number) ? BigInt(text) : number;
}

/** @param {TrackKey} track @param {EventItem} item @param {boolean} isMatch */
function isOnTrack(track, item, isMatch) {
    if (track.kind === 'field')
        return item.eventClass === track.eventClass &&
            scalarOf(track.leaf, item.values) !== undefined;
    if (track.kind === 'lane')
        return item.eventClass === track.eventClass;
    return track.kind === 'found' ? isMatch : Boolean(item.doubt);
}

/**
 * @param {TrackKey} track @param {any} json @param {number} width
 * @param {number} shift from the server's offsets to the page's
 * @returns {TrackData}
 */
function servedColumns(track, json, width, shift) {
    const {columns, knownUntil = Infinity, isRounded, before, after} = json;
    const counts = new Float64Array(width), firsts = new Float64Array(width);
    for (const [x, count, first] of columns) {
        counts[x] = count;
        firsts[x] = first + shift;
    }
    const data = {counts, firsts, knownUntil: knownUntil + shift, items: null};
    if (track.kind !== 'field' && track.kind !== 'pair')
        return data;

    const lowAts = new Float64Array(width), highAts = new Float64Array(width);
    /** @type {Scalar[][]} */
    const [lows, highs, latests] = [Array(width), Array(width), Array(width)];
    for (const [x, , , lowAt, highAt, low, high, latest] of columns) {
        lowAts[x] = lowAt + shift;
        highAts[x] = highAt + shift;
        lows[x] = servedValue(track, low);
        highs[x] = servedValue(track, high);
        latests[x] = servedValue(track, latest);
    }
    /** @param {[number, string] | undefined} at */
    const point = at => at ? {offset: at[0] + shift, value: servedValue(track, at[1])} : null;
    return {
        ...data, lows, highs, latests, lowAts, highAts, isRounded,
        before: point(before), after: point(after),
    };
}
