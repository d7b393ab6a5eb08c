/* Sorts a track's rows into columns of pixels. The work grows with the pixels, not the events. */

/** A block of the summary that is wider is not spread over its columns, but shown as vague. */
const WIDEST_SPREAD_BLOCK = 3;

/** @typedef {{length: number, at: (index: number) => number}} Offsets in rising order */

/** @param {Offsets} offsets @param {number} offset */
function indexAtOffset({length, at}, offset) {
    return bisect(0, length, i => at(i) < offset);
}

/**
 * @param {Section} section @param {ArrayLike<number>} rows @param {bigint} tick
 * @returns {Offsets}
 */
function offsetsOfRows(section, rows, tick) {
    const origin = halves(tick);
    return {length: rows.length, at: i => section.distance(rows[i], origin)};
}

/** @param {Columns} range @param {number} offset */
function columnOf({fraction, span, width}, offset) {
    return clamp(Math.floor((offset - fraction) * width / span), 0, width - 1);
}

/**
 * The indices that are in view: the first, and one past the last.
 * @param {Columns} range @param {Offsets} offsets
 */
function indicesIn({fraction, span}, offsets) {
    return [indexAtOffset(offsets, 0), indexAtOffset(offsets, fraction + span)];
}

/**
 * @param {Columns} range @param {Offsets} offsets
 * @param {(x: number, from: number, to: number) => void} [visit] for each column that has any
 * @returns {TrackData}
 */
function countColumns(range, offsets, visit) {
    const counts = new Float64Array(range.width), firsts = new Float64Array(range.width);
    for (let [from, end] = indicesIn(range, offsets), stride = 1; from < end;) {
        const x = columnOf(range, offsets.at(from));
        /** @param {number} i */
        const isWithin = i => columnOf(range, offsets.at(i)) === x;
        /* Most columns hold about as many as the last, so look near before looking far. */
        let reach = stride + (stride >> 2);
        while (from + reach < end && isWithin(from + reach))
            reach *= 2;
        const to = bisect(from + 1, Math.min(from + reach, end), isWithin);
        counts[x] = stride = to - from;
        firsts[x] = offsets.at(from);
        visit?.(x, from, to);
        from = to;
    }
    return {knownUntil: Infinity, counts, firsts, items: null};
}

/** @param {Columns} range @param {Offsets} offsets @param {Series} series @returns {TrackData} */
function valueColumns(range, offsets, series) {
    const {values} = series;
    const [lows, highs, latests] = [0, 0, 0].map(() => Array(range.width).fill(0));
    const lowAts = new Float64Array(range.width), highAts = new Float64Array(range.width);
    const data = countColumns(range, offsets, (x, from, to) => {
        const [low, high] = series.extremes(from, to);
        [lows[x], highs[x], latests[x]] = [values[low], values[high], values[to - 1]];
        [lowAts[x], highAts[x]] = [offsets.at(low), offsets.at(high)];
    });
    return {...data, lows, highs, latests, lowAts, highAts};
}

/** @param {Section} section @param {Columns} range @param {Uint32Array} rows */
function fewItems(section, range, rows) {
    const [from, to] = indicesIn(range, offsetsOfRows(section, rows, range.begin));
    return to - from > range.width / 3 ?
        null :
        Array.from(rows.subarray(from, to), row => section.item(row));
}

/**
 * Of a block's events, only the first and the last are at known ticks.
 * @param {TrackData} data @param {Columns} range @param {Block[]} blocks
 */
function addBlocks(data, range, blocks) {
    const {counts, firsts} = data, end = range.fraction + range.span;
    /** @param {number} offset @param {number} count */
    const add = (offset, count) => {
        const x = columnOf(range, offset);
        if (!count || offset < 0 || offset >= end)
            return;
        firsts[x] = counts[x] ? Math.min(firsts[x], offset) : offset;
        counts[x] += count;
        data.items = null;
    };
    data.vague = [];
    for (const {count, first, last} of blocks) {
        const from = Number(first - range.begin), to = Number(last - range.begin);
        const inner = Math.max(count - 2, 0), columns = (to - from) * range.width / range.span;
        add(from, 1);
        add(to, count - inner - 1);
        if (columns > WIDEST_SPREAD_BLOCK && inner && to >= 0 && from < end)
            data.vague.push({from, to, count: inner});
        for (let part = 0, parts = 8; columns <= WIDEST_SPREAD_BLOCK && part < parts; part++)
            add(from + Math.floor((to - from) * (part + 0.5) / parts),
                Math.floor(inner * (part + 1) / parts) - Math.floor(inner * part / parts));
    }
    return data;
}

/** @param {Section} section @param {Columns} range @returns {TrackData} */
function lossColumns(section, range) {
    const origin = halves(range.begin), end = range.fraction + range.span;
    const touching = section.gaps.filter(({row, ticks}) => {
        const from = section.distance(row, origin);
        return from < end && (from >= 0 || from + Number(ticks) >= 0);
    });
    /** @type {Bar[]} */
    const bars = [];
    for (const {row, ticks, loss: {count}} of touching) {
        const from = section.distance(row, origin), to = from + Number(ticks), last = bars.at(-1);
        if (touching.length <= range.width)
            bars.push({from, to, count, item: /** @type {LossItem} */ (section.item(row))});
        else if (last && columnOf(range, last.from) === columnOf(range, from))
            Object.assign(last, {to: Math.max(last.to, to), count: last.count + count});
        else
            bars.push({from, to, count});
    }
    const rows = touching.map(({row}) => row);
    return {...countColumns(range, offsetsOfRows(section, rows, range.begin)), bars};
}

/**
 * @param {Section} section @param {Columns} range
 * @param {{rows: Uint32Array, series: Series}} field @returns {TrackData}
 */
function fieldColumns(section, range, {rows, series}) {
    const offsets = offsetsOfRows(section, rows, range.begin), origin = halves(range.begin);
    const [from, to] = indicesIn(range, offsets);
    /** @type {(index: number, edge: number) => Point | null} */
    const outside = (index, edge) => {
        if (!(index in rows))
            return null;
        const offset = offsets.at(index);
        const isCut = section.gaps.some(({row, ticks}) => {
            const start = section.distance(row, origin);
            return start <= Math.max(offset, edge) &&
                start + Number(ticks) > Math.min(offset, edge);
        });
        return isCut ? null : {offset, value: series.values[index]};
    };
    return {
        ...valueColumns(range, offsets, series),
        items: fewItems(section, range, rows),
        before: outside(from - 1, -1),
        after: outside(to, range.fraction + range.span),
    };
}

/** @param {Columns} range @param {PairList} pairs @returns {TrackData} */
function pairColumns(range, pairs) {
    const offsets = pairs.offsetsFrom(range.begin), [from, to] = indicesIn(range, offsets);
    const data = valueColumns(range, offsets, pairs.series);
    if (to - from > range.width / 4)
        return data;
    data.bars = [];
    for (let i = indexAtOffset(offsets, -pairs.longest); i < to; i++) {
        const end = offsets.at(i) + Number(pairs.series.values[i]);
        if (end >= 0)
            data.bars.push({from: offsets.at(i), to: end, count: 1});
    }
    return data;
}
