/* The source of data whose records follow the page in its file. source.js says what it answers. */

/** @param {Trace} trace */
function noticesOf({statistics, listed, summarised}) {
    const salvaged = statistics?.salvaged_events ?? '0';
    return [
        !statistics && 'This file is cut short. The end of the trace is missing, with any losses ' +
            'that it had, and so are the statistics.',
        statistics && !listed && 'There are no events to show.',
        summarised && `The first ${counted(listed, 'event')} are listed. The other ` +
            `${grouped(summarised)} are summarised: the statistics count them, and the lanes show ` +
            'roughly where they are. To reach them all, use ctfprobe view.',
        salvaged !== '0' &&
            `Salvaged from damaged packets, and perhaps wrong: ${counted(salvaged, 'event')}.`,
        ...statistics?.pairs.map(pair => pair.remarks.length && `${pairTitle(pair)}: some pairs ` +
            'are in doubt, so bars may be missing or wrong. The statistics say why.') ?? [],
    ].flatMap(notice => notice || []);
}

/** @param {Loss[]} losses */
function totalOfLosses(losses) {
    return {
        count: losses.reduce((sum, {count}) => sum + count, 0),
        events: losses.reduce((sum, {events}) => sum + BigInt(events ?? 0), 0n),
        isExact: losses.every(loss => loss.events && !loss.at_least && loss.count === 1),
    };
}

/** @param {Section} section @returns {SectionState} */
function stateOfSection(section) {
    const {key, run, unit, clock, first, last, lanes, gaps, trace} = section;
    const isComplete = Boolean(trace.statistics);
    return {
        key, unit, clock, first, last, isComplete,
        run: run.number,
        expectedLast: isComplete ? last : last + (last - first) / 8n,
        lanes: lanes.map(({eventClass, count}) => ({eventClass, count})),
        rows: section.items.length,
        unlistedFrom: section.summaryFrom ?? undefined,
        losses: totalOfLosses(gaps.map(({loss}) => loss)).count,
        doubtful: section.doubtfulRows.length,
        matches: 0,
        foundLines: 0,
    };
}

/** @implements {Source} */
class EmbeddedSource {
    /** @param {Trace} trace @param {string} name */
    constructor(trace, name) {
        const lost = totalOfLosses([...trace.losses.values()]);
        this.trace = trace;
        this.sections = sectionsOf(trace);
        /** @type {Search | null} */
        this.search = null;
        /** @type {Map<string, any>} what took time to work out */
        this.kept = new Map();
        this.onchange = () => {};
        /** @type {TraceState} */
        this.state = {
            name, classes: trace.classes, streams: trace.streams(), pairs: trace.pairs,
            sections: this.sections.map(stateOfSection),
            progress: null, findProgress: null, isLive: false, isFixed: true, generation: 0,
            lost: {...lost, isExact: lost.isExact && Boolean(trace.statistics)},
            notices: noticesOf(trace),
        };
    }

    /** @param {string} key */
    section(key) {
        return /** @type {Section} */ (this.sections.find(section => section.key === key));
    }

    /** @template T @param {string} key @param {() => T} make @returns {T} */
    keep(key, make) {
        if (!this.kept.has(key))
            this.kept.set(key, make());
        return this.kept.get(key);
    }

    /** @param {Section} section @param {number} index */
    pairs(section, index) {
        return this.keep(`${section.key} pair ${index}`, () => new PairList(section, index));
    }

    /** @param {Section} section @param {{eventClass: EventClass, leaf: Leaf}} track */
    field(section, {eventClass, leaf}) {
        return this.keep(`${section.key} ${eventClass.index} ${leaf.path}`,
            () => readField(section, this.rows(section, {kind: 'lane', eventClass}), leaf));
    }

    /** @param {Section} section @param {TrackKey} track @returns {Uint32Array} */
    rows(section, track) {
        const rows = track.kind === 'all' ? section.eventRows :
            track.kind === 'doubtful' ? section.doubtfulRows :
            track.kind === 'found' ? this.search?.results.get(section)?.matches.used() :
            track.kind === 'field' ? this.field(section, track).rows :
            track.kind === 'lane' ? section.lanes.find(lane => lane.eventClass === track.eventClass)?.rows :
            Uint32Array.from(section.gaps, ({row}) => row);
        return rows ?? new Uint32Array();
    }

    /** @param {string} query */
    async find(query) {
        this.search?.stopper.abort();
        try {
            this.search = query ? new Search(this.trace, this.sections, query) : null;
        } catch (error) {
            throw error instanceof Refusal ? new Error(error.describe(query)) : error;
        }
        this.report();
        this.search?.run(() => this.report());
    }

    report() {
        const {search} = this;
        const sections = this.state.sections.map((state, i) => {
            const result = search?.results.get(this.sections[i]);
            return {...state, matches: result?.matches.length ?? 0, foundLines: result?.listed.length ?? 0};
        });
        this.state = {
            ...this.state, sections, findProgress: search?.progress ?? null, findFailure: search?.failure,
        };
        this.onchange();
    }

    /** @param {Section} section @param {Columns} range @param {TrackKey} track @returns {TrackData} */
    columns(section, range, track) {
        if (track.kind === 'losses')
            return lossColumns(section, range);
        if (track.kind === 'pair')
            return pairColumns(range, this.pairs(section, track.index));
        if (track.kind === 'field')
            return {
                ...fieldColumns(section, range, this.field(section, track)),
                isRounded: isWiderThanDouble(track.leaf.type),
            };
        const rows = this.rows(section, track);
        const data = countColumns(range, offsetsOfRows(section, rows, range.begin));
        data.items = track.kind === 'all' ? null : fewItems(section, range, rows);
        return addBlocks(data, range, section.lanes.filter(({eventClass}) => track.kind === 'all' ||
            (track.kind === 'lane' && track.eventClass === eventClass)).flatMap(({blocks}) => blocks));
    }

    /**
     * The tick from which the file says nothing of a track, or null.
     * @param {Section} section @param {TrackKey} track
     */
    unknownFrom(section, track) {
        const examined = this.search?.results.get(section)?.examined ?? Infinity;
        if (track.kind === 'found' && examined < section.items.length)
            return section.tick(examined);
        if (track.kind === 'pair' && !this.trace.statistics) {
            /* A pair is written long after its events. */
            const {length, at} = this.pairs(section, track.index).offsetsFrom(section.first);
            return section.first + BigInt(length && at(length - 1));
        }
        return ['all', 'lane', 'losses'].includes(track.kind) ? null : section.summaryFrom;
    }

    /** @type {Source['picture']} */
    async picture(key, range, tracks) {
        const section = this.section(key);
        return {range, tracks: tracks.map(track => {
            const unknown = this.unknownFrom(section, track);
            const knownUntil = unknown === null ? Infinity : Number(unknown - range.begin);
            return {...this.columns(section, range, track), knownUntil};
        })};
    }

    /** @param {Section} section @param {boolean} found */
    listed(section, found) {
        return found ? this.search?.results.get(section)?.listed.used() ?? new Uint32Array() : null;
    }

    /** @type {Source['lines']} */
    async lines(key, found, from, count) {
        const section = this.section(key), rows = this.listed(section, found);
        const length = Math.min(count, (rows ?? section.items).length - from);
        return Array.from({length}, (_, i) => section.item(rows ? rows[from + i] : from + i));
    }

    /** @type {Source['lineAt']} */
    async lineAt(key, found, at) {
        const section = this.section(key), rows = this.listed(section, found), row = section.rowFrom(at);
        return rows ? bisect(0, rows.length, i => rows[i] < row) : row;
    }

    /** @type {Source['seek']} */
    async seek(key, track, at, direction) {
        const section = this.section(key), rows = this.rows(section, track), row = section.rowFrom(at);
        const index = bisect(0, rows.length, i => rows[i] < row) - Number(direction < 0);
        return index in rows ? section.item(rows[index]) : null;
    }

    /** @param {number} count */
    async losses(count) {
        return this.sections.flatMap(section => section.gaps.slice(0, count).map(
            ({row}) => /** @type {LossItem} */ (section.item(row)))).slice(0, count);
    }

    /** @type {Source['statistics']} */
    async statistics(range, signal) {
        if (!range)
            return this.trace.statistics;
        const section = this.section(range.section);
        if (range.last >= (section.summaryFrom ?? Infinity) ||
            (!this.trace.statistics && range.last >= section.last))
            throw new Error('This page does not list all the events of the range. For its ' +
                `statistics, run: ${rangeCommand(['stats'], section, range)}`);
        const pairs = this.trace.statistics ? this.trace.pairs : [];
        return rangeStatistics(section, range, pairs.map((_, i) => this.pairs(section, i)), signal);
    }

    /** @param {TickRange} range */
    commandToSave(range) {
        const command = ['convert', '-f', 'ctf', '-o', `range-${range.first}-${range.last}`];
        return rangeCommand(command, this.section(range.section), range);
    }
}

/** @returns {Promise<Source>} */
async function openEmbeddedSource() {
    const name = new URLSearchParams(`name=${location.pathname.split('/').pop()}`).get('name');
    return new EmbeddedSource(new Trace(takeEmbeddedBytes()), name ?? '');
}
