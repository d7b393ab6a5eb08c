/* Drives headless Chromium through its DevTools pipe. It can resolve no name. */
'use strict';
const {spawn} = require('node:child_process');
const {once} = require('node:events');

const FLAGS = [
    '--headless', '--remote-debugging-pipe', '--disable-gpu', '--no-first-run', '--disable-quic',
    '--disable-background-networking', '--disable-component-update', '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    /* Chromium will not start as root with its sandbox. */
    ...process.getuid() === 0 ? ['--no-sandbox'] : [],
];
const SHIFT = 8;

/** A key does what it usually does only if it comes with its code. */
const KEY_CODES = {
    Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36,
    ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
};

class Chromium {
    constructor(profile) {
        this.process = spawn('chromium', [...FLAGS, `--user-data-dir=${profile}`],
            {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        this.exited = once(this.process, 'exit');
        this.calls = new Map();
        this.nextId = 1;
        /** Exceptions, refusals by the page's policy, and requests to anywhere but its server. */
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
            !['data:', `${new URL(params.documentURL).origin}/`].some(
                start => params.request.url.startsWith(start)))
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
        for (const domain of ['Page', 'Runtime', 'Log', 'Network', 'Performance'])
            await this.send(`${domain}.enable`);
        await this.send('Emulation.setFocusEmulationEnabled', {enabled: true});
    }

    async stop() {
        this.tab = undefined;
        this.send('Browser.close').catch(() => {});
        await this.exited;
    }

    resize(width, height, deviceScaleFactor = 1) {
        return this.send('Emulation.setDeviceMetricsOverride',
            {width, height, deviceScaleFactor, mobile: false});
    }

    async navigate(url) {
        const loaded = new Promise(resolve => this.onLoad = resolve);
        await this.send('Page.navigate', {url});
        await loaded;
    }

    async evaluate(expression) {
        const {result, exceptionDetails} = await this.send(
            'Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
        const complaint = this.complaints[0] ?? exceptionDetails?.exception.description;
        if (complaint)
            throw new Error(`in the page: ${complaint}`);
        return result.value;
    }

    mouse(type, x, y, {isHeld, withShift, deltaY = 0}) {
        return this.send('Input.dispatchMouseEvent', {
            type, x, y, deltaX: 0, deltaY, modifiers: withShift ? SHIFT : 0,
            ...isHeld && {button: 'left', clickCount: 1},
        });
    }

    async press(key, withShift) {
        const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
        const event = {
            key,
            windowsVirtualKeyCode: KEY_CODES[key],
            modifiers: withShift ? SHIFT : 0
        };
        await this.send('Input.dispatchKeyEvent', {type: 'keyDown', text, ...event});
        await this.send('Input.dispatchKeyEvent', {type: 'keyUp', ...event});
    }

    type(text) {
        return this.send('Input.insertText', {text});
    }

    /** How many milliseconds of a core the page's own thread has had. Other work does not add. */
    async threadTime() {
        const {metrics} = await this.send('Performance.getMetrics');
        return 1000 * metrics.find(({name}) => name === 'ThreadTime').value;
    }

    async screenshot() {
        return (await this.send('Page.captureScreenshot')).data;
    }
}

module.exports = {Chromium};
