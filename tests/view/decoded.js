/* Holds a source's answers to what `ctfprobe decode -f jsonl` prints, by brute force. */
'use strict';
const assert = require('node:assert/strict');
const {ctfprobe, parseJson} = require('../output/html/support');
const {randomNumbers, untilRead} = require('./support');

/** Only what is compared is parsed, since that is most of the test's time. */
class Line {
    constructor(text) {
        this.text = text;
        this.name = /^\{[^{]*?"name": "([^"]*)"/.exec(text)?.[1];
        this.loss = text.startsWith('{"loss"');
        this.run = Number(/^\{[^{]*?"run": (\d+)/.exec(text)?.[1] ?? 1);
        this.tick = this.loss ? null : BigInt(/"cycles": (\d+)/.exec(text)[1]);
    }

    get json() {
        return this.parsed ??= parseJson(this.text);
    }

    /** Of an integer. */
    value(field) {
        return new RegExp(`"${field}": (?:\\{"value": )?(-?\\d+)`)
            .exec(this.text.split('"fields"')[1])[1];
    }
}

/** For a trace with one clock. */
function decode(args) {
    return ctfprobe('decode', '-f', 'jsonl', ...args).split('\n').filter(Boolean)
        .map(text => new Line(text));
}

function assertSameLine(item, {json, tick}) {
    if (json.loss)
        return assert.deepEqual(item.loss, {...json, count: 1});
    assert.deepEqual([item.eventClass.name, item.tick, String(item.ns)],
        [json.name, tick, json.ns]);
    item.eventClass.type.children.forEach(({name, kind}, i) => {
        if (kind === 'integer' && name in json.fields)
            assert.equal(String(item.values[i]), json.fields[name].value ?? json.fields[name]);
    });
}

/** All of a short table; of a long one, its ends and some places between. */
async function checkLines(source, key, found, lines, random) {
    const starts = lines.length < 3000 ? [0, 1000, 2000] :
        [0, lines.length - 7, ...Array.from({length: 6}, () => random(lines.length))];
    for (const from of starts) {
        const count = lines.length < 3000 ? 1000 : 40, wanted = lines.slice(from, from + count);
        const items = await source.lines(key, found, from, count);
        assert.deepEqual(items.map(({row}) => row), wanted.map(({row}) => row));
        items.forEach((item, i) => assertSameLine(item, wanted[i]));
    }
}

async function checkSeeks(source, key, track, own, events, random) {
    for (let i = 0; i < 3 && events.length; i++) {
        const {row, tick} = events[random(events.length)], near = tick + BigInt(random(3) - 1);
        for (const [at, isBefore] of [[{row}, one => one.row < row],
            [{tick: near}, one => one.tick < near]]) {
            const before = own.filter(isBefore).length;
            assert.equal((await source.seek(key, track, at, 1))?.row, own[before]?.row,
                `${track.kind} ${at.row ?? at.tick}`);
            assert.equal((await source.seek(key, track, at, -1))?.row, own[before - 1]?.row,
                `${track.kind} ${at.row ?? at.tick}`);
        }
    }
}

/** An event may be counted one column off, but none may be lost, made up, or further off. */
function checkCounts(range, data, own) {
    const exact = new Float64Array(range.width);
    for (const {tick} of own) {
        const x =
            Math.floor((Number(tick - range.begin) - range.fraction) * range.width / range.span);
        exact[Math.min(Math.max(x, 0), range.width - 1)]++;
    }
    let drawn = 0, real = 0;
    exact.forEach((count, x) => {
        drawn += data.counts[x];
        real += count;
        assert.ok(drawn >= real - count && drawn <= real + (exact[x + 1] ?? 0), `column ${x}`);
    });
    assert.equal(drawn, own.length);
    if (own.length)
        assert.equal(data.firsts[data.counts.findIndex(Boolean)],
            Number(own[0].tick - range.begin));
    if (data.items)
        assert.deepEqual(data.items.map(({row}) => row), own.map(({row}) => row));
}

function checkValues(range, data, name, own, earlier, hasLosses) {
    const used = [...data.counts.keys()].filter(x => data.counts[x]);
    const point = line => [Number(line.tick - range.begin), BigInt(line.value(name))];
    const real = own.map(point);
    for (const [values, offsets, sign] of [[data.lows, data.lowAts, 1n],
        [data.highs, data.highAts, -1n]]) {
        const best = points =>
            points.reduce((a, b) => sign * b[1] < sign * a[1] ? b : a, points[0]);
        assert.deepEqual(best(used.map(x => [offsets[x], BigInt(values[x])])), best(real));
    }
    if (own.length)
        assert.equal(BigInt(data.latests[used.at(-1)]), point(own.at(-1))[1]);
    if (data.before || (earlier && !hasLosses))
        assert.deepEqual([data.before.offset, BigInt(data.before.value)], point(earlier));
}

async function checkPictures(source, section, tracks, random) {
    const extent = Number(section.last - section.first) + 1;
    for (let span = extent * 1.02; span > 8; span /= 11) {
        const begin = section.first + BigInt(span > extent ? -3 : random(extent - span));
        const range = {begin, fraction: random(4) / 4, span, width: 200 + random(1400)};
        const end = begin + BigInt(Math.ceil(range.fraction + span));
        const picture = await source.picture(section.key, range, tracks.map(({track}) => track));
        tracks.forEach(({track, own}, i) => {
            const inView = own.filter(({tick}) => tick >= begin && tick < end),
                data = picture.tracks[i];
            assert.equal(data.knownUntil, Infinity);
            checkCounts(range, data, inView);
            if (track.kind === 'field')
                checkValues(range, data, track.leaf.name, inView,
                    own.findLast(({tick}) => tick < begin), section.losses);
        });
    }
}

function tracksOf(source, section, events) {
    return section.lanes.flatMap(({eventClass, count}) => {
        const own = events.filter(({name}) => name === eventClass.name);
        assert.equal(count, own.length);
        const leaves = source.plottableLeaves(eventClass).filter(({name, type}) =>
            type.kind === 'integer' && type.bits <= 64 && name in own[0].json.fields);
        return [
            {track: {kind: 'lane', eventClass}, own},
            ...leaves.slice(0, 2).map(leaf => ({track: {kind: 'field', eventClass, leaf}, own})),
        ];
    });
}

/** Starts the search and the plots, which a trace that grows then has to keep up. */
async function startAll(source, where) {
    await source.find(where);
    for (const {key, lanes} of source.state.sections)
        await source.picture(key, {begin: 0n, fraction: 0, span: 8, width: 1},
            lanes.flatMap(({eventClass}) =>
            source.plottableLeaves(eventClass).slice(0, 1)
                .map(leaf => ({kind: 'field', eventClass, leaf}))));
}

/** `lines` are all of the section's, and `chosen` those that the search leaves. */
async function checkSection(source, section, lines, chosen) {
    const random = randomNumbers(section.rows + 1), {key} = section;
    const events = lines.filter(({loss}) => !loss);
    lines.forEach((line, row) => line.row = row);
    assert.equal(section.rows, lines.length);
    await checkLines(source, key, false, lines, random);

    let row = 0;
    const found = chosen.map(({text}) => {
        while (lines[row].text !== text)
            row++;
        return lines[row++];
    });
    const matches = found.filter(({loss}) => !loss);
    assert.deepEqual([section.matches, section.foundLines], [matches.length, found.length]);
    await checkLines(source, key, true, found, random);
    for (let i = 0; i < 4 && lines.length; i++) {
        const at = {row: random(lines.length)};
        assert.equal(await source.lineAt(key, true, at),
            found.filter(({row}) => row < at.row).length);
    }

    const tracks = [
        {track: {kind: 'all'}, own: events}, {track: {kind: 'found'}, own: matches},
        ...tracksOf(source, section, events),
    ];
    for (const {track, own} of tracks.slice(0, 4))
        await checkSeeks(source, key, track, own, events, random);
    await checkPictures(source, section, tracks, random);
}

async function checkAgainstDecode(source, args, where) {
    await startAll(source, where);
    await untilRead(source);
    assert.deepEqual(source.state.notices, []);
    const both = [decode(args), decode([...args, '--where', where])];
    for (const section of source.state.sections)
        await checkSection(source, section,
            ...both.map(lines => lines.filter(({run}) => run === section.run)));
    assert.deepEqual(await source.statistics(null),
        parseJson(ctfprobe('stats', '-f', 'json', ...args)));
}

module.exports = {checkAgainstDecode, decode, startAll};
