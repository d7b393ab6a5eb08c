/* html.js PAGE: the times that html.sh reports for a page. */
'use strict';
const fs = require('node:fs');
const {withBrowser} = require('../output/html/browser');

const FRAMES = 240;

/** Runs in the page. */
async function animate(motion, frames) {
    const {view, table} = page, depth = (view.span / 100) ** (2 / frames);
    const move = {
        zoom: frame => view.zoom(frame < frames / 2 ? 1 / depth : depth),
        pan: frame => frame ? view.pan(2) : view.zoom(0.5),
        scroll: frame => table.scrollTo(table.lastTop * frame / frames, 'wheel'),
    }[motion];
    for (let frame = 0; frame < frames; frame++) {
        move(frame);
        if (motion !== 'scroll')
            page.viewMoved();
        await new Promise(requestAnimationFrame);
    }
    showAll(page);
}

/** The means over `count` repeats within the work. */
async function report(browser, name, count, work) {
    const start = performance.now(), before = await browser.driver.threadTime();
    await work();
    await browser.settle();
    const [busy, passed] = [await browser.driver.threadTime() - before, performance.now() - start]
        .map(time => (time / count).toFixed(1));
    console.log(`${name}: ${busy} ms of the page's thread, in ${passed} ms`);
}

withBrowser(async browser => {
    const file = process.argv[2];
    const frames = (name, motion) =>
        report(browser, `a frame of ${name}`, FRAMES, () => browser.run(animate, motion, FRAMES));
    await browser.open(file);
    const loaded = await browser.driver.threadTime();
    const events = await browser.run(() => page.source.trace.listed);
    console.log(`${events} events in ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
    console.log(`load, to the first frame: ${loaded.toFixed(1)} ms of the page's thread`);
    await frames('a zoom', 'zoom');
    await frames('a pan', 'pan');
    await frames('scrolling the table', 'scroll');

    await report(browser, 'open a lane\'s plots', 1,
        () => browser.run(() => document.querySelector('.lane button:enabled').click()));
    const fields = await browser.texts('.plot .name');
    await frames(`a zoom with ${fields.length} plots`, 'zoom');
    for (const query of [`${fields[0]}>5`, '"1234"'])
        await report(browser, `find ${query}`, 1,
            () => browser.run(query => page.finder.start(query), query));
});
