/* Starts `ctfprobe view`, and runs the page's two sources of data without a browser. */
'use strict';
const assert = require('node:assert/strict');
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const {setTimeout: sleep} = require('node:timers/promises');
const {ctfprobe} = require('../output/html/support');

const HOST = path.join(__dirname, '../../host');
const SCRIPT = ['output/html/page', 'output/html/page/offline', 'view/served']
    .flatMap(folder => fs.readdirSync(path.join(HOST, folder)).map(name => path.join(folder, name)))
    .filter(file => file.endsWith('.js') && !file.endsWith('main.js'))
    .map(file => fs.readFileSync(path.join(HOST, file), 'utf8')).join('\n');

/** Makes files look finished, which they otherwise do only after a while. */
function age(...places) {
    for (const place of places.filter(place => fs.existsSync(place))) {
        if (fs.statSync(place).isDirectory())
            age(...fs.readdirSync(place).map(name => path.join(place, name)));
        else
            fs.utimesSync(place, 1e9, 1e9);
    }
}

/** Gives `work` the address and the process. The server must then end well. */
async function withView(args, work, options = {}) {
    const server = spawn('ctfprobe', ['view', '--no-open', ...args],
        {stdio: ['ignore', 'pipe', 'inherit'], ...options});
    const exited = once(server, 'exit');
    try {
        const [line] = await Promise.race([once(server.stdout, 'data'), exited]);
        assert.match(String(line), /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/\n$/);
        await work(String(line).trim(), server);
    } finally {
        server.kill();
        await exited;
    }
    assert.equal(server.exitCode, 0);
}

/** Captures from the virtual board. `work` starts at the first packet, and gets what stops it. */
async function withCapture(folder, board, options, work) {
    const capture = spawn('ctfprobe',
        ['sim', '--board', 'sync-fifo', ...board, '--', 'ctfprobe', 'capture', '-o', folder,
            ...options],
        {stdio: 'ignore'});
    const exited = once(capture, 'exit');
    const stop = () => capture.kill('SIGINT') && exited;
    try {
        while (!fs.existsSync(folder) ||
            !fs.readdirSync(folder).some(name => name.startsWith('stream')))
            assert.equal(await sleep(20, capture.exitCode), null, 'the capture has ended');
        await work(stop);
    } finally {
        await stop();
    }
}

/** The served source asks only when it is told to refresh. */
function loadScript(address, blocks = []) {
    const ask = (name, options) => fetch(address + name, options);
    const document =
        {querySelectorAll: () => blocks.map(textContent => ({textContent, remove() {}}))};
    return new Function('fetch', 'document', 'location', `'use strict'; let openSource; ${SCRIPT}
        ServedSource.prototype.keepUp = () => {};
        return {openSource, openEmbeddedSource, plottableLeaves};`)(ask, document, {pathname: ''});
}

/** Refreshes until a condition holds. The test's own limit of time ends one that never does. */
async function until(source, condition) {
    for (await source.refresh(true); !await condition(source.state); await source.refresh(true))
        await sleep(20);
}

function untilRead(source) {
    return until(source, ({progress, findProgress, isLive}) =>
        progress === null && findProgress === null && !isLive && !source.json.isBusy);
}

async function openServed(address) {
    const {openSource, plottableLeaves} = loadScript(address);
    return Object.assign(await openSource(), {plottableLeaves});
}

function openOffline(args) {
    const blocks = ctfprobe('decode', '-f', 'html', ...args)
        .split('<script type="application/x-ctfprobe">').slice(1).map(block => block.split('<')[0]);
    return loadScript('', blocks).openEmbeddedSource();
}

/** Gives `work` the source, once it has read inputs that are finished. */
function withSource(args, work, options) {
    age(...args);
    return withView(args, async address => {
        const source = await openServed(address);
        await untilRead(source);
        await work(source);
    }, options);
}

/** Seeded. Each call gives a whole number below its argument. */
function randomNumbers(seed) {
    return limit => {
        seed = seed * 48271 % 0x7fffffff;
        return Math.floor(seed / 0x7fffffff * limit);
    };
}

/** Runs those that the arguments name, or else all. */
async function runTests(tests) {
    for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(tests)) {
        console.log(name);
        await tests[name]();
    }
}

module.exports = {
    age, openOffline, openServed, randomNumbers, runTests, sleep, until, untilRead, withCapture,
    withSource, withView,
};
