/*
 * The source of data that asks `ctfprobe view`. It follows the page's own script, whose source.js
 * says what it answers. The server's ticks are unsigned: those of nanoseconds count from an origin.
 */

const BUSY_POLL_MILLISECONDS = 100;
const IDLE_POLL_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 1000;
const LEAVES_IN_ONE_PASS = 16;
const LAST_TICK = 2n ** 64n - 1n;
const NO_SERVER = 'ctfprobe view has stopped, so only what is on screen is left.';

/**
 * @typedef {Record<string, string | number | bigint | boolean | undefined>} Question
 * @typedef {{id: number, key: string, run: number, origin: bigint}} ServedSection
 */

/**
 * An argument that is undefined, false or empty is left out.
 * @param {string} name @param {Question} question @param {RequestInit} options
 * @param {(text: string) => any} parse
 */
async function askServer(name, question, options = {}, parse = JSON.parse) {
    const query = new URLSearchParams(Object.entries(question).flatMap(
        ([key, value]) => [undefined, false, ''].some(none => value === none) ? [] : [[key, String(value)]]));
    const text = await fetch(`${name}?${query}`, options)
        .then(response => response.ok ? response.text() : Promise.reject(new Error()))
        .catch(error => Promise.reject(error.name === 'AbortError' ? error : new Error(NO_SERVER)));
    if (text.startsWith('{"refusal"'))
        throw new Error(JSON.parse(text).refusal);
    return parse(text);
}

/**
 * As JSON.parse(), but the numbers of a loss stay exact, as text.
 * @param {string} text
 */
function parseWithLosses(text) {
    return JSON.parse(text.replace(/"loss":(\{(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"}])*\})/g,
        (_, loss) => `"loss":${JSON.stringify(parseExactly(loss))}`));
}

/** @param {string} hex */
function cursorOfHex(hex) {
    const bytes = new Uint8Array(hex.length / 2);
    for (let i = 0; i < bytes.length; i++)
        bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
    return new Cursor(bytes);
}

/** @param {string} hex their records */
function classesOfHex(hex) {
    const cursor = cursorOfHex(hex), classes = [];
    while (cursor.at < cursor.bytes.length) {
        cursor.number();
        classes.push(makeEventClass(cursor.json()));
    }
    return classes;
}

/** @param {bigint} tick */
function servedTick(tick) {
    return tick < 0n ? 0n : tick > LAST_TICK ? LAST_TICK : tick;
}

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
    const isInteger = /^-?\d+$/.test(text) && (track.kind !== 'field' || track.leaf.type.kind === 'integer');
    return isInteger && !Number.isSafeInteger(number) ? BigInt(text) : number;
}

/** @param {TrackKey} track @param {EventItem} item @param {boolean} isMatch */
function isOnTrack(track, item, isMatch) {
    if (track.kind === 'field')
        return item.eventClass === track.eventClass && scalarOf(track.leaf, item.values) !== undefined;
    if (track.kind === 'lane')
        return item.eventClass === track.eventClass;
    return track.kind === 'found' ? isMatch : Boolean(item.doubt);
}

/**
 * @param {TrackKey} track @param {any} json @param {number} width
 * @param {number} shift from the server's offsets to the page's
 * @returns {TrackData}
 */
function servedColumns(track, {columns, knownUntil = Infinity, isRounded, before, after}, width, shift) {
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
    /** @param {[number, string] | undefined} json */
    const point = json => json ? {offset: json[0] + shift, value: servedValue(track, json[1])} : null;
    return {
        ...data, lows, highs, latests, lowAts, highAts, isRounded,
        before: point(before), after: point(after),
    };
}

/** @param {any} json the server's state */
function servedNotices({failure, followFailure, plotFailure, isSeekable, isLive, progress, sections}) {
    /** @type {(name: string) => number} */
    const total = name => sections.reduce((/** @type {number} */ sum, /** @type {any} */ one) => sum + one[name], 0);
    return [
        failure && `The trace could not be read to its end: ${failure}`,
        followFailure && `The trace has changed, and cannot be read as it is now: ${followFailure}`,
        plotFailure && `A plot is incomplete: ${plotFailure}`,
        !isSeekable && 'This trace can be read only from its start, so zooming in is slow. ' +
            'If it is compressed or text, ctfprobe convert -f ctf makes it quick.',
        !failure && !isLive && progress === undefined && !total('events') && 'There are no events to show.',
    ].filter(Boolean);
}

/** @implements {Source} */
class ServedSource {
    /** @param {any} json the server's state */
    constructor(json) {
        this.json = json;
        this.query = '';
        /** @type {EventClass[]} */ this.classes = [];
        /** @type {ServedSection[]} */ this.sections = [];
        this.onchange = () => {};
        this.refreshed = Promise.resolve();
        /** @type {TraceState} */ this.state = this.takeState(json);
    }

    /** @param {any} json @returns {TraceState} */
    takeState(json) {
        const kept = json.lineage === this.json.lineage ? this.classes : [];
        this.classes = json.classes ? [...kept, ...classesOfHex(json.classes)] : kept;
        this.json = json;
        this.sections = [];
        /** @type {[string, string][]} */
        const streams = json.streams;
        return {
            name: json.name,
            classes: this.classes,
            streams: [...new Set(streams.map(([id, instance]) => streamText(id, instance)))],
            pairs: json.pairs,
            sections: json.sections.map(this.takeSection, this),
            progress: json.progress ?? null,
            findProgress: json.findProgress ?? null,
            findFailure: json.findFailure,
            isLive: json.isLive,
            isFixed: Boolean(json.failure) && !json.isLive,
            generation: json.generation,
            lost: {...json.lost, events: BigInt(json.lost.events)},
            notices: servedNotices(json),
        };
    }

    /** @param {any} json @returns {SectionState} */
    takeSection(json) {
        const {id, sharesRun, isComplete, losses, doubtful, matches} = json, run = Math.floor(id / 2);
        const unit = id % 2 ? 'events' : json.clock ? 'cycles' : 'ns';
        const key = run + (sharesRun && unit === 'events' ? '-clockless' : '');
        const origin = unit === 'ns' ? BigInt(json.origin) : 0n;
        const first = origin + BigInt(json.first), last = origin + BigInt(json.last);
        /* With several runs, the share of the bytes says nothing of where this one ends. */
        const share = this.json.sections.length > 1 ? 1 : this.json.progress || 1;
        /** @type {[number, number][]} */
        const lanes = json.lanes;
        this.sections.push({id, key, run, origin});
        return {
            key, run, unit, first, last, isComplete, losses, doubtful, matches,
            clock: makeClock(json.clock),
            expectedLast: last + BigInt(Math.round(Number(last - first) * (1 / share - 1))),
            lanes: lanes.map(([index, count]) => ({eventClass: this.classes[index], count})),
            rows: json.events + json.lossRows,
            foundLines: matches + json.foundLosses,
        };
    }

    /**
     * One at a time, so that an older state never replaces a newer one.
     * @param {boolean} isForced even if the server's has not changed
     */
    refresh(isForced = false) {
        return this.refreshed = this.refreshed.catch(() => {}).then(async () => {
            const {version, lineage} = this.json, where = this.query;
            const json = await askServer('state',
                {version: !isForced && version, lineage, classes: this.classes.length, where}, {}, parseState);
            if (json && where === this.query) {
                this.state = this.takeState(json);
                this.onchange();
            }
        });
    }

    async keepUp() {
        for (let isLost = false;;) {
            const {isLive, isBusy, progress} = this.json;
            const pause = isLost ? RETRY_MILLISECONDS :
                isLive || isBusy || progress !== undefined ? BUSY_POLL_MILLISECONDS : IDLE_POLL_MILLISECONDS;
            await new Promise(resolve => setTimeout(resolve, pause));
            /** @type {string} */
            const failure = await this.refresh(isLost).then(() => '', error => error.message);
            if (failure && !isLost) {
                this.state = {...this.state, isLive: false, notices: [failure]};
                this.onchange();
            }
            isLost = Boolean(failure);
        }
    }

    /** @param {string} key */
    section(key) {
        const section = this.sections.find(one => one.key === key);
        if (!section)
            throw new Error('That run is no longer in the trace.');
        return section;
    }

    /** @param {string} name @param {Question} question @param {RequestInit} options */
    ask(name, question, options = {}, parse = parseWithLosses) {
        return askServer(name, {...question, lineage: this.json.lineage}, options, parse);
    }

    /** @param {ServedSection} section @param {TrackKey} track @returns {Question} */
    about(section, track) {
        return {section: section.id, track: servedName(track), where: track.kind === 'found' && this.query};
    }

    /** @param {ServedSection} section @param {Place} at @returns {Question} */
    place({origin}, at) {
        return 'row' in at ? {row: Math.max(0, at.row)} : {tick: servedTick(at.tick - origin)};
    }

    /** @param {TickRange} range @returns {Question} */
    range({section, first, last}) {
        const {id, origin} = this.section(section);
        return {section: id, first: servedTick(first - origin), last: servedTick(last - origin)};
    }

    /** @param {ServedSection} section @param {any} json @returns {LossItem} */
    lossItem({key, origin}, {row, tick, lastTick, loss, count}) {
        return {
            row, section: key, loss: {...loss, count},
            tick: origin + BigInt(tick), lastTick: origin + BigInt(lastTick),
        };
    }

    /** @param {ServedSection} section @param {any} json @returns {EventItem} */
    eventItem({run, origin}, json) {
        const {row, instance} = json, eventClass = this.classes[json.class];
        const cycles = eventClass.clock && BigInt(json.cycles);
        return {
            row, eventClass, run, instance, cycles,
            tick: origin + BigInt(json.tick),
            ns: eventClass.clock && clockNanoseconds(eventClass.clock, cycles ?? 0n),
            stream: streamText(eventClass.stream, instance),
            doubt: TRUST_NAMES[json.trust],
            values: /** @type {Values} */ (readValue(cursorOfHex(json.values), eventClass.type)),
        };
    }

    /** @param {ServedSection} section @param {any} json @returns {Item} */
    item(section, json) {
        return json.loss ? this.lossItem(section, json) : this.eventItem(section, json);
    }

    /** @param {string} query */
    async find(query) {
        const former = this.query;
        if (query === former)
            return;
        if (query)
            await askServer('check', {where: query});
        this.query = query;
        await this.refresh(true);
        if (former)
            await askServer('dismiss', {where: former}, {method: 'POST'});
    }

    /** @type {Source['picture']} */
    async picture(key, range, tracks, signal) {
        const section = this.section(key), {fraction, span, width} = range;
        const begin = range.begin - section.origin, first = servedTick(begin);
        const last = servedTick(begin + BigInt(Math.ceil(fraction + span) - 1));
        const shift = Number(first - begin);
        /** @type {{items: any[], tracks: any[]}} */
        const json = !tracks.length ? {items: [], tracks: []} : await this.ask('picture', {
            section: section.id, first, last, span, width, shift: fraction - shift,
            tracks: tracks.map(servedName).join(' '),
            where: tracks.some(({kind}) => kind === 'found') && this.query,
        }, {signal});
        const items = json.items.map(item => this.eventItem(section, item));
        return {range, tracks: tracks.map((track, i) => {
            /** @type {{isListed: boolean, bars?: any[]}} */
            const {isListed, bars} = json.tracks[i];
            return {
                ...servedColumns(track, json.tracks[i], width, shift),
                items: isListed ? items.filter((item, k) => isOnTrack(track, item, !json.items[k].misses)) : null,
                bars: bars?.map(({from, to, count, item}) =>
                    ({from: from + shift, to: to + shift, count, item: item && this.lossItem(section, item)})),
            };
        })};
    }

    /** @type {Source['lines']} */
    async lines(key, found, from, count) {
        const section = this.section(key), kind = found ? 'found' : 'all';
        /** @type {any[]} */
        const lines = await this.ask('lines', {...this.about(section, {kind}), from, count});
        return lines.map(json => this.item(section, json));
    }

    /** @type {Source['lineAt']} */
    async lineAt(key, found, at) {
        const section = this.section(key), kind = found ? 'found' : 'all';
        return 'row' in at && !found ? at.row :
            this.ask('line', {...this.about(section, {kind}), ...this.place(section, at)});
    }

    /** @type {Source['seek']} */
    async seek(key, track, at, direction) {
        const section = this.section(key);
        const json = await this.ask(
            'seek', {...this.about(section, track), ...this.place(section, at), back: direction < 0});
        return json && this.item(section, json);
    }

    /** @param {number} count */
    async losses(count) {
        /** @type {any[]} */
        const losses = await this.ask('losses', {count});
        return losses.flatMap(json => this.sections.filter(({id}) => id === json.section)
            .map(section => this.lossItem(section, json)));
    }

    /** @type {Source['statistics']} */
    async statistics(range, signal) {
        return this.ask('statistics', range ? this.range(range) : {}, {signal}, parseExactly);
    }

    /** @param {TickRange} range */
    async save(range) {
        const {events, path} = await this.ask('save', this.range(range), {method: 'POST'});
        return `Saved ${counted(events, 'event')} as the trace ${path}`;
    }
}

/**
 * As JSON.parse(), but the numbers of a clock, and an origin, stay exact.
 * @param {string} text
 */
function parseState(text) {
    return JSON.parse(text.replace(/"(frequency|seconds|cycles|origin)":(-?\d+)/g, '"$1":"$2"'));
}

openSource = async () => {
    const source = new ServedSource(await askServer('state', {}, {}, parseState));
    source.keepUp();
    return source;
};
