/* Values along an axis, with quick extremes over any stretch: a field's, or a pair's latencies. */

const SERIES_BLOCK = 32;

class Series {
    /** @param {Scalar[] | Float64Array} values */
    constructor(values) {
        this.values = values;
        /* For each whole block, the indices of its extremes. */
        this.lowest = new Uint32Array(Math.floor(values.length / SERIES_BLOCK));
        this.highest = new Uint32Array(this.lowest.length);
        for (let block = 0; block < this.lowest.length; block++)
            [this.lowest[block], this.highest[block]] =
                this.extremes(block * SERIES_BLOCK, (block + 1) * SERIES_BLOCK, false);
    }

    /**
     * The indices of the first lowest and the first highest.
     * @param {number} from @param {number} to
     */
    extremes(from, to, usesBlocks = true) {
        const {values} = this;
        let low = from, high = from;
        for (let i = from; i < to;) {
            const isBlock = usesBlocks && i % SERIES_BLOCK === 0 && i + SERIES_BLOCK <= to;
            const lowest = isBlock ? this.lowest[i / SERIES_BLOCK] : i;
            const highest = isBlock ? this.highest[i / SERIES_BLOCK] : i;
            if (values[lowest] < values[low])
                low = lowest;
            if (values[highest] > values[high])
                high = highest;
            i += isBlock ? SERIES_BLOCK : 1;
        }
        return [low, high];
    }
}

/**
 * The rows that have a finite value of the field, and those values.
 * @param {Section} section @param {Uint32Array} laneRows @param {Leaf} leaf
 */
function readField({trace, items}, laneRows, leaf) {
    const rows = new Numbers();
    /** @type {Scalar[]} */
    const values = [];
    for (const row of laneRows) {
        const value = scalarOf(leaf, trace.values(items[row]));
        if (value !== undefined) {
            rows.push(row);
            values.push(value);
        }
    }
    return {rows: rows.used(), series: new Series(values)};
}

/** The pairs of one --pair in a section, in order of their starts. */
class PairList {
    /** @param {Section} section @param {number} index */
    constructor(section, index) {
        const {clock} = section.trace.pairs[index];
        const numbers = section.unit === 'events' ? [] : section.run.pairs[index];
        const pairs = Array.from({length: numbers.length / 3}, (_, i) => {
            const high = numbers[3 * i], low = numbers[3 * i + 1], latency = numbers[3 * i + 2];
            if (clock && section.clock)
                return {high, low, latency, ownLatency: latency};
            const start = BigInt(high) * (clock ? 1n << 32n : NS_PER_SECOND) + BigInt(low);
            const [first, last] = [start, start + BigInt(latency)].map(
                count => tickOfTime(section, clock ? clockNanoseconds(clock, count) : count));
            return {...halves(first), latency: Number(last - first), ownLatency: latency};
        }).sort((a, b) => a.high - b.high || a.low - b.low);
        this.high = Float64Array.from(pairs, ({high}) => high);
        this.low = Uint32Array.from(pairs, ({low}) => low);
        /** In the section's ticks. */
        this.series = new Series(Float64Array.from(pairs, ({latency}) => latency));
        /** In the pair's own unit, as the statistics have them. */
        this.latencies = Float64Array.from(pairs, ({ownLatency}) => ownLatency);
        this.longest = pairs.reduce((most, {latency}) => Math.max(most, latency), 0);
    }

    /** @param {bigint} tick @returns {Offsets} */
    offsetsFrom(tick) {
        const origin = halves(tick), {high, low} = this;
        return {
            length: high.length,
            at: i => (high[i] - origin.high) * HALF + (low[i] - origin.low),
        };
    }
}
