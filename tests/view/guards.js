/* Whom the server answers, and what it does with a request that its page would not make. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const http = require('node:http');
const {spawnSync} = require('node:child_process');
const {makeTrace} = require('../output/html/traces');
const {age, openServed, runTests, untilRead, withView} = require('./support');

/** Sends the path as it is. */
function request(address, path, options = {}) {
    return new Promise((resolve, reject) => http.request(
        {host: '127.0.0.1', port: new URL(address).port, path, agent: false, ...options},
            async response => {
            let body = '';
            for await (const part of response)
                body += part;
            resolve({status: response.statusCode, headers: response.headers, body});
        }).on('error', reject).end());
}

function withBus(work) {
    age(makeTrace('bus'));
    return withView(['bus'], (address, server) => {
        const {pathname} = new URL(address);
        return work((name, options) => request(address, pathname + name, options), address, server);
    });
}

runTests({
    token: () => withBus(async (ask, address) => {
        const {pathname} = new URL(address), wrong = pathname.replace(/.\/$/, 'g/');
        assert.equal((await ask('')).status, 200);
        assert.equal((await ask('state')).status, 200);
        for (const path of ['/', '/state', wrong, `${wrong}state`, pathname.slice(0, -1),
            `/${pathname}`])
            assert.equal((await request(address, path)).status, 403, path);
        await withBus(async (_, other) => assert.notEqual(new URL(other).pathname, pathname));
    }),

    'host and origin': () => withBus(async (ask, address) => {
        const {port, origin} = new URL(address);
        for (const [headers, status] of [
            [{host: `localhost:${port}`, origin: `http://localhost:${port}`}, 200], [{origin}, 200],
            [{host: `other.invalid:${port}`}, 403], [{host: '127.0.0.1'}, 403],
            [{host: `localhost:${port}.invalid`}, 403], [{origin: 'null'}, 403],
            [{origin: 'http://other.invalid'}, 403], [{origin: `${origin}0`}, 403],
        ])
            assert.equal((await ask('state', {headers})).status, status, JSON.stringify(headers));
        const {headers} = await ask('');
        assert.equal(headers['access-control-allow-origin'], undefined);
        assert.equal(headers['content-security-policy'], "frame-ancestors 'none'");
    }),

    /* The kernel's table has the address in hexadecimal, and 0A for a socket that listens. */
    loopback: () => withBus(async (_, address) => {
        const port = Number(new URL(address).port).toString(16).toUpperCase().padStart(4, '0');
        assert.match(fs.readFileSync('/proc/net/tcp', 'utf8'),
            new RegExp(` 0100007F:${port} \\S+ 0A `));
    }),

    'nothing but the trace': () => withBus(async ask => {
        for (const name of ['metadata', 'bus/metadata', '../bus/metadata', 'state/'])
            assert.equal((await ask(name)).status, 404, name);
        assert.equal((await ask('save?section=2&first=0&last=99')).status, 405);
        assert.equal((await ask('state', {method: 'DELETE'})).status, 405);
        assert.deepEqual(fs.readdirSync('.'), ['bus']);
    }),

    'wrong questions': () => withBus(async (ask, address) => {
        await untilRead(await openServed(address));
        const view = 'picture?section=2&first=0&last=99&span=100&shift=0';
        for (const name of [
            'lines', 'lines?section=2&track=all&from=-1&count=1',
            'lines?section=2&track=all&from=0&count=1001',
            'lines?section=2&track=found&from=0&count=1', 'seek?section=2&track=lane:2&row=0',
            'seek?section=2&track=pair:0&row=0', 'line?section=x&track=all&tick=0',
            'losses?count=1&lineage=7',
            `${view}&width=0&tracks=all`, `${view}&width=99999&tracks=all`,
            `${view}&width=9&tracks=`,
            `${view}&width=9&tracks=lane`, `${view}&width=9&tracks=field:0:0:7`,
            `${view}&width=9&tracks=field:0:3:0`, `${view}&width=9&tracks=field:0:0:0.0`,
            `${view.replace('100', 'nan')}&width=9&tracks=all`,
            'statistics?section=3&first=0&last=1',
        ])
            assert.ok(JSON.parse((await ask(name)).body).refusal, name);
        for (const [name, answer] of [
            ['lines?section=8&track=all&from=0&count=9', []],
            ['lines?section=2&track=all&from=999&count=9', []],
            ['seek?section=2&track=all&tick=18446744073709551615', null],
            ['line?section=8&track=all&row=5', 0],
        ])
            assert.deepEqual(JSON.parse((await ask(name)).body), answer, name);
    }),

    'a port that is taken': () => withBus(async (_, address) => {
        const {port} = new URL(address);
        const {status, stdout, stderr} =
            spawnSync('ctfprobe', ['view', '--port', port, 'bus'], {encoding: 'utf8'});
        assert.deepEqual([status, stdout], [1, '']);
        assert.match(stderr, new RegExp(`port ${port}: Address already in use`));
    }),
});
