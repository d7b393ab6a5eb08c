/* The statistics of a range, worked out from the listed events as `ctfprobe stats` would. */

const PERCENTILES = {'p50': 500, 'p90': 900, 'p99': 990, 'p99.9': 999};

/**
 * NaN if it may have had bytes that are not UTF-8, which the page no longer has.
 * @param {string} text
 */
function byteLength(text) {
    return text.includes('\ufffd') ? NaN : new TextEncoder().encode(text).length;
}

class FieldTally {
    /** @param {Type} type */
    constructor(type) {
        this.type = type;
        this.count = 0;
        this.notFinite = 0;
        this.sum = 0;
        /** @type {Scalar} */ this.least = Infinity;
        /** @type {Scalar} */ this.most = -Infinity;
        /** @type {Map<string | undefined, number>} */ this.labels = new Map();
    }

    /** @param {number | bigint | string} value */
    add(value) {
        const {type} = this;
        const scalar = typeof value !== 'string' ? value :
            type.kind === 'text' ? byteLength(value) : Number(value);
        if (typeof scalar === 'number' && !Number.isFinite(scalar))
            return void this.notFinite++;
        this.count++;
        this.sum += Number(scalar);
        this.least = scalar < this.least ? scalar : this.least;
        this.most = scalar > this.most ? scalar : this.most;
        if (!type.ranges && !type.flags.length)
            return;
        /* A value counts for its first label, or for each of its flags. */
        const labels = labelsOf(type, scalar).slice(0, type.ranges ? 1 : Infinity);
        for (const label of labels.length ? labels : [undefined])
            this.labels.set(label, (this.labels.get(label) ?? 0) + 1);
    }

    /** @returns {FieldFigures} */
    figures() {
        const {type, labels} = this, count = String(this.count + this.notFinite);
        const [min, max, mean] = [this.least, this.most, this.sum / this.count].map(
            figure =>
                typeof figure === 'bigint' || Number.isFinite(figure) ? String(figure) : null);
        if (type.kind === 'text')
            return this.notFinite ? {count} : {count, min_length: min, max_length: max};
        return {
            count, min, max, mean,
            ...this.notFinite && {not_finite: String(this.notFinite)},
            ...labels.size && {
                labels: Object.fromEntries([...labels].flatMap(
                    ([label, part]) => label === undefined ? [] : [[label, String(part)]])),
                unlabelled: String(labels.get(undefined) ?? 0),
            },
        };
    }
}

/**
 * Gives the function that adds a value of this type. A namesake of another type gains a mark.
 * @param {Map<string, FieldTally>} fields @param {Type} type @param {string} name
 * @returns {(value: any) => void}
 */
function routeToTallies(fields, type, name) {
    if (['struct', 'array', 'variant'].includes(type.kind)) {
        const routes = type.children.map(
            child => routeToTallies(fields, child, childName(type, name, child)));
        return (/** @type {Values} */ values) =>
            values.forEach((value, i) => routes[type.kind === 'array' ? 0 : i](value));
    }
    /** @param {Type} one */
    const shape = ({kind, bits, signed, ranges, flags}) =>
        [kind, bits, signed, ...(ranges ?? flags).map(Object.values)].join();
    while (shape(fields.get(name)?.type ?? type) !== shape(type))
        name += '\'';
    const tally = fields.get(name) ?? new FieldTally(type);
    fields.set(name, tally);
    return value => tally.add(value);
}

/**
 * @param {Section} section @param {TickRange} range @param {PairList} list @param {number} index
 * @returns {PairFigures}
 */
function pairFigures(section, {first, last}, list, index) {
    const {clock, ...name} = section.trace.pairs[index], offsets = list.offsetsFrom(first);
    const [from, to] = [0, Number(last - first) + 1].map(offset => indexAtOffset(offsets, offset));
    const sorted = list.latencies.slice(from, to).sort(), count = sorted.length;
    const worst = list.latencies.indexOf(sorted[count - 1], from);
    /** @param {number} offset */
    const instant = offset => {
        const tick = first + BigInt(count && offset), ns = timeOfTick(section, tick);
        const cycles = clock && !section.clock ? tickOfTime({unit: 'cycles', clock}, ns) : tick;
        return {cycles: String(cycles), ns: String(ns), run: String(section.run.number)};
    };
    return {
        ...name, unit: clock ? 'cycles' : 'ns', count: String(count), remarks: [], histogram: [],
        min: String(sorted[0]), max: String(sorted[count - 1]),
        mean: String(sorted.reduce((a, b) => a + b, 0) / count),
        ...Object.fromEntries(Object.entries(PERCENTILES).map(([key, thousandths]) =>
            [key, String(sorted[Math.ceil(count * thousandths / 1000) - 1])])),
        worst_start: instant(offsets.at(worst)),
        worst_end: instant(offsets.at(worst) + Number(list.series.values[worst])),
    };
}

/**
 * A range with a loss in it gets no rates: the page does not know how much time the loss took.
 * @param {Section} section @param {TickRange} range @param {PairList[]} pairs
 * @param {AbortSignal} [signal] @returns {Promise<Statistics>}
 */
async function rangeStatistics(section, range, pairs, signal) {
    const {trace, eventRows} = section, offsets = offsetsOfRows(section, eventRows, range.first);
    const [from, to] = [range.first, range.last + 1n].map(tick => section.rowFrom({tick}))
        .map(row => bisect(0, eventRows.length, i => eventRows[i] < row));
    const tallies = new Map(section.classes.map(({name}) => [name, {count: 0, fields: new Map()}]));
    const routes = new Map(section.classes.map(eventClass => {
        const {name, type, contextCount} = eventClass;
        const tally = tallies.get(name) ?? {count: 0, fields: new Map()};
        const members = type.children.map((member, i) => {
            const prefix = i < contextCount ? 'context.' : '';
            return routeToTallies(tally.fields, member, prefix + member.name);
        });
        return [eventClass.index, (/** @type {Values} */ values) => {
            tally.count++;
            members.forEach((add, i) => add(values[i]));
        }];
    }));
    await inSlices(from, to, i => {
        const item = section.items[eventRows[i]];
        routes.get(trace.classIndex.all[item])?.(trace.values(item));
    }, () => signal?.throwIfAborted());

    const hasLoss = section.gaps.some(({row, ticks}) =>
        section.tick(row) <= range.last && section.tick(row) + ticks >= range.first);
    const seconds = to === from || hasLoss || section.unit === 'events' ? 0 :
        (offsets.at(to - 1) - offsets.at(from)) / Number(section.clock?.frequency ?? NS_PER_SECOND);
    /** @param {number} count */
    const rate = count => seconds ? String(count / seconds) : null;
    const classes = [...tallies].filter(([, {count}]) => count).map(([name, {count, fields}]) => [
        name, {
            count: String(count), per_second: rate(count), bits: null,
            fields: Object.fromEntries([...fields].map(([key, tally]) => [key, tally.figures()])),
        },
    ]);
    return {
        events: String(to - from),
        per_second: rate(to - from),
        classes: Object.fromEntries(classes),
        pairs: pairs.map((list, index) => pairFigures(section, range, list, index)),
    };
}
