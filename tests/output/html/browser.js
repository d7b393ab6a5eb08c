/* Drives headless Chromium through its DevTools pipe. The browser is offline throughout. */
'use strict';
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');

const FLAGS = [
    '--headless', '--remote-debugging-pipe', '--disable-gpu', '--no-first-run', '--disable-quic',
    '--disable-background-networking', '--disable-component-update', '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND',
    /* Chromium will not start as root with its sandbox. */
    ...process.getuid() === 0 ? ['--no-sandbox'] : [],
];
const SHIFT = 8;

class Browser {
    constructor() {
        this.profile = fs.mkdtempSync(path.join(os.tmpdir(), 'chromium-'));
        this.process = spawn('chromium', [...FLAGS, `--user-data-dir=${this.profile}`],
            {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        this.exited = once(this.process, 'exit');
        this.calls = new Map();
        this.nextId = 1;
        /** Exceptions, refusals by the page's policy, and requests for anything but the page. */
        this.complaints = [];

        let pending = '';
        this.process.stdio[4].setEncoding('utf8').on('data', text => {
            const messages = text.split('\0');
            messages[0] = pending + messages[0];
            pending = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
        this.exited.then(
            () => this.calls.forEach(({reject}) => reject(new Error('Chromium has gone'))));
    }

    receive({id, result, error, method, params}) {
        if (id) {
            const {resolve, reject} = this.calls.get(id);
            this.calls.delete(id);
            return error ? reject(new Error(error.message)) : resolve(result);
        }
        if (method === 'Page.loadEventFired')
            this.onLoad?.();
        if (method === 'Runtime.exceptionThrown')
            this.complaints.push(params.exceptionDetails.exception.description);
        if (method === 'Log.entryAdded' && params.entry.level === 'error')
            this.complaints.push(params.entry.text);
        if (method === 'Network.requestWillBeSent' && params.type !== 'Document' &&
            !params.request.url.startsWith('data:'))
            this.complaints.push(`a request for ${params.request.url}`);
    }

    send(method, params = {}) {
        const id = this.nextId++;
        this.process.stdio[3].write(
            JSON.stringify({id, method, params, sessionId: this.tab}) + '\0');
        return new Promise((resolve, reject) => this.calls.set(id, {resolve, reject}));
    }

    async start() {
        const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
        this.tab = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
        for (const domain of ['Page', 'Runtime', 'Log', 'Network'])
            await this.send(`${domain}.enable`);
        await this.resize(1400, 900);
    }

    async stop() {
        this.tab = undefined;
        this.send('Browser.close').catch(() => {});
        await this.exited;
        fs.rmSync(this.profile, {recursive: true, force: true, maxRetries: 10});
    }

    resize(width, height, deviceScaleFactor = 1) {
        return this.send('Emulation.setDeviceMetricsOverride',
            {width, height, deviceScaleFactor, mobile: false});
    }

    /** The query makes it load afresh, even if only the fragment differs. */
    async open(file, fragment = '') {
        const loaded = new Promise(resolve => this.onLoad = resolve);
        await this.send('Page.navigate', {url: `${pathToFileURL(file)}?${this.nextId}#${fragment}`});
        await loaded;
        await this.settle();
    }

    /** Calls a function in the page. Its arguments and its result go as JSON. */
    async run(work, ...args) {
        const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
            expression: `(${work})(...${JSON.stringify(args)})`,
            awaitPromise: true,
            returnByValue: true,
        });
        const complaint = this.complaints[0] ?? exceptionDetails?.exception.description;
        if (complaint)
            throw new Error(`in the page: ${complaint}`);
        return result.value;
    }

    /** Waits until any search is done and all is painted. */
    settle() {
        return this.run(async () => {
            do
                await new Promise(requestAnimationFrame);
            while (page.frameRequest || page.search?.isDone === false);
        });
    }

    /** The text of each element that matches. */
    texts(selector) {
        return this.run(
            selector => [...document.querySelectorAll(selector)].map(found => found.innerText),
            selector);
    }

    /** The box of the first element that matches, and has `text` in it. */
    box(selector, text = '') {
        return this.run((selector, text) => {
            const found = [...document.querySelectorAll(selector)].find(
                one => one.textContent.includes(text));
            found.scrollIntoView({block: 'nearest'});
            return found.getBoundingClientRect().toJSON();
        }, selector, text);
    }

    async mouse(type, x, y, more = {}) {
        await this.send('Input.dispatchMouseEvent', {type, x, y, ...more});
        await this.settle();
    }

    async drag(x, y, toX, withShift = false) {
        const held = {button: 'left', clickCount: 1, modifiers: withShift ? SHIFT : 0};
        await this.mouse('mousePressed', x, y, held);
        if (toX !== x)
            await this.mouse('mouseMoved', toX, y, held);
        await this.mouse('mouseReleased', toX, y, held);
    }

    async click(selector, text) {
        const {x, y, width, height} = await this.box(selector, text);
        await this.drag(x + width / 2, y + height / 2, x + width / 2);
    }

    async press(key) {
        await this.send('Input.dispatchKeyEvent', {type: 'rawKeyDown', key});
        await this.settle();
    }

    async type(text) {
        await this.send('Input.insertText', {text});
        await this.settle();
    }

    async screenshot(file) {
        fs.writeFileSync(file, (await this.send('Page.captureScreenshot')).data, 'base64');
    }
}

async function withBrowser(work) {
    const browser = new Browser();
    try {
        await browser.start();
        await work(browser);
    } catch (error) {
        console.error(error);
        process.exitCode = 1;
    } finally {
        await browser.stop();
    }
}

module.exports = {withBrowser};
