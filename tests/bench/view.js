/* view.js TRACE: the times that html.sh reports for ctfprobe view. */
'use strict';
const fs = require('node:fs');
const {withBrowser} = require('../output/html/browser');
const {age, withView} = require('../view/support');

const ZOOM_FACTOR = 2;
const MILLISECONDS_PER_JIFFY = 10;

/** Runs in the page. It zooms in on a row that is well into the trace, or pans. */
async function move(factor) {
    const {view, section: {key, rows}} = page;
    const [{tick}] = await page.source.lines(key, false, Math.floor(rows * 0.71), 1);
    const start = performance.now();
    if (factor)
        view.centre(tick, view.span / factor);
    else
        view.pan(100);
    page.viewMoved();
    do
        await new Promise(requestAnimationFrame);
    while (!page.isSettled);
    return performance.now() - start;
}

/** Runs in the page. */
async function untilRead() {
    await page.source.refresh(true);
    while (page.state.progress !== null || page.source.json.isBusy || !page.isSettled)
        await new Promise(resolve => setTimeout(resolve, 10));
}

/** Each time comes with the server's CPU time. That of a move has the page's thread in it too. */
class Meter {
    constructor(browser, pid) {
        this.browser = browser;
        this.pid = pid;
    }

    get used() {
        const fields = fs.readFileSync(`/proc/${this.pid}/stat`, 'utf8').split(' ');
        return (Number(fields[13]) + Number(fields[14])) * MILLISECONDS_PER_JIFFY;
    }

    async usedByBoth() {
        return this.used + await this.browser.driver.threadTime();
    }

    get mebibytes() {
        const status = fs.readFileSync(`/proc/${this.pid}/status`, 'utf8');
        return Math.round(/VmHWM:\s*(\d+)/.exec(status)[1] / 1024);
    }

    report(name, start, used = 0) {
        const milliseconds = Math.round(performance.now() - start);
        console.log(`${name}: ${milliseconds} ms; CPU ${this.used - used} ms`);
    }

    async reportPass(name, work, ...args) {
        const start = performance.now(), {used} = this;
        await this.browser.run(work, ...args);
        await this.browser.settle();
        await this.browser.run(untilRead);
        this.report(name, start, used);
    }

    /** From the whole trace down to 100 ticks. */
    async reportMoves(name) {
        const times = [], costs = [];
        while (await this.browser.run(() => page.view.span > 100)) {
            const used = await this.usedByBoth();
            times.push(await this.browser.run(move, times.length % 2 ? 0 : ZOOM_FACTOR));
            costs.push(await this.usedByBoth() - used);
        }
        await this.browser.press('f');
        const spread = all => [all.sort((a, b) => a - b)[all.length >> 1], all.at(-1)]
            .map(Math.round).join(' / ');
        console.log(`${name}: ${spread(times)} ms; CPU ${spread(costs)} ms (median / worst)`);
    }
}

withBrowser(browser => {
    age(process.argv[2]);
    const start = performance.now();
    return withView([process.argv[2]], async (address, {pid}) => {
        const meter = new Meter(browser, pid);
        meter.report('view, to its address', start);
        await browser.driver.navigate(address);
        await browser.run(async () => {
            while (!window.page?.timeline.overview.track.answer?.tracks[0].counts.some(Boolean))
                await new Promise(requestAnimationFrame);
        });
        meter.report('to the first picture', start);
        await browser.run(untilRead);
        const events = await browser.run(() => page.section.rows);
        meter.report(`to the last of ${events} events`, start);
        await meter.reportMoves('pan or zoom');

        await meter.reportPass('open a lane\'s plots',
            () => document.querySelector('.lane button:enabled').click());
        const fields = await browser.texts('.plot .name'), where = `${fields[0]}>5`;
        await meter.reportPass(`find ${where}`, where => page.finder.start(where), where);
        await meter.reportMoves(`pan or zoom with ${fields.length} plots and the matches`);
        console.log(`the server's memory, at most: ${meter.mebibytes} MiB`);
        await browser.driver.navigate('about:blank');
    });
});
