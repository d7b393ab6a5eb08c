/* The ways to get about in the page. The table and the timeline stay together in all of them. */
'use strict';
const assert = require('node:assert/strict');
const {withBrowser} = require('./browser');
const {hasSelected, placeOf, runAll, show, shows, tableLines, viewEnds} = require('./support');
const {makeTrace} = require('./traces');

async function cyclesInTable(browser) {
    return (await tableLines(browser)).map(([cycle]) => BigInt(cycle.replaceAll(',', '')));
}

function focused(browser) {
    return browser.run(() => document.activeElement.id);
}

function isInSight(browser, selector, text) {
    return browser.run((selector, text) => {
        const {top, bottom} = [...document.querySelectorAll(selector)]
            .find(one => one.textContent.includes(text)).getBoundingClientRect();
        const lanes = document.getElementById('lanes').getBoundingClientRect();
        return top >= lanes.top - 1 && bottom <= lanes.bottom + 1;
    }, selector, text);
}

withBrowser(browser => runAll(browser, {
    async 'the table follows a zoom or a pan, and Down starts in the view'() {
        await show(browser, [makeTrace('bus')], 'row=1');
        await browser.mouse(
            'mouseWheel', ...await placeOf(browser, 'request', 15000), {deltaY: -600});
        for (const key of ['d', 'a', 'w']) {
            await browser.press(key);
            const [begin] = await viewEnds(browser), [top] = await cyclesInTable(browser);
            assert.ok(begin > 12000 && top >= begin && top < begin + 100n,
                `${top} is not first from ${begin}`);
        }
        const ends = await viewEnds(browser), [top] = await cyclesInTable(browser);
        await browser.press('ArrowDown');
        await hasSelected(browser, top);
        assert.deepEqual(await viewEnds(browser), ends);
    },

    async 'the timeline follows the table'() {
        await browser.follow('begin=1000c&end=1500c');
        const {x, y} = await browser.box('#table');
        await browser.mouse('mouseWheel', x + 100, y + 100, {deltaY: 300});
        await browser.mouse('mouseWheel', x + 100, y + 100, {deltaY: 300});
        const [begin, end] = await viewEnds(browser);
        assert.ok(begin > 1200 &&
            (await cyclesInTable(browser)).some(cycle => cycle >= begin && cycle <= end));
    },

    async 'a link opens at its selection'() {
        await browser.open('trace.html', 'begin=17000c&end=17999c&row=312&find=op==WRITE');
        await hasSelected(browser, 17500);
        await browser.open('trace.html', 'begin=100c&end=500c&at=7000c');
        await hasSelected(browser, 7000);
        await show(browser, [makeTrace('idle')], 'at=5000c');
        await hasSelected(browser, 10000000);
        await shows(browser, '#said', /next event is 9,995,000 cycles/);
    },

    async 'N and P cross an idle gap, and the arrows keep to a lane'() {
        await browser.open('trace.html', 'begin=0c&end=1999c');
        await browser.press('n');
        await hasSelected(browser, 10000000);
        await browser.press('ArrowRight');
        await hasSelected(browser, 10000100);
        await browser.press('n');
        await shows(browser, '#said', /No later event/);
        await browser.click('#earlier');
        await hasSelected(browser, 910);
    },

    async 'Go to takes a cycle or a time'() {
        for (const [text, cycle] of [['10,000,300', 10000300], ['4.1 us', 410], ['500c', 500]]) {
            await browser.press('g');
            await browser.type(text);
            await browser.press('Enter');
            await hasSelected(browser, cycle);
        }
        await browser.press('g');
        await browser.type('1.5');
        await browser.press('Enter');
        await shows(browser, '#said', /takes a cycle, or a time/);
    },

    async 'Enter in Find goes round at both ends, and Escape leaves it'() {
        await show(browser, ['bus']);
        await browser.press('/');
        await browser.type('request.tag >= 198');
        for (const [key, cycle] of [
                 ['Enter', 19800], ['Enter', 19900], ['Enter', 19800], ['Shift+Enter', 19900]]) {
            await browser.press(key);
            await hasSelected(browser, cycle);
        }
        await shows(browser, '#said', /round to the last/);
        await browser.press('Escape');
        assert.equal(await focused(browser), 'table');
        await shows(browser, '#found', /^2 matches$/);
    },

    async 'a mistake in Find is refused, and hides nothing'() {
        await browser.open('trace.html', 'find=op!=WRIT');
        await shows(browser, '#refusal',
            /no such label\nop!=WRIT\n {4}\^\nhint: did you mean 'WRITE'\?/);
        await shows(browser, '#found', /^$/);
        assert.deepEqual((await cyclesInTable(browser)).slice(0, 2), [0n, 10n]);
    },

    async 'the keyboard alone reaches both ends, and measures'() {
        await browser.open('trace.html');
        while (await focused(browser) !== 'table')
            await browser.press('Tab');
        const ring = await browser.run(() =>
            getComputedStyle(document.getElementById('table-window'), '::after').borderTopWidth);
        assert.equal(ring, '2px');
        await browser.press('End');
        await hasSelected(browser, 19910);
        await browser.press('Home');
        await hasSelected(browser, 0);
        const lines = (await tableLines(browser)).length - 1;
        await browser.press('PageDown');
        await hasSelected(browser, 100 * (lines >> 1) + 10 * (lines & 1));
        await browser.press('Home', 'ArrowDown', 'm', 'ArrowRight', 'ArrowRight', 'ArrowUp');
        await shows(browser, '#details', /\+190 cycles \(1\.9 \u00b5s\) from the mark/);
        await shows(browser, '#tab-range', /^Range: 190 cycles$/);
        await browser.press('Escape');
        await hasSelected(browser, 200);
        assert.equal(await browser.run(() => page.range), null);
    },

    async 'the worst pair leads to its start and to its end'() {
        await show(browser, ['--pair', 'request,response,tag', 'bus'], 'tab=statistics');
        await browser.click('.latency .link', '7,790');
        await hasSelected(browser, 7790);
        await browser.click('.latency .link', '7,700');
        await hasSelected(browser, 7700);
    },

    async 'a peak is reached by a click on it, on the scale, or in the statistics'() {
        await show(browser, [makeTrace('peak')], 'plot=sample');
        const [x, y] = await placeOf(browser, 'level', 12345, 0.2);
        await browser.clickAt(x + 2, y);
        await hasSelected(browser, 12345);
        await browser.click('.scale button', '-50');
        await hasSelected(browser, 777);
        await browser.click('#tab-statistics');
        await browser.click('.report .link', '99');
        await hasSelected(browser, 12345);
        await show(browser, [makeTrace('runs')], 'tab=statistics');
        await browser.click('.report .link', '0xAB46');
        await hasSelected(browser, 7000);
    },

    async 'a lane that is asked for comes into sight'() {
        await show(browser, [makeTrace('lanes')], 'plot=memory_controller_channel_30_done');
        assert.ok(await isInSight(browser, '.plot', ''));
        await browser.open('trace.html', 'at=350c');
        assert.ok(await isInSight(browser, '.lane', '_35_'));
        await browser.press('Home');
        assert.ok(await isInSight(browser, '.lane', '_0_'));
        await browser.click('button.label', '_39_');
        assert.ok(await isInSight(browser, '.plot', ''));
    },
}));
