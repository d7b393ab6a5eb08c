/* The server's answers about finished traces, against the command line's and the offline page's. */
'use strict';
const assert = require('node:assert/strict');
const {execFileSync, spawnSync} = require('node:child_process');
const fs = require('node:fs');
const {ctfprobe, parseJson} = require('../output/html/support');
const {makeTrace} = require('../output/html/traces');
const {checkAgainstDecode, decode} = require('./decoded');
const {openOffline, runTests, untilRead, withSource} = require('./support');

function generated(name, kind, events) {
    if (!fs.existsSync(name))
        execFileSync('make-trace', [name, kind, '1', String(events)]);
    return name;
}

const sameAsDecode = (args, where) =>
    withSource(args, source => checkAgainstDecode(source, args, where));

const whole = ({first, last}) =>
    ({begin: first, fraction: 0, span: Number(last - first) + 1, width: 2000});

/** A page that is a file names no folders. */
const withoutFolder = item =>
    item.loss ? {...item, loss: {...item.loss, file: item.loss.file.split('/').pop()}} : item;

async function everything(source) {
    const {sections, lost, streams, pairs} = source.state;
    const named = ({eventClass, ...rest}) => ({...rest, name: eventClass?.name});
    const parts = [];
    for (const section of sections) {
        const {key, unit, clock, first, last, rows, losses, doubtful, lanes} = section;
        const tracks = [{kind: 'losses'}, ...pairs.map((_, index) => ({kind: 'pair', index}))];
        await source.picture(key, whole(section), tracks);
        if (source.refresh)
            await untilRead(source);
        const picture = await source.picture(key, whole(section), tracks);
        parts.push({
            key, unit, clock, first, last, rows, losses, doubtful,
            lanes: lanes.map(named),
            lines: (await source.lines(key, false, 0, 1000)).map(named).map(withoutFolder),
            bars: picture.tracks.map(({bars}) =>
                bars.map(({from, to, item}) => [from, to, item?.row])),
        });
    }
    const losses = (await source.losses(100)).map(withoutFolder);
    return {lost, streams: [...streams].sort(), parts, losses};
}

runTests({
    /* Large enough for jobs, an index, and slices that are wider than a pixel. */
    long: () => sameAsDecode([generated('long', 'crc', 150000)], 'f0 & 7 == 3'),

    async filtered() {
        const trace = generated('long', 'crc', 150000), events = decode([trace, '-n', '30000']);
        const range = ['--begin', `${events[9000].tick}c`, '--end', `${events.at(-1).json.ns}ns`];
        await sameAsDecode([trace, ...range, '--where', 'f0 & 1 == 1', '-j', '1'], 'f1 > 2');
    },

    async 'losses, runs and damage'() {
        for (const name of ['bus', 'runs', 'damaged'])
            await sameAsDecode([makeTrace(name)], 'op == WRITE');
        await sameAsDecode(['--run', '2', makeTrace('runs')], 'tag > 80');
    },

    async 'other forms of input'() {
        const trace = generated('short', 'usual', 2000);
        execFileSync('sh',
            ['-c', `xxd ${trace}/stream | gzip >dump.gz; openssl rand -hex 32 >key`]);
        ctfprobe('convert', '-f', 'json', '-o', 'short.json', trace);
        ctfprobe('convert', '-f', 'ctf', '--encrypt', 'key', '-o', 'sealed', trace);
        for (const args of [['-m', `${trace}/metadata`, 'dump.gz'], ['short.json'],
            ['--key', 'key', 'sealed']])
            await sameAsDecode(args, 'f0 & 1 == 1');
    },

    async 'as the offline page'() {
        const inputs =
            ['clocks', 'clockless', 'wide', 'markup', 'runs'].map(name => [makeTrace(name)]);
        for (const args of [
            ...inputs, ['--salvage', makeTrace('damaged')], [generated('varied', 'varied', 800)],
            ['--pair', 'request,response,tag', makeTrace('bus')],
        ])
            await withSource(args, async source =>
                assert.deepEqual(await everything(source),
                    await everything(await openOffline(args))));
    },

    'a search with no clock': () => withSource([makeTrace('clockless')], async source => {
        await source.find('n & 15 == 7');
        await untilRead(source);
        const lines = await source.lines('1', true, 0, 10);
        assert.deepEqual(lines.map(({tick, loss}) => loss ? 'loss' : tick),
            [8n, 24n, 'loss', 40n, 56n]);
    }),

    'a wrong search': () => withSource([makeTrace('bus')], async source => {
        for (const where of ['op != WRIT', 'tagg == 1', 'tag ==']) {
            const {stderr} =
                spawnSync('ctfprobe', ['decode', '--where', where, 'bus'], {encoding: 'utf8'});
            const message = stderr.replace(/^.*error: |^ *1? \| |^ *(?=hint)/gm, '').trimEnd();
            await assert.rejects(source.find(where), {message});
        }
    }),

    async 'a range'() {
        const args = ['--pair', 'request,response,tag', makeTrace('runs')];
        const range = {section: '2', first: 7500n, last: 8250n};
        const chosen = ['--run', '2', '--begin', '7500c', '--end', '8250c'];
        await withSource(args, async source => {
            assert.deepEqual(await source.statistics(range),
                parseJson(ctfprobe('stats', '-f', 'json', ...chosen, ...args)));
            assert.equal(await source.save(range),
                `Saved 16 events as the trace ${process.cwd()}/range-run2-7500-8250`);
            await assert.rejects(source.save(range), /range-run2-7500-8250/);
        });
        assert.equal(ctfprobe('decode', 'range-run2-7500-8250'),
            ctfprobe('decode', ...chosen, 'runs'));
        await withSource(['.'], source =>
            assert.rejects(source.save(range), /within the trace/), {cwd: 'runs'});
    },

    'many losses': () => withSource([makeTrace('lossy')], async source => {
        const [section] = source.state.sections;
        assert.deepEqual(source.state.lost, {count: 50010, events: 50010n, isExact: false});
        assert.equal(section.rows, 50011 + 50000);
        const {tracks: [{bars}]} = await source.picture('1', whole(section), [{kind: 'losses'}]);
        assert.ok(bars.length <= 2000);
        assert.equal(bars.reduce((sum, {count}) => sum + count, 0), 50010);
    }),

    empty: () => withSource([makeTrace('empty')], async source => {
        assert.deepEqual(source.state.notices, ['There are no events to show.']);
        assert.deepEqual(await source.lines('1', false, 0, 10), []);
    }),
});
