/* html.js PAGE: the times that html.sh reports for a page. */
'use strict';
const fs = require('node:fs');
const {withBrowser} = require('../output/html/browser');

const FRAMES = 240;
const LOADS = 5;

function percentile(values, share) {
    return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))].toFixed(1);
}

/** Runs in the page. Gives each frame's time in the script, and the time since the one before. */
async function animate(motion, frames) {
    const {view, table} = page, depth = (view.span / 100) ** (2 / frames);
    const move = {
        zoom: frame => view.zoom(frame < frames / 2 ? 1 / depth : depth),
        pan: frame => frame ? view.pan(2) : view.zoom(0.5),
        scroll: frame => table.scrollTo(table.lastTop * frame / frames, 'wheel'),
    }[motion];
    const script = [], between = [];
    let last = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) {
        const start = performance.now();
        move(frame);
        if (motion !== 'scroll')
            page.viewMoved();
        /* The page's own data answers within this task. */
        while (page.isUpdating || page.questions)
            await null;
        cancelAnimationFrame(page.frameRequest);
        page.paint();
        script.push(performance.now() - start);
        const now = await new Promise(requestAnimationFrame);
        between.push(now - last);
        last = now;
    }
    view.showAll();
    return {script, between};
}

async function reportFrames(browser, name, motion) {
    const {script, between} = await browser.run(animate, motion, FRAMES);
    const spread = times => `${percentile(times, 0.5)} / ${percentile(times, 0.95)} ms`;
    console.log(`${name}: script ${spread(script)}, frame ${spread(between)} (median / 95%)`);
}

async function reportTime(browser, name, work, ...args) {
    const start = performance.now();
    await browser.run(work, ...args);
    await browser.settle();
    console.log(`${name}: ${Math.round(performance.now() - start)} ms`);
}

withBrowser(async browser => {
    const file = process.argv[2], loads = [];
    for (let i = 0; i < LOADS; i++) {
        await browser.open(file);
        loads.push(await browser.run(() => performance.now()));
    }
    const events = await browser.run(() => page.source.trace.listed);
    console.log(`${events} events in ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
    console.log(`load, to the first frame: ${percentile(loads, 0.5)} ms (median of ${LOADS})`);
    await reportFrames(browser, 'zoom', 'zoom');
    await reportFrames(browser, 'pan', 'pan');
    await reportFrames(browser, 'scroll the table', 'scroll');

    await reportTime(browser, 'open a lane\'s plots',
        () => document.querySelector('.lane button:enabled').click());
    const fields = await browser.texts('.plot .name');
    await reportFrames(browser, `zoom with ${fields.length} plots`, 'zoom');
    for (const query of [`${fields[0]}>5`, '"1234"'])
        await reportTime(browser, `find ${query}`, query => page.finder.start(query), query);
});
