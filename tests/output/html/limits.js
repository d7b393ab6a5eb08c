/* limits.js TRACE: the page summarises what is beyond its limits. TRACE has 2,100,000 events. */
'use strict';
const assert = require('node:assert/strict');
const {withBrowser} = require('./browser');
const {ctfprobe, marksOn, parseJson, runAll, show, tableLines} = require('./support');
const {makeTrace} = require('./traces');

const large = process.argv[2];

withBrowser(browser => runAll(browser, {
    async 'events'() {
        await show(browser, [large]);
        assert.match((await browser.texts('#notices'))[0],
            /first 2,000,000 events .* other 100,000 are summarised/);

        const {classes} = parseJson(ctfprobe('stats', '-f', 'json', large));
        const names = await browser.texts('.lane .name');
        const counts = await browser.texts('.lane .count');
        assert.deepEqual(names.map((name, i) => [name, counts[i].replaceAll(',', '')]),
            Object.entries(classes).map(([name, {count}]) => [name, count]));

        await browser.run(() => document.getElementById('table').scrollTop = 1e9);
        await browser.settle();
        await browser.settle();
        const cycles = (await tableLines(browser)).at(-1)[0].replaceAll(',', '');
        assert.equal(cycles, await browser.run(() => String(page.source.trace.cycles(1999999))));

        await browser.run(cycles => location.hash = `begin=${BigInt(cycles) + 1n}c`, cycles);
        await browser.settle();
        await browser.settle();
        assert.ok((await marksOn(browser, names[0])).length, 'the summary is not drawn');
    },

    async 'losses'() {
        await show(browser, [makeTrace('lossy')], 'tab=losses');
        assert.deepEqual(
            await browser.texts('#loss-total'), ['50,010 losses: at least 50,010 events']);
        await browser.open('trace.html', 'at=500000c');
        assert.ok((await tableLines(browser)).some(cells => cells[2] === '10 more losses'));
    },
}));
