/* view.js TRACE: the times that html.sh reports for ctfprobe view. */
'use strict';
const fs = require('node:fs');
const {withBrowser} = require('../output/html/browser');
const {age, withView} = require('../view/support');

const ZOOM_FACTOR = 1.6;

/** Runs in the page. Zooms in on an event down to 100 ticks, and pans at each step. */
async function timeMoves(factor) {
    const times = [], {key, rows} = page.section;
    const [{tick}] = await page.source.lines(key, false, Math.floor(rows * 0.71), 1);
    const time = async move => {
        const start = performance.now();
        move();
        page.viewMoved();
        do
            await new Promise(requestAnimationFrame);
        while (!page.isSettled);
        times.push(performance.now() - start);
    };
    while (page.view.span > 100) {
        await time(() => page.view.centre(tick, page.view.span / factor));
        await time(() => page.view.pan(100));
    }
    await time(() => page.view.showAll());
    return times.sort((a, b) => a - b);
}

async function reportMoves(browser, name) {
    const times = await browser.run(timeMoves, ZOOM_FACTOR);
    console.log(
        `${name}: ${times[times.length >> 1].toFixed()} ms, and ${times.at(-1).toFixed()} ms ` +
        `at worst (median of ${times.length})`);
}

function untilRead(browser) {
    return browser.run(async () => {
        await page.source.refresh(true);
        while (page.state.progress !== null || page.source.json.isBusy || !page.isSettled)
            await new Promise(resolve => setTimeout(resolve, 10));
    });
}

function reportSince(start, name) {
    console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
}

async function reportTime(browser, name, work, ...args) {
    const start = performance.now();
    await browser.run(work, ...args);
    await browser.settle();
    await untilRead(browser);
    reportSince(start, name);
}

withBrowser(browser => {
    age(process.argv[2]);
    const start = performance.now();
    return withView([process.argv[2]], async (address, server) => {
        await browser.driver.navigate(address);
        await browser.run(async () => {
            while (!window.page?.timeline.overview.track.answer?.tracks[0].counts.some(Boolean))
                await new Promise(requestAnimationFrame);
        });
        reportSince(start, 'view, to the first picture');
        await untilRead(browser);
        reportSince(start, `to the last of ${await browser.run(() => page.section.rows)} events`);
        await reportMoves(browser, 'pan or zoom');

        await reportTime(browser, 'open a lane\'s plots',
            () => document.querySelector('.lane button:enabled').click());
        const fields = await browser.texts('.plot .name');
        await reportMoves(browser, `pan or zoom with ${fields.length} plots`);
        await reportTime(browser, `find ${fields[0]}>5`, query =>
            page.finder.start(query), `${fields[0]}>5`);
        await reportMoves(browser, 'pan or zoom with those and the matches');

        const [, kibibytes] =
            /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${server.pid}/status`, 'utf8'));
        console.log(`the server's memory, at most: ${Math.round(kibibytes / 1024)} MiB`);
        await browser.driver.navigate('about:blank');
    });
});
