/* ranges.js [TRACE]...: a range has the command line's statistics, and its command saves it. */
'use strict';
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const {withBrowser} = require('./browser');
const {ctfprobe, parseJson, placeOf, runAll, show, shows} = require('./support');
const {makeTrace} = require('./traces');

/** Each figure that the page gives must be among the command's. It gives null for one it lacks. */
function assertAmong(own, wanted, path) {
    if (own === null || (Array.isArray(own) && !own.length && !path.endsWith('pairs')))
        return;
    if (typeof own === 'object')
        return Object.keys(own).forEach(
            key => assertAmong(own[key], wanted?.[key], `${path} ${key}`));
    const isReal = /mean|per_second/.test(path) || /[.e]/.test(own + wanted);
    assert.ok(own === wanted || (isReal && Math.abs(own - wanted) <= 1e-6 * Math.abs(wanted)),
        `${path} is ${own}, not ${wanted}`);
}

/** Runs in the page. Takes the middle half of the last section. */
async function middleFigures() {
    const {key, first, last} = page.state.sections.findLast(({unit}) => unit !== 'events');
    const range = {
        section: key,
        first: first + (last - first) / 4n,
        last: last - (last - first) / 4n
    };
    const words = page.source.commandToSave(range).split(' ');
    return [words.slice(words.indexOf('-o') + 2), await page.source.statistics(range)];
}

withBrowser(browser => runAll(browser, {
    async 'the figures are those of stats'() {
        const pair = ['--pair', 'request,response,tag'];
        const paired = ['bus', 'runs', 'pipeline'].map(name => [...pair, makeTrace(name)]);
        const others = [makeTrace('clocks'), makeTrace('states'), ...process.argv.slice(2)];
        for (const args of [...paired, ...others.map(trace => [trace])]) {
            await show(browser, args);
            const [words, own] = await browser.run(middleFigures);
            const wanted =
                parseJson(ctfprobe('stats', '-f', 'json', ...args.slice(0, -1), ...words));
            assert.ok(Number(wanted.events) && own.pairs.length === wanted.pairs.length);
            assert.deepEqual(Object.keys(own.classes), Object.keys(wanted.classes));
            assertAmong(own, wanted, args.at(-1));
        }
    },

    async 'a drag selects from one event to another, and a loss in the range is told'() {
        await show(browser, ['bus'], 'begin=7000c&end=12999c');
        const [x, y] = await placeOf(browser, 'request', 7700);
        await browser.drag(x + 2, y, (await placeOf(browser, 'request', 8200))[0] - 2, true);
        await shows(browser, '#range',
            /From cycle 7,700 to cycle 8,200: 500 cycles[^]*\b11 events, 2,200,000 a second/);
        await browser.clickAt(x, y);
        await browser.clickAt(...await placeOf(browser, 'request', 12500), true);
        await shows(
            browser, '#range', /4,800 cycles[^]*A loss reaches into this range[^]*\b57 events\n/);
        await browser.clickAt(...await placeOf(browser, 'request', 9000));
        await shows(browser, '#tab-range', /4,800 cycles/);
    },

    async 'the command saves the range, whatever the trace is called'() {
        for (const name of ['it\'s a $HOME `trace` *;', 'two\nlines\u202e', './-n']) {
            fs.cpSync(makeTrace('runs'), name, {recursive: true});
            await show(browser, [name], 'run=2&from=7700c&to=8010c&tab=range');
            const [command] = await browser.texts('#range code');
            assert.match(command, /^[ -~]*$/);
            execFileSync('bash', ['-c', command], {stdio: 'ignore'});
            assert.deepEqual(
                ctfprobe('decode', '-f', 'jsonl', 'range-7700-8010').match(/(?<="cycles": )\d+/g),
                ['7700', '7790', '7800', '7810', '7900', '7910', '8000', '8010']);
            fs.rmSync('range-7700-8010', {recursive: true});
        }
        await show(browser, ['-m', 'bus/metadata', '--saved-as', 'raw', 'bus/stream'],
            'from=0c&to=9c&tab=range');
        await shows(browser, '#range code', /9c --saved-as=raw --metadata=metadata stream$/);
        await show(browser, [makeTrace('clockless')], 'from=3&to=9&tab=range');
        await shows(browser, '#range', /no clock[^]*7 events/);
    },

    async 'the page names none of its author\'s folders'() {
        for (const folder of ['private/board', 'private/other/probe'])
            fs.cpSync(makeTrace('bus'), folder, {recursive: true});
        assert.match(ctfprobe('decode', '-f', 'jsonl', 'private/board'), /"file": "private/);
        for (const [args, ending] of [
                 [[`${process.cwd()}/private/board/`], /9c board$/],
                 [['private/board/.'], /9c FOLDER$/],
                 [
                     ['-m', 'private/other/probe/metadata', 'private/board/stream'],
                     /9c --metadata=FOLDER\/metadata stream$/
                 ],
        ]) {
            await show(browser, args, 'from=0c&to=9c&tab=range');
            await shows(browser, '#range code', ending);
            const blocks = fs.readFileSync('trace.html', 'utf8').match(/(?<=x-ctfprobe">)[^<]*/g);
            const records = blocks.map(block => atob(block)).join('');
            assert.match(records, /"file": "stream"/);
            assert.doesNotMatch(records, /private/);
        }
    },
}));
