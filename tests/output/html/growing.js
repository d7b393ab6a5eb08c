/* The page on a source that grows, and that answers only in a later task, as a server does. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {withBrowser} = require('./browser');
const {ctfprobe, endsHatched, hasSelected, runAll, shows, tableLines, viewEnds, writtenOn} =
    require('./support');
const {makeTrace} = require('./traces');

/** Runs in the page, after its script. The source knows as much of the file as `grow` says. */
function openGrowingSource(isLive) {
    const bytes = takeEmbeddedBytes(), make = makeEventClass, classes = [];
    makeEventClass = json => classes[json.index] ??= make(json);
    const whole = new Trace(bytes), source = {onchange() {}, gate: null, failure: ''};
    let inner;
    const report = () => {
        const {listed} = inner.trace, isDone = listed === whole.listed;
        source.state = {
            ...inner.state,
            isFixed: false,
            notices: [],
            isLive: isLive && !isDone,
            progress: isLive || isDone ? null : listed / whole.listed,
            sections: inner.state.sections.map(
                one => ({...one, expectedLast: isLive ? one.last : 19910n})),
        };
        source.onchange();
    };
    source.grow = items => {
        inner = new EmbeddedSource(new Trace(bytes.subarray(0, whole.offset.used()[items])), 'bus');
        inner.onchange = report;
        report();
    };
    for (const call of ['find', 'picture', 'lines', 'lineAt', 'seek', 'losses', 'statistics'])
        source[call] = async (...args) => {
            await (source.gate ?? nextTurn());
            if (source.failure)
                throw new Error(source.failure);
            return inner[call](...args);
        };
    source.save = async ({first, last}) => `Saved ${first} to ${last}.`;
    source.grow(100);
    return source;
}

async function open(browser, isLive, fragment) {
    ctfprobe('decode', '-f', 'html', '-o', 'trace.html', makeTrace('bus'));
    fs.appendFileSync('trace.html',
        `<script>openSource = async () => (${openGrowingSource})(${isLive});</script>`);
    await browser.open('trace.html', fragment);
}

/** Up to that many events and losses. Item 2 n is at cycle 100 n, until the loss at item 200. */
async function grow(browser, items) {
    await browser.run(items => page.source.grow(items), items);
    await browser.settle();
}

async function lastInTable(browser) {
    return (await tableLines(browser)).at(-1)[0];
}

withBrowser(browser => runAll(browser, {
    async 'while a trace is read, there is progress, and the rest is unknown'() {
        await open(browser, false, 'tab=losses');
        await shows(browser, '#reading', /Reading 27%/);
        await shows(browser, '#totals', /^100 events so far/);
        await shows(browser, '#losses', /has not been read yet, and may have losses/);
        assert.ok((await viewEnds(browser))[1] >= 19910n);
        assert.deepEqual(await writtenOn(browser, 'request'), ['not read yet']);
        assert.ok(await endsHatched(browser, 'request', 700));
        await grow(browser, 1000);
        assert.ok(!(await writtenOn(browser, 'request')).includes('not read yet'));
        assert.ok(await browser.run(() => document.getElementById('reading').hidden));
        await shows(browser, '#losses', /^Loss[^]*40 events lost/);
    },

    async 'a link waits for its place, unless the user moves on'() {
        await open(browser, false, 'begin=15000c&end=15999c&at=15500c');
        await shows(browser, '#said', /Waiting/);
        await grow(browser, 1000);
        await hasSelected(browser, 15500);
        await open(browser, false, 'at=15500c');
        await browser.press('ArrowDown');
        await grow(browser, 1000);
        await hasSelected(browser, 0);
    },

    async 'a live view follows the end, stops to look back, and follows again'() {
        await open(browser, true);
        await grow(browser, 140);
        assert.ok((await viewEnds(browser))[0] <= 0n);
        await shows(browser, '#totals', /^140 events so far . 2,000,000 a second lately/);
        await browser.press('w', 'w', 'w');
        await grow(browser, 180);
        const [begin, end] = await viewEnds(browser);
        assert.ok(begin > 7000n && end >= 8910n, `the view is ${begin} to ${end}`);
        assert.equal(await lastInTable(browser), '8,910');

        await browser.press('a', 'a', 'a', 'a', 'a', 'a');
        const stopped = [await viewEnds(browser), await tableLines(browser)];
        await grow(browser, 261);
        assert.deepEqual(await viewEnds(browser), stopped[0]);
        assert.deepEqual((await tableLines(browser))[0].slice(0, 3), stopped[1][0].slice(0, 3));
        await shows(browser, '#loss-total', /^1 loss/);

        await browser.click('#follow');
        await grow(browser, 281);
        assert.equal(await lastInTable(browser), '15,910');
        await browser.press('f', 'l');
        const whole = await viewEnds(browser);
        await grow(browser, 301);
        assert.deepEqual(await viewEnds(browser), whole);
    },

    async 'until an answer comes, what the old picture does not cover is unknown'() {
        await open(browser, true, 'begin=1000c&end=1999c&from=1000c&to=1100c&tab=range');
        await browser.click('#range .action');
        await shows(browser, '#range output', /^Saved 1000 to 1100\.$/);
        await browser.run(async () => {
            page.source.gate = new Promise(resolve => page.source.openGate = resolve);
            panBy(page, 0.5);
            await new Promise(requestAnimationFrame);
        });
        assert.ok(await endsHatched(browser, 'request', 500));
        await browser.run(() => page.source.openGate());
        await browser.settle();
        assert.ok(!await endsHatched(browser, 'request', 500));
    },

    async 'a failure of the source is shown until it answers again'() {
        await browser.run(() => page.source.failure = 'The <i>server</i> has gone.');
        await browser.press('d');
        await shows(browser, '#notices', /^The <i>server<\/i> has gone\.$/);
        await browser.run(() => page.source.failure = '');
        await browser.press('a');
        await shows(browser, '#notices', /^$/);
    },
}));
