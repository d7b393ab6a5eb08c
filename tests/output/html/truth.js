/* The page shows what the trace says, and no more. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {withBrowser} = require('./browser');
const {endsHatched, hasSelected, inkOn, placeOf, runAll, show, shows, tableLines, writtenOn} =
    require('./support');
const {makeTrace} = require('./traces');

/** The ink in a track's columns between two ticks, less a margin for the marks there. */
async function inkBetween(browser, name, ...ticks) {
    const [from, to] =
        await browser.run(ticks => ticks.map(tick => page.view.xOfTick(BigInt(tick))), ticks);
    return (await inkOn(browser, name)).slice(Math.ceil(from) + 8, Math.floor(to) - 8);
}

/** Runs in the page. */
function clippedTexts() {
    return [...document.querySelectorAll('.lane .name, #table td:nth-child(2), nav, header')]
        .filter(one => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight + 2)
        .map(one => one.textContent);
}

/** Runs in the page. */
function brokenWords() {
    return [...document.querySelectorAll('#details dt, #details dd')].flatMap(one => {
        const word = document.createRange();
        word.selectNodeContents(document.createTreeWalker(one, NodeFilter.SHOW_TEXT).nextNode());
        return word.getClientRects().length > 1 ? [String(word)] : [];
    });
}

withBrowser(browser => runAll(browser, {
    async 'the measuring label is that of the event that the tooltip names'() {
        await show(browser, [makeTrace('bus')], 'begin=0c&end=8999c&at=7000c');
        const [x, y] = await placeOf(browser, 'response', 7790);
        for (const aside of [-3, 0, 1]) {
            await browser.mouse('mouseMoved', x + aside, y);
            await shows(browser, '#tooltip', /\+790 cycles[^]*7,790/);
            assert.ok((await writtenOn(browser, 'Cycle')).includes('7,790  +790'));
        }
        await browser.mouse('mouseMoved', ...await placeOf(browser, 'response', 7710));
        assert.match((await writtenOn(browser, 'Cycle')).join(), /\u22487,7\d\d {2}\u2248\+7\d\d/);
    },

    async 'a line of a plot runs through no part of a loss'() {
        await browser.follow('begin=9500c&end=12499c&plot=request.tag');
        assert.ok((await inkBetween(browser, 'tag', 9500, 9900)).every(Boolean));
        assert.ok(!(await inkBetween(browser, 'tag', 9910, 12000)).some(Boolean));
        assert.ok(!(await inkBetween(browser, 'tag', 12010, 12100)).some(Boolean));
        for (const view of ['begin=10000c&end=11000c', 'begin=12020c&end=12099c']) {
            await browser.follow(`${view}&plot=request.tag`);
            assert.ok(!(await inkOn(browser, 'tag')).some(Boolean));
        }
        /* Another producer's loss covers a whole packet, and the events that did arrive in it. */
        await show(browser, [makeTrace('unanswered')], 'plot=request.tag');
        assert.ok(!(await inkBetween(browser, 'tag', 3100, 3200)).some(Boolean));
    },

    async 'a page that is cut short says nothing of what it lacks'() {
        await show(browser, ['--pair', 'request,response,tag', 'bus']);
        const whole = fs.readFileSync('trace.html', 'latin1');
        fs.writeFileSync(
            'trace.html', whole.slice(0, whole.lastIndexOf('<script') + 2401), 'latin1');
        await browser.open('trace.html', 'tab=losses&find=tag==199');
        await shows(
            browser, '#losses', /^The rest of the trace is missing, and may have losses\.$/);
        await shows(browser, '#totals', /events before the cut/);
        await shows(browser, '#found', /^0 matches before the cut/);
        assert.ok(await endsHatched(browser, 'request', 60));
        assert.deepEqual(
            await writtenOn(browser, 'request \u2192 response, by tag'), ['not in this page']);
    },

    async 'a pair is a bar from its start to its end, under those that are still open'() {
        const name = 'request \u2192 response';
        await show(browser, ['--pair', 'request,response', 'bus'], 'begin=7550c&end=7949c');
        assert.deepEqual(await writtenOn(browser, name), ['10', '90', '10', '10']);
        assert.ok((await inkBetween(browser, name, 7700, 7790)).every(Boolean));
        assert.ok(!(await inkBetween(browser, name, 7610, 7700)).some(Boolean));
        await browser.follow('begin=7720c&end=7760c');
        assert.ok((await inkOn(browser, name)).every(Boolean));

        await show(
            browser, ['--pair', 'request,response', makeTrace('pipeline')], 'begin=0c&end=99c');
        await browser.mouse('mouseMoved', ...await placeOf(browser, name, 35, 0.6));
        await shows(browser, '#tooltip', /34 cycles[^]*cycle 20\b[^]*cycle 54\b/);
        await browser.clickAt(...await placeOf(browser, name, 35, 0.6));
        await hasSelected(browser, 20);
        await shows(browser, '#tab-range', /^Range: 34 cycles$/);

        await show(browser, ['--pair', 'request,response', 'unanswered']);
        await shows(browser, '#notices', /some pairs are in doubt/);
    },

    async 'a state is a span with its label, up to a loss'() {
        await show(browser, [makeTrace('states')]);
        assert.deepEqual(await writtenOn(browser, 'fsm_change'),
            ['IDLE', 'FETCH', 'EXECUTE', 'IDLE', 'EXECUTE']);
        assert.ok((await inkBetween(browser, 'fsm_change', 0, 500)).every(Boolean));
        assert.ok(!(await inkBetween(browser, 'fsm_change', 500, 800)).some(Boolean));
        for (const [view, labels] of [
                 ['begin=120c&end=200c', ['FETCH']], ['begin=720c&end=780c', []]]) {
            await browser.follow(view);
            assert.deepEqual(await writtenOn(browser, 'fsm_change'), labels);
        }
        await show(browser, ['--where', '$cycles != 250', 'states']);
        assert.deepEqual(await writtenOn(browser, 'fsm_change'), ['IDLE', 'IDLE', 'EXECUTE']);
    },

    async 'a $display shows its text'() {
        const texts =
            [0, 1, 2].map(i => `<b>read</b> 1${i} words at 0000${(0xbeef + i).toString(16)}`);
        await show(browser, [makeTrace('displays')], 'row=2');
        assert.deepEqual((await tableLines(browser)).map(cells => cells.at(-1)), texts);
        assert.deepEqual(await writtenOn(browser, 'top_7'), texts.slice(0, 2));
        assert.deepEqual(await browser.texts('#details .printed'), [texts[1]]);
        await browser.follow('find="11 Words"');
        await shows(browser, '#found', /^1 match$/);
        assert.deepEqual(await browser.texts('b'), []);
    },

    async 'in a small window, names can be told apart and no value is broken'() {
        await browser.resize(900, 600);
        await show(browser, [makeTrace('lanes')], 'row=1');
        assert.deepEqual(await browser.run(clippedTexts), []);
        assert.deepEqual(await browser.run(brokenWords), []);
        const lefts = await browser.run(
            () => [...document.querySelectorAll('canvas')].map(c => c.getBoundingClientRect().x));
        assert.equal(new Set(lefts).size, 1, 'the lanes do not line up');
    },
}));
