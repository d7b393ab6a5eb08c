/*
 * The source of data that asks `ctfprobe view`. The page's own source.js says what it answers.
 * The server's ticks are unsigned: those of nanoseconds count from an origin.
 */

const BUSY_POLL_MILLISECONDS = 100;
const IDLE_POLL_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 1000;
const LAST_TICK = 2n ** 64n - 1n;

/** @typedef {{id: number, key: string, run: number, origin: bigint}} ServedSection */

/** @param {bigint} tick */
function servedTick(tick) {
    return tick < 0n ? 0n : tick > LAST_TICK ? LAST_TICK : tick;
}

/** @param {any} json the server's state */
function servedNotices(json) {
    const {failure, followFailure, plotFailure, isSeekable, isLive, progress, sections} = json;
    const isRead = !failure && !isLive && progress === undefined;
    const hasEvents = sections.some((/** @type {any} */ {events}) => events);
    return [
        failure && `The trace could not be read to its end: ${failure}`,
        followFailure && `The trace has changed, and cannot be read as it is now: ${followFailure}`,
        plotFailure && `A plot is incomplete: ${plotFailure}`,
        !isSeekable && 'This trace can be read only from its start, so zooming in is slow. ' +
            'If it is compressed or text, ctfprobe convert -f ctf makes it quick.',
        isRead && !hasEvents && 'There are no events to show.',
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
        const {id, sharesRun, isComplete, losses, doubtful, matches} = json,
            run = Math.floor(id / 2);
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
            const json = await askServer('state', {
                version: !isForced && version, lineage, classes: this.classes.length,
                where: where || false,
            }, {}, parseState);
            if (json && where === this.query) {
                this.state = this.takeState(json);
                this.onchange();
            }
        });
    }

    async keepUp() {
        for (let isLost = false;;) {
            const {isLive, isBusy, progress} = this.json;
            const isMoving = isLive || isBusy || progress !== undefined;
            await pauseFor(isLost ? RETRY_MILLISECONDS :
                isMoving ? BUSY_POLL_MILLISECONDS : IDLE_POLL_MILLISECONDS);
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

    /**
     * One about rows that rotation has just removed is dropped, and the page then asks anew.
     * @param {string} name @param {Question} question @param {RequestInit} options
     */
    async ask(name, question, options = {}, parse = parseWithLosses) {
        const {lineage, generation} = this.json;
        try {
            return await askServer(name, {...question, lineage}, options, parse);
        } catch (error) {
            if (this.state.isLive && !options.signal?.aborted)
                await pauseFor(RETRY_MILLISECONDS);
            throw generation === this.json.generation ? error : new DOMException('', 'AbortError');
        }
    }

    /** @param {ServedSection} section @param {TrackKey} track @returns {Question} */
    about(section, track) {
        return {section: section.id, track: servedName(track),
            where: track.kind === 'found' && this.query};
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
                items: isListed ?
                    items.filter((item, k) => isOnTrack(track, item, !json.items[k].misses)) : null,
                bars: bars?.map(({from, to, count, item}) =>
                    ({from: from + shift, to: to + shift, count,
                        item: item && this.lossItem(section, item)})),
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
            'seek',
                {...this.about(section, track), ...this.place(section, at), back: direction < 0});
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

openSource = async () => {
    const source = new ServedSource(await askServer('state', {}, {}, parseState));
    source.keepUp();
    return source;
};
