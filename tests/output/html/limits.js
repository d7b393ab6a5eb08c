/* limits.js TRACE: the page summarises what is beyond its limits. TRACE has 2,100,000 events. */
'use strict';
const assert = require('node:assert/strict');
const {withBrowser} = require('./browser');
const {ctfprobe, inkOn, marksOn, parseJson, runAll, show, shows, tableLines, writtenOn} =
    require('./support');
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

        await browser.follow(`begin=${BigInt(cycles) + 1n}c`);
        assert.ok((await marksOn(browser, names[0])).length, 'the summary is not drawn');
    },

    async 'a summary has a mark only where an event is known to be'() {
        const [first, last] = await browser.run(() => {
            const {first, last} = page.source.sections[0].lanes[0].blocks[3];
            return [first, last].map(String);
        });
        const name = (await browser.texts('.lane .name'))[0];
        const filters = ['--event', name, '--begin', `${first}c`, '--end', `${last}c`];
        const events = ctfprobe('decode', '-f', 'jsonl', ...filters, large).trim().split('\n');
        await browser.follow(`begin=${first}c&end=${last}c&plot=${name}`);
        const filled = (await inkOn(browser, name)).filter(ink => ink > 8).length;
        assert.ok(filled >= 2 && filled <= 24, `${filled} columns are filled`);
        assert.match((await writtenOn(browser, name)).join(),
            new RegExp(`^${events.length - 2} more, somewhere`));
        assert.deepEqual(await writtenOn(browser, (await browser.texts('.plot .name'))[0]),
            ['not in this page']);

        await browser.follow(`from=${first}c&to=${last}c&tab=range`);
        await shows(browser, '#range .remark', /does not list all.*ctfprobe stats --begin/);
    },

    async 'losses'() {
        await show(browser, [makeTrace('lossy')], 'tab=losses');
        assert.deepEqual(
            await browser.texts('#loss-total'), ['50,010 losses: at least 50,010 events']);
        await browser.open('trace.html', 'at=500000c');
        assert.ok((await tableLines(browser)).some(cells => cells[2] === '10 more losses'));
    },
}));
