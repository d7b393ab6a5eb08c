/* page.js served|live: the served page, in a browser. */
'use strict';
const assert = require('node:assert/strict');
const {withBrowser} = require('../output/html/browser');
const {ctfprobe, marksOn, runAll, show, tableLines, viewEnds} = require('../output/html/support');
const {MARKUP, makeTrace} = require('../output/html/traces');
const {age, sleep, withCapture, withView} = require('./support');

async function waitFor(browser, condition, ...args) {
    while (!await browser.run(condition, ...args))
        await sleep(50);
    await browser.settle();
}

const untilRead = browser => waitFor(browser, async () => {
    await page.source.refresh(true);
    return page.state.progress === null && !page.source.json.isBusy;
});

/** The page is left before its server goes, which it would otherwise complain of. */
function withPage(browser, args, fragment, work) {
    return withView(args, async address => {
        await browser.open(address, fragment);
        await work();
        await browser.driver.navigate('about:blank');
    });
}

function withFinished(browser, args, fragment, work) {
    age(...args);
    return withPage(browser, args, fragment, () => untilRead(browser).then(work));
}

async function onScreen(browser) {
    const names = await browser.texts('.lane .name, .plot .name'), marks = [];
    for (const name of names.slice(0, 5))
        marks.push(await marksOn(browser, name));
    const texts = await browser.texts('#totals, #loss-total, #found, #details, .track .label');
    return {marks, texts, lines: await tableLines(browser), ends: await viewEnds(browser)};
}

const SERVED = {
    async 'it shows what the offline page shows'(browser) {
        ctfprobe('sim', '-o', 'demo');
        const args = ['--pair', 'fifo_push,dma_write', 'demo'];
        const link = 'begin=21080c&end=22085c&at=21316c&plot=fifo_push.sample';
        await show(browser, args, link);
        const offline = await onScreen(browser);
        assert.ok(offline.marks[0].length > 5);
        await withFinished(browser, args, link, async () =>
            assert.deepEqual(await onScreen(browser), offline));
    },

    'a search, and its message': browser =>
        withFinished(browser, [makeTrace('bus')], '', async () => {
        await browser.press('/');
        await browser.type('op != WRIT');
        assert.match((await browser.texts('#refusal'))[0], /did you mean 'WRITE'/);
        await browser.type('E && tag > 150');
        assert.deepEqual(await browser.texts('#found, #refusal'), ['24 matches', '']);
        await browser.press('Enter');
        assert.equal(await browser.run(() => String(page.selected.tick)), '15200');
    }),

    'a range': browser =>
        withFinished(browser, [makeTrace('bus')], 'from=500c&to=950c', async () => {
        await browser.click('#tab-range');
        assert.match((await browser.texts('#range'))[0], /\b10 events/);
        await browser.click('#range .action');
        await waitFor(browser, () =>
            !document.getElementById('range').innerText.includes('Saving'));
        assert.match((await browser.texts('#range'))[0],
            /Saved 10 events as the trace .*range-500-950/);
        assert.equal(ctfprobe('decode', 'range-500-950'),
            ctfprobe('decode', '--begin', '500c', '--end', '950c', 'bus'));
    }),

    'text stays text': browser =>
        withFinished(browser, [makeTrace('markup')], 'row=1', async () => {
        assert.ok((await browser.texts('#details'))[0].includes(MARKUP));
        assert.equal(await browser.run(() => document.images.length), 0);
    }),
};

const LIVE = {
    'it follows a capture, and can look back': browser =>
        withCapture('live', ['--at', 'start+1000:lose=30', '--at', 'start+2500:reset'], [], stop =>
            withPage(browser, ['live'], 'plot=fifo_push.level', async () => {
                const grows = async () => waitFor(browser, ([key, rows]) =>
                    page.section.key !== key || page.section.rows > rows,
                    await browser.run(() => [page.section.key, page.section.rows]));
                await waitFor(browser, () => page.section.run === 2 && page.section.rows > 50);
                assert.match((await browser.texts('#totals'))[0], /events in this run so far/);
                const losses = ctfprobe('decode', '-f', 'jsonl', '--run', '1', 'live')
                    .match(/^\{"loss"/gm);
                assert.deepEqual(await browser.texts('#loss-total'),
                    [`${losses.length + 1} losses`], 'with the reset');

                await browser.press('w', 'w');
                const following = await viewEnds(browser);
                await grows();
                assert.ok((await viewEnds(browser))[1] > following[1]);

                await browser.press('a');
                const stopped = await viewEnds(browser);
                await grows();
                assert.deepEqual(await viewEnds(browser), stopped);
                await browser.click('#follow');
                assert.ok((await viewEnds(browser))[1] > stopped[1]);

                await stop();
                await waitFor(browser, () => !page.state.isLive);
                const count = ctfprobe('decode', '--run', '2', 'live').split('\n').length - 1;
                assert.match((await browser.texts('#totals'))[0],
                    new RegExp(`^${count.toLocaleString('en')} events in this run \u00b7`));
            })),
};

withBrowser(browser => runAll(browser, process.argv[2] === 'live' ? LIVE : SERVED));
