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

/** Where each run of strong colour starts along the foot of a track, as a share of its width. */
function marksOn(browser, name) {
    return browser.run(name => {
        const canvas = [...document.querySelectorAll('.track')]
                           .find(track => track.querySelector('.name').textContent === name)
                           .querySelector('canvas');
        const {data} = canvas.getContext('2d').getImageData(0, canvas.height - 8, canvas.width, 1);
        const isMark = x => {
            const [red, green, blue, alpha] = data.subarray(4 * x, 4 * x + 4);
            return x >= 0 && alpha > 128 && Math.min(red, green, blue) < 160;
        };
        return [...Array(canvas.width).keys()]
            .filter(x => isMark(x) && !isMark(x - 1))
            .map(x => x / canvas.width);
    }, name);
}

async function runAll(browser, tests) {
    for (const [name, test] of Object.entries(tests)) {
        console.log(name);
        await test(browser);
    }
}

module.exports = {ctfprobe, marksOn, parseJson, runAll, show, tableLines, viewEnds};
