/*
 * A section is the part of a trace that lies on one axis: a run, or the part of one that has no
 * clock. The axis counts ticks: cycles if there is one clock, nanoseconds if there are several,
 * and events if there is none. Its rows are its items in order of their ticks.
 *
 * A tick can pass 2^53, so each is kept in two halves, and only distances become plain numbers.
 */

const HALF = 2 ** 32;

/**
 * @typedef {{high: number, low: number}} Halves
 * @typedef {{count: number, first: bigint, last: bigint}} Block summarised events
 * @typedef {{eventClass: EventClass, rows: Uint32Array, blocks: Block[], count: number}} Lane
 * @typedef {{loss: Loss, row: number, ticks: bigint}} Gap a loss, and how far it reaches
 */

/** @param {bigint} tick @returns {Halves} */
function halves(tick) {
    return {high: Number(tick >> 32n), low: Number(BigInt.asUintN(32, tick))};
}

/** @param {Trace} trace */
function sectionsOf(trace) {
    const runs = trace.runs.size ? [...trace.runs.values()] : [trace.run(1)];
    return runs.sort((a, b) => a.number - b.number).flatMap(run => {
        const classes = [...run.classes].sort((a, b) => a.index - b.index);
        const timed = classes.filter(({clock}) => clock);
        const clockless = classes.filter(({clock}) => !clock);
        if (!timed.length || !clockless.length)
            return [new Section(trace, run, classes, false)];
        return [new Section(trace, run, timed, true), new Section(trace, run, clockless, true)];
    });
}

/** @param {EventClass[]} classes */
function commonClock(classes) {
    const first = classes[0]?.clock;
    const isCommon = first && classes.every(({clock}) => clock?.frequency === first.frequency &&
        clock.seconds === first.seconds && clock.cycles === first.cycles);
    return isCommon ? first : null;
}

class Section {
    /**
     * @param {Trace} trace @param {Run} run @param {EventClass[]} classes
     * @param {boolean} sharesRun
     */
    constructor(trace, run, classes, sharesRun) {
        this.trace = trace;
        this.run = run;
        this.classes = classes;
        this.clock = commonClock(classes);
        /** @type {'cycles' | 'ns' | 'events'} */
        this.unit = this.clock ? 'cycles' : classes[0]?.clock ? 'ns' : 'events';
        if (!classes.length && run.items.used().some(item => trace.losses.get(item)?.begin_ns))
            this.unit = 'ns';
        this.key = run.number + (sharesRun && this.unit === 'events' ? '-clockless' : '');

        /* By row. */
        const items = run.items.used();
        this.items = sharesRun ? items.filter(item => this.holds(item)) : items;
        this.high = new Float64Array(this.items.length);
        this.low = new Uint32Array(this.items.length);

        /** @type {Lane[]} */ this.lanes = [];
        /** @type {Gap[]} */ this.gaps = [];
        this.eventRows = new Uint32Array();
        this.doubtfulRows = new Uint32Array();
        this.first = 0n;
        this.last = 0n;
        /** @type {bigint | null} where the summary starts */
        this.summaryFrom = null;

        this.placeRows();
        this.sortRows();
        this.findLanes();
        this.findExtent();
    }

    /**
     * A loss at no known time belongs on both axes.
     * @param {number} item
     */
    holds(item) {
        const loss = this.trace.losses.get(item), isTimed = this.unit !== 'events';
        if (loss)
            return isTimed || !(loss.begin_ns ?? loss.end_ns);
        return isTimed === Boolean(this.trace.classOf(item)?.clock);
    }

    /** @param {EventClass} eventClass @param {bigint} cycles */
    tickOfCycles({clock}, cycles) {
        return clock && this.unit === 'ns' ? clockNanoseconds(clock, cycles) : cycles;
    }

    /** @param {Loss} loss @param {'begin' | 'end'} edge */
    tickOfEdge(loss, edge) {
        const cycles = loss[`${edge}_cycles`], ns = loss[`${edge}_ns`];
        if (cycles === null || ns === null || this.unit === 'events')
            return null;
        /* The loss may be from a stream that has another clock, and no events here. */
        return this.clock && timeOfTick(this, BigInt(cycles)) === BigInt(ns) ?
            BigInt(cycles) : tickOfTime(this, BigInt(ns));
    }

    placeRows() {
        const {trace, items} = this;
        const lossRows = [];
        for (let row = 0, number = 1; row < items.length; row++) {
            const item = items[row], eventClass = trace.classOf(item);
            if (this.unit === 'events') {
                this.low[row] = eventClass ? number++ : number;
            } else if (!eventClass) {
                lossRows.push(row);
            } else if (this.clock) {
                this.high[row] = trace.cyclesHigh.all[item];
                this.low[row] = trace.cyclesLow.all[item];
            } else {
                this.place(row, this.tickOfCycles(eventClass, trace.cycles(item)));
            }
        }
        this.placeLosses(lossRows);
    }

    /**
     * A loss that does not say when it began follows the row before it.
     * @param {number[]} rows
     */
    placeLosses(rows) {
        const leading = bisect(0, rows.length, i => rows[i] === i);
        const [tally] = this.tallies();
        const start = leading < this.items.length ? this.tick(leading) :
            tally && this.tickOfCycles(tally.eventClass, tally.first);
        for (const row of rows) {
            const loss = this.lossAt(row);
            this.place(row, this.tickOfEdge(loss, 'begin') ??
                (row ? this.tick(row - 1) : this.tickOfEdge(loss, 'end') ?? start ?? 0n));
        }
    }

    /** @param {number} row @param {bigint} tick */
    place(row, tick) {
        ({high: this.high[row], low: this.low[row]} = halves(tick));
    }

    /** Late packets, and losses that began long ago, arrive out of order. */
    sortRows() {
        const {items, high, low} = this;
        /** @type {(a: number, b: number) => number} */
        const compare = (a, b) => high[a] - high[b] || low[a] - low[b] || a - b;
        let row = 1;
        while (row < items.length && compare(row - 1, row) < 0)
            row++;
        if (row >= items.length)
            return;
        /* An array's sort, unlike a typed array's, is quick on what is nearly in order. */
        const order = Array.from(items.keys()).sort(compare);
        this.items = items.map((_, i) => items[order[i]]);
        this.high = high.map((_, i) => high[order[i]]);
        this.low = low.map((_, i) => low[order[i]]);
    }

    findLanes() {
        const {trace, items} = this;
        const events = new Numbers(), doubtful = new Numbers();
        /** @type {Numbers[]} */
        const rowsByClass = [];
        this.classes.forEach(({index}) => rowsByClass[index] = new Numbers());
        for (let row = 0; row < items.length; row++) {
            const eventClass = trace.classOf(items[row]);
            if (!eventClass) {
                this.gaps.push({loss: this.lossAt(row), row, ticks: 0n});
                continue;
            }
            events.push(row);
            rowsByClass[eventClass.index].push(row);
            if (trace.origin(items[row]).trust)
                doubtful.push(row);
        }
        this.eventRows = events.used();
        this.doubtfulRows = doubtful.used();
        this.lanes = this.classes.map(eventClass => {
            const rows = rowsByClass[eventClass.index].used();
            return {eventClass, rows, blocks: [], count: rows.length};
        });
    }

    tallies() {
        return this.run.tallies.filter(
            ({eventClass}) => !eventClass.clock === (this.unit === 'events'));
    }

    findExtent() {
        const tallies = this.tallies().map(({eventClass, count, first, last}) => ({
            eventClass, count,
            first: this.tickOfCycles(eventClass, first),
            last: this.tickOfCycles(eventClass, last),
        }));
        const ticks = tallies.flatMap(({first, last}) => [first, last]);
        if (this.items.length)
            ticks.push(this.tick(0), this.tick(this.items.length - 1));
        for (const gap of this.gaps) {
            const end = this.endOfGap(gap);
            gap.ticks = end > this.tick(gap.row) ? end - this.tick(gap.row) : 0n;
            ticks.push(end);
        }
        this.first = ticks.reduce((a, b) => a < b ? a : b, ticks[0] ?? 0n);
        this.last = ticks.reduce((a, b) => a > b ? a : b, this.first);

        const lanes = new Map(this.lanes.map(lane => [lane.eventClass, lane]));
        for (const {eventClass, count, first, last} of tallies) {
            const lane = /** @type {Lane} */ (lanes.get(eventClass));
            lane.blocks.push({count, first, last});
            lane.count += count;
            if (this.summaryFrom === null || first < this.summaryFrom)
                this.summaryFrom = first;
        }
    }

    /**
     * A loss that does not say when it ended may reach to the next event.
     * @param {Gap} gap
     */
    endOfGap({loss, row}) {
        const {eventRows} = this;
        const next = eventRows[bisect(0, eventRows.length, i => eventRows[i] < row)];
        return this.tickOfEdge(loss, 'end') ?? this.tick(next ?? row);
    }

    /** @param {number} row */
    lossAt(row) {
        return /** @type {Loss} */ (this.trace.losses.get(this.items[row]));
    }

    /** @param {number} row */
    tick(row) {
        return (BigInt(this.high[row]) << 32n) + BigInt(this.low[row]);
    }

    /**
     * Exact while the row is within 2^53 ticks.
     * @param {number} row @param {Halves} origin
     */
    distance(row, origin) {
        return (this.high[row] - origin.high) * HALF + (this.low[row] - origin.low);
    }

    /**
     * The first row at or after a place.
     * @param {Place} place
     */
    rowFrom(place) {
        if ('row' in place)
            return place.row;
        const origin = halves(place.tick);
        return bisect(0, this.items.length, row => this.distance(row, origin) < 0);
    }

    /** @param {number} row @returns {Item} */
    item(row) {
        const tick = this.tick(row), loss = this.lossAt(row);
        if (!loss)
            return {row, tick, ...this.trace.event(this.items[row])};
        const {ticks} = this.gaps[bisect(0, this.gaps.length, i => this.gaps[i].row < row)];
        return {row, tick, section: this.key, loss, lastTick: tick + ticks};
    }
}
