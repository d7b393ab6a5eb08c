/* A headless browser, used as a person would. It is Chromium unless CTFP_BROWSER is "firefox". */
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');
const {Chromium} = require('./chromium');
const {Firefox} = require('./firefox');

class Browser {
    constructor(driver) {
        this.driver = driver;
        this.loads = 0;
    }

    resize(width, height, scale) {
        return this.driver.resize(width, height, scale);
    }

    /** A file, or an address on loopback. The query makes it load afresh for a new fragment. */
    async open(place, fragment = '') {
        const url = place.startsWith('http:') ? new URL(place) : pathToFileURL(place);
        url.searchParams.set('load', ++this.loads);
        url.hash = fragment;
        await this.driver.navigate(url.href);
        await this.settle();
    }

    /** Changes the fragment of the page that is open. */
    async follow(fragment) {
        await this.run(fragment => new Promise(resolve => {
            addEventListener('hashchange', () => resolve(), {once: true});
            location.hash = fragment;
        }), fragment);
        await this.settle();
    }

    /** Calls a function in the page. Its arguments and its result go as JSON. */
    run(work, ...args) {
        return this.driver.evaluate(`(${work})(...${JSON.stringify(args)})`);
    }

    /** Waits until any search is done and all is painted. */
    settle() {
        return this.run(async () => {
            do
                await new Promise(requestAnimationFrame);
            while (!window.page?.isSettled || page.state.findProgress !== null);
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

    /** The type is mouseMoved, mousePressed, mouseReleased or mouseWheel. */
    async mouse(type, x, y, more = {}) {
        await this.driver.mouse(type, x, y, more);
        await this.settle();
    }

    async drag(x, y, toX, withShift = false) {
        const held = {isHeld: true, withShift};
        await this.mouse('mousePressed', x, y, held);
        if (toX !== x)
            await this.mouse('mouseMoved', toX, y, held);
        await this.mouse('mouseReleased', toX, y, held);
    }

    clickAt(x, y, withShift = false) {
        return this.drag(x, y, x, withShift);
    }

    async click(selector, text) {
        const {x, y, width, height} = await this.box(selector, text);
        await this.clickAt(x + width / 2, y + height / 2);
    }

    /** Each is as in "ArrowDown", "w" or "Shift+Enter". */
    async press(...keys) {
        for (const key of keys) {
            await this.driver.press(key.replace('Shift+', ''), key.startsWith('Shift+'));
            await this.settle();
        }
    }

    async type(text) {
        await this.driver.type(text);
        await this.settle();
    }

    async screenshot(file) {
        fs.writeFileSync(file, await this.driver.screenshot(), 'base64');
    }
}

async function withBrowser(work) {
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'browser-'));
    const driver = new (process.env.CTFP_BROWSER === 'firefox' ? Firefox : Chromium)(profile);
    try {
        await driver.start();
        await driver.resize(1400, 900);
        await work(new Browser(driver));
    } catch (error) {
        console.error(error);
        process.exitCode = 1;
    } finally {
        await driver.stop();
        fs.rmSync(profile, {recursive: true, force: true, maxRetries: 10});
    }
}

module.exports = {withBrowser};
