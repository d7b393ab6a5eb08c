/* What the page's tests share. */
'use strict';
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');

const DAMAGED = 3;

/** Returns what it printed. */
function ctfprobe(...args) {
    const {status, stdout, stderr} = spawnSync(
        'ctfprobe', args, {encoding: 'utf8', maxBuffer: 1 << 30});
    assert.ok(
        status === 0 || status === DAMAGED, `ctfprobe ${args.join(' ')}: ${status}: ${stderr}`);
    return stdout;
}

async function show(browser, args, fragment = '') {
    ctfprobe('decode', '-f', 'html', '-o', 'trace.html', ...args);
    await browser.open('trace.html', fragment);
}

/** Numbers become strings, so that none is rounded. */
function parseJson(text) {
    return JSON.parse(text.replace(
        /("(?:\\.|[^"\\])*")|[-\d][-+.\de]*/g, (number, string) => string ?? `"${number}"`));
}

/** The table's lines, each as its cells. */
function tableLines(browser) {
    return browser.run(() => [...document.querySelectorAll('#table tbody tr')]
        .map(line => [...line.cells].map(cell => cell.textContent.trim())));
}

/** The first and the last tick in view. */
async function viewEnds(browser) {
    return (await browser.run(() => [page.view.begin, page.view.end].map(String))).map(BigInt);
}

/** Calls a function in the page, with the canvas of the track that has this name. */
function onCanvas(browser, name, work, ...args) {
    const find = name => [...document.querySelectorAll('.track')]
        .find(track => track.querySelector('.name').textContent === name).querySelector('canvas');
    return browser.run(`(name, ...args) => (${work})((${find})(name), ...args)`, name, ...args);
}

/** Where each run of strong colour starts along the foot of a track, as a share of its width. */
function marksOn(browser, name) {
    return onCanvas(browser, name, canvas => {
        const {data} = canvas.getContext('2d').getImageData(0, canvas.height - 8, canvas.width, 1);
        const isMark = x => {
            const [red, green, blue, alpha] = data.subarray(4 * x, 4 * x + 4);
            return x >= 0 && alpha > 128 && Math.min(red, green, blue) < 160;
        };
        return [...Array(canvas.width).keys()]
            .filter(x => isMark(x) && !isMark(x - 1))
            .map(x => x / canvas.width);
    });
}

/** What is written on a track, from left to right. */
function writtenOn(browser, name) {
    return onCanvas(browser, name, canvas => {
        const pen = canvas.getContext('2d'), written = [];
        pen.fillText = (text, x) => written.push({text, x});
        page.paint();
        delete pen.fillText;
        return written.sort((a, b) => a.x - b.x).map(({text}) => text);
    });
}

/** For each column of a track's pixels, how many are more than tinted, less text and grid. */
function inkOn(browser, name, leastAlpha = 56) {
    return onCanvas(browser, name, (canvas, leastAlpha) => {
        const pen = canvas.getContext('2d'), {width, height} = canvas, {rulerOf} = window;
        window.rulerOf = () => ({title: '', marks: []});
        pen.fillText = () => {};
        page.paint();
        window.rulerOf = rulerOf;
        delete pen.fillText;
        const {data} = pen.getImageData(0, 0, width, height), ink = Array(width).fill(0);
        for (let i = 0; i < width * height; i++)
            ink[i % width] += data[4 * i + 3] >= leastAlpha;
        return ink;
    }, leastAlpha);
}

/** Whether the last so many pixels of a track are hatched. */
async function endsHatched(browser, name, pixels) {
    return (await inkOn(browser, name, 24)).slice(-pixels).every(Boolean);
}

/** Where on the screen a tick lies in a track, at a share of the track's height. */
function placeOf(browser, name, tick, down = 0.5) {
    return onCanvas(browser, name, (canvas, tick, down) => {
        const {x, y, height} = canvas.getBoundingClientRect();
        return [x + page.view.xOfTick(BigInt(tick)), y + down * height];
    }, tick, down);
}

async function shows(browser, selector, pattern) {
    assert.match((await browser.texts(selector)).join('\n'), pattern);
}

/** The selection is at that cycle, in view, and on a line of the table that is in sight. */
async function hasSelected(browser, cycle) {
    const [begin, end] = await viewEnds(browser);
    assert.equal(await browser.run(() => String(page.selected?.tick)), String(cycle));
    assert.ok(begin <= cycle && cycle <= end, `the view is ${begin} to ${end}, without ${cycle}`);
    assert.ok(await browser.run(() => page.panel.tab !== 'events' ||
        document.querySelector('tr.selected')?.getBoundingClientRect().bottom <= innerHeight + 1),
        'the table does not show the selection');
}

async function runAll(browser, tests) {
    for (const [name, test] of Object.entries(tests)) {
        console.log(name);
        await test(browser);
    }
}

module.exports = {
    ctfprobe, endsHatched, hasSelected, inkOn, marksOn, parseJson, placeOf, runAll, show, shows,
    tableLines, viewEnds, writtenOn,
};
