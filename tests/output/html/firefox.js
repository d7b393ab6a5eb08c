/* Drives headless Firefox through Marionette, its own form of WebDriver. It can resolve no name. */
'use strict';
const assert = require('node:assert/strict');
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const {setTimeout} = require('node:timers/promises');

const PREFERENCES = {
    'marionette.port': 0, /* any that is free */
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    'network.proxy.type': 0,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'services.settings.server': 'data:,#remote-settings-dummy/v1',
    'app.update.disabledForTesting': true,
    'app.normandy.enabled': false,
    'extensions.update.enabled': false,
    'extensions.systemAddon.update.enabled': false,
    'media.gmp-manager.updateEnabled': false,
    'browser.region.network.url': '',
    'browser.newtabpage.enabled': false,
    'browser.safebrowsing.update.enabled': false,
    'dom.push.connection.enabled': false,
    'datareporting.healthreport.uploadEnabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'datareporting.usage.uploadEnabled': false,
    'toolkit.telemetry.enabled': false,
    'focusmanager.testmode': true,
};

const KEYS = {
    Tab: '\ue004', Enter: '\ue006', Shift: '\ue008', Escape: '\ue00c', PageUp: '\ue00e',
    PageDown: '\ue00f', End: '\ue010', Home: '\ue011', ArrowLeft: '\ue012', ArrowUp: '\ue013',
    ArrowRight: '\ue014', ArrowDown: '\ue015',
};

class Firefox {
    constructor(profile) {
        this.profile = profile;
        fs.writeFileSync(`${profile}/user.js`, Object.entries(PREFERENCES)
            .map(entry => `user_pref(${entry.map(part => JSON.stringify(part))});\n`).join(''));
        this.process = spawn('firefox-esr',
            ['--headless', '--marionette', '--no-remote', '--profile', profile], {
                stdio: 'ignore',
                env: {...process.env, HOME: profile, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1'},
            });
        this.exited = once(this.process, 'exit');
        this.calls = new Map();
        this.nextId = 1;
        this.pending = Buffer.alloc(0);
        this.exited.then(() => {
            this.hasGone = true;
            this.calls.forEach(({reject}) => reject(new Error('Firefox has gone')));
        });
    }

    /** A message is its length, a colon, and JSON. The first is a greeting. */
    receive(bytes) {
        this.pending = Buffer.concat([this.pending, bytes]);
        for (let colon; (colon = this.pending.indexOf(':')) > 0;) {
            const end = colon + 1 + Number(this.pending.toString('latin1', 0, colon));
            if (end > this.pending.length)
                return;
            const message = JSON.parse(this.pending.toString('utf8', colon + 1, end));
            const [, id, error, result] = Array.isArray(message) ? message : [];
            this.pending = this.pending.subarray(end);
            if (error)
                this.calls.get(id).reject(new Error(error.message));
            else
                this.calls.get(id)?.resolve(result?.value);
            this.calls.delete(id);
        }
    }

    send(command, params = {}) {
        const id = this.nextId++, json = JSON.stringify([0, id, `WebDriver:${command}`, params]);
        this.socket.write(`${Buffer.byteLength(json)}:${json}`);
        return new Promise((resolve, reject) => this.calls.set(id, {resolve, reject}));
    }

    async start() {
        const file = `${this.profile}/MarionetteActivePort`;
        let port;
        while (!(port = fs.existsSync(file) && Number(fs.readFileSync(file, 'latin1')))) {
            if (this.hasGone)
                throw new Error('Firefox did not start');
            await setTimeout(50);
        }
        this.socket = net.connect(port, '127.0.0.1').on('data', bytes => this.receive(bytes));
        await once(this.socket, 'data');
        await this.send('NewSession');
        await this.send('SetTimeouts', {script: 600000});
        await this.send('Navigate', {url: 'about:blank'});
    }

    async stop() {
        this.socket?.destroy();
        this.process.kill();
        await this.exited;
    }

    async resize(width, height) {
        const [across, down] =
            await this.evaluate('[outerWidth - innerWidth, outerHeight - innerHeight]');
        await this.send('SetWindowRect', {width: width + across, height: height + down});
    }

    /** Marionette may take the old page's change of its address for the new page's load. */
    async navigate(url) {
        const isThere =
            `location.search === '${new URL(url).search}' && document.readyState === 'complete'`;
        await this.send('Navigate', {url});
        while (
            !await this.evaluate(isThere).catch(error => assert.match(error.message, /unloaded/)))
            await setTimeout(10);
    }

    /** It sees the page's variables and functions, but not its constants or classes. */
    async evaluate(expression) {
        const name = `window.evaluation${this.nextId}`;
        const script = `${name} ??= (async () => ${expression})().then(
                value => JSON.stringify({value}),
                error => JSON.stringify({error: error + ' ' + error.stack}));
            ${name}.then(arguments[0]);`;
        /* Marionette stops waiting when the page changes its address. The work goes on. */
        let outcome = null;
        while (outcome === null)
            outcome = await this.send('ExecuteAsyncScript', {script, args: []});
        const {value, error} = JSON.parse(outcome);
        if (error)
            throw new Error(`in the page: ${error}`);
        return value;
    }

    act(type, ...actions) {
        return this.send('PerformActions', {actions: [{type, id: type, actions}]});
    }

    async withShift(isWanted, work) {
        if (isWanted)
            await this.act('key', {type: 'keyDown', value: KEYS.Shift});
        await work();
        if (isWanted)
            await this.act('key', {type: 'keyUp', value: KEYS.Shift});
    }

    mouse(type, x, y, {withShift, deltaY}) {
        const place = {x: Math.round(x), y: Math.round(y)};
        const button = {mousePressed: 'pointerDown', mouseReleased: 'pointerUp'}[type];
        return this.withShift(withShift, () => type === 'mouseWheel' ?
            this.act('wheel', {type: 'scroll', ...place, deltaX: 0, deltaY}) :
            this.act('pointer', {type: 'pointerMove', ...place},
                ...button ? [{type: button, button: 0}] : []));
    }

    press(key, withShift) {
        return this.withShift(withShift, () => this.type(KEYS[key] ?? key));
    }

    type(text) {
        return this.act('key',
            ...[...text].flatMap(value => [{type: 'keyDown', value}, {type: 'keyUp', value}]));
    }

    screenshot() {
        return this.send('TakeScreenshot', {full: false});
    }
}

module.exports = {Firefox};
