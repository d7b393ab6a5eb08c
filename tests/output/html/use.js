/* Uses the page as a person would, and reads what it shows. traces.js has the traces. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {withBrowser} = require('./browser');
const {marksOn, runAll, show, shows, tableLines, viewEnds} = require('./support');
const {MARKUP, makeTrace} = require('./traces');

const PAIR = ['--pair', 'request,response,tag'];

async function hasMarksAt(browser, name, shares) {
    const marks = await marksOn(browser, name);
    assert.ok(marks.length === shares.length &&
            marks.every((mark, i) => Math.abs(mark - shares[i]) < 0.002),
        `${name} has marks at ${marks}, not at ${shares}`);
}

async function isCloseOn(browser, first, last) {
    const [begin, end] = await viewEnds(browser);
    assert.ok(begin <= first && end >= last && end - begin < 3 * (last - first),
        `the view is ${begin} to ${end}`);
}

withBrowser(browser => runAll(browser, {
    async 'a link gives the range, and events lie where they happened'() {
        await show(browser, [makeTrace('bus')], 'begin=7550c&end=7949c');
        assert.deepEqual(await viewEnds(browser), [7550n, 7949n]);
        await hasMarksAt(browser, 'request', [50, 150, 250, 350].map(cycle => cycle / 400));
        await hasMarksAt(browser, 'response', [60, 240, 260, 360].map(cycle => cycle / 400));
        assert.deepEqual((await tableLines(browser))[0],
            ['7,600', '0.000076000 s', 'request', 'tag=76  op=READ  address=0xAB4C']);
        await browser.open('trace.html', 'begin=75.5us&end=79499ns');
        assert.deepEqual(await viewEnds(browser), [7550n, 7949n]);
        await browser.open('trace.html', 'begin=soon&end=%&row=1e9&run=9&tab=x&plot=y');
        assert.equal((await tableLines(browser))[0][0], '0');
    },

    async 'the pointer selects, pans and zooms, and the address follows'() {
        await browser.open('trace.html', 'begin=7550c&end=7949c');
        const {x, y, width} = await browser.box('.lane canvas');
        await browser.mouse('mouseMoved', x + width * 150 / 400, y + 15);
        await shows(browser, '#tooltip', /0xAB4D/);
        await browser.drag(x + width * 150 / 400, y + 15, x + width * 150 / 400);
        await shows(browser, '#details', /WRITE \(1\)[^]*7,700/);
        await browser.press('ArrowDown');
        await shows(browser, 'tr.selected', /7,790/);

        await browser.drag(x + width / 2, y + 15, x + width / 4);
        await isCloseOn(browser, 7651, 8048);
        await browser.drag(x + width / 4, y + 15, x + width / 2, true);
        await browser.press('z', 'Escape');
        await isCloseOn(browser, 7751, 7848);
        await browser.mouse('mouseWheel', x + width / 2, y + 15, {deltaY: -400});
        await isCloseOn(browser, 7790, 7810);

        await browser.click('button.label', 'request');
        const ends = await viewEnds(browser);
        const link = await browser.run(async () => {
            while (!location.hash.includes('plot'))
                await new Promise(requestAnimationFrame);
            return location.hash.slice(1);
        });
        await browser.open('trace.html', link);
        assert.deepEqual(await viewEnds(browser), ends);
        await shows(browser, 'tr.selected', /7,790/);
        assert.deepEqual(await browser.texts('.plot .name'), ['tag', 'op', 'address']);
    },

    async 'a plot scales to the extremes in view'() {
        await browser.open(
            'trace.html', 'begin=250c&end=18050c&plot=request.address&plot=request.op');
        assert.deepEqual(
            await browser.texts('.plot .scale button'), ['WRITE', 'READ', '0xABB4', '0xAB03']);
    },

    async 'a search finds events, and keeps the losses'() {
        await browser.press('/');
        await browser.type('op == WRITE && address >= 0xABC4');
        assert.deepEqual((await tableLines(browser)).map(cells => cells[2]),
            ['40 events lost', 'request', 'request']);
        for (const [query, count] of [['RESP', 180], ['re*t', 180], ['tag == 77', 2],
                 ['request.tag<10', 10], ['"0xab0"', 16]]) {
            await browser.open('trace.html', `find=${encodeURIComponent(query)}`);
            await shows(browser, '#found', new RegExp(`^${count} match`));
        }
    },

    async 'a click on a loss goes there'() {
        await browser.open('trace.html');
        await shows(browser, '#loss-total', /^1 loss: 40 events$/);
        await browser.click('#loss-total');
        await browser.click('#losses .link');
        await isCloseOn(browser, 9910, 12010);
        await hasMarksAt(browser, 'Losses', [1 / 6]);
    },

    async 'a click on the worst latency goes there, in its own run'() {
        await show(browser, [...PAIR, makeTrace('runs')], 'tab=statistics');
        await shows(browser, '#totals', /^80 events in this run/);
        await shows(browser, '#statistics', /0xAB46\s+0xAB8B/);
        assert.equal((await browser.texts('.histogram .bar')).length, 2);
        await browser.click('.latency .link');
        await shows(browser, '#totals', /^40 events in this run/);
        await isCloseOn(browser, 7700, 7790);
        await browser.click('#tab-events');
        await shows(browser, 'tr.selected', /7,700/);
    },

    async 'the statistics say what is in doubt'() {
        await show(browser, ['--pair', 'request,response', makeTrace('unanswered')],
            'tab=statistics&plot=request.tag');
        await shows(browser, '.remark', /never answered.*--pair-latest/);
    },

    async 'times and values beyond 2^53 stay exact'() {
        const start = 2n ** 63n;
        await show(
            browser, [makeTrace('wide')], `begin=${start}c&end=${start + 9n}c&plot=wide.count`);
        await hasMarksAt(browser, 'wide', [0.1, 0.2, 0.3]);
        assert.deepEqual(await browser.texts('.plot .scale button'),
            [2n, 4n].map(less => String(2n ** 64n - less)));
        const [cycles, , , fields] = (await tableLines(browser)).at(-1);
        assert.equal(cycles, '9,223,372,036,854,775,811');
        assert.equal(fields,
            `count=${2n ** 64n - 4n}  hash=0x8${'0'.repeat(74)}3  ` +
            `debt=${-(2n ** 150n) - 3n}  mask=0xFFFD`);
        for (const query of [`count==${2n ** 64n - 2n}`, 'mask==-2']) {
            await browser.open('trace.html', `find=${query}`);
            await shows(browser, '#found', /^1 match$/);
        }
    },

    async 'text from a trace stays text'() {
        await show(browser, [makeTrace('markup')], 'row=1');
        const lines = await tableLines(browser);
        assert.deepEqual(lines[0].slice(2), [MARKUP, `text="${MARKUP}"  label=${MARKUP}`]);
        assert.equal(lines[1][3], 'text="a\\u{202e}b\\n"  label=1');
        assert.deepEqual(await browser.texts('.lane .name'), [MARKUP]);
        await browser.click('#tab-statistics');
        assert.ok((await browser.texts('#statistics'))[0].includes(MARKUP));
        await browser.click('#tab-losses');
        assert.ok((await browser.texts('#losses'))[0].includes(MARKUP.replaceAll('/', '')));
        assert.deepEqual(await browser.texts('img'), []);
    },

    async 'several clocks share an axis of time, and a stream with none has its own'() {
        await show(browser, [makeTrace('clocks')], 'begin=900ns&end=1899ns');
        await hasMarksAt(browser, 'tick (stream 0)', [0.3, 0.7]);
        await hasMarksAt(browser, 'tick (stream 1)', [0.1, 0.433, 0.766]);
        await browser.open('trace.html', 'run=1-clockless');
        assert.deepEqual(await browser.texts('.lane .name'), ['note']);
    },

    async 'with no clock, events are numbered'() {
        await show(browser, [makeTrace('clockless')], 'begin=30&end=39');
        await shows(browser, '#totals', /60 events.*no clock/);
        assert.deepEqual((await tableLines(browser)).slice(0, 3).map(cells => cells.slice(0, 2)),
            [['30', 'note'], ['', '3 events lost'], ['31', 'note']]);
    },

    async 'doubtful events are marked'() {
        await show(browser, ['--salvage', makeTrace('spoilt')], 'find="salvaged"');
        await shows(browser, '#notices', /Salvaged.*20 events/);
        await shows(browser, '#found', /^20 matches/);
        await show(browser, [makeTrace('damaged')], 'find="unverified"');
        assert.deepEqual(await browser.texts('.badge'), Array(8).fill('unverified'));
        assert.equal((await marksOn(browser, 'Not verified')).length, 8);
    },

    async 'an empty trace says so'() {
        await show(browser, [makeTrace('empty')], 'tab=statistics');
        await shows(browser, '#notices', /no events/);
        await browser.press('w');
    },

    async 'a file that is cut short says so'() {
        await show(browser, ['bus']);
        const whole = fs.readFileSync('trace.html', 'latin1');
        fs.writeFileSync(
            'trace.html', whole.slice(0, whole.lastIndexOf('<script') + 2001), 'latin1');
        await browser.open('trace.html', 'tab=statistics');
        await shows(browser, '#notices', /cut short/);
        await shows(browser, '#totals', /^1\d\d events/);
    },
}));
