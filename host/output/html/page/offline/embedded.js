/* The source of data whose records follow the page in its file. source.js says what it answers. */

/**
 * Those whose events are all in a track.
 * @param {Section} section @param {TrackKey} track
 */
function lanesOf({lanes}, track) {
    return lanes.filter(({eventClass}) =>
        track.kind === 'all' || (track.kind === 'lane' && track.eventClass === eventClass));
}

/** @implements {Source} */
class EmbeddedSource {
    /** @param {Trace} trace @param {string} name */
    constructor(trace, name) {
        this.trace = trace;
        this.sections = sectionsOf(trace);
        /** @type {Search | null} */
        this.search = null;
        /** @type {Map<string, any>} what took time to work out */
        this.kept = new Map();
        this.onchange = () => {};
        this.state = stateOfTrace(trace, this.sections, name);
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
        switch (track.kind) {
        case 'all':
            return section.eventRows;
        case 'doubtful':
            return section.doubtfulRows;
        case 'found':
            return this.search?.results.get(section)?.matches.used() ?? new Uint32Array();
        case 'field':
            return this.field(section, track).rows;
        case 'lane':
            return lanesOf(section, track)[0]?.rows ?? new Uint32Array();
        default:
            return Uint32Array.from(section.gaps, ({row}) => row);
        }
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
            return {
                ...state,
                matches: result?.matches.length ?? 0,
                foundLines: result?.listed.length ?? 0
            };
        });
        this.state = {
            ...this.state,
            sections,
            findProgress: search?.progress ?? null,
            findFailure: search?.failure,
        };
        this.onchange();
    }

    /**
     * @param {Section} section @param {Columns} range @param {TrackKey} track
     * @returns {TrackData}
     */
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
        return addBlocks(data, range, lanesOf(section, track).flatMap(({blocks}) => blocks));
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
        const section = this.section(key), rows = this.listed(section, found);
        const row = section.rowFrom(at);
        return rows ? bisect(0, rows.length, i => rows[i] < row) : row;
    }

    /** @type {Source['seek']} */
    async seek(key, track, at, direction) {
        const section = this.section(key), rows = this.rows(section, track);
        const row = section.rowFrom(at);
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
