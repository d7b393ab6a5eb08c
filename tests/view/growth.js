/* Traces that change while they are viewed. */
'use strict';
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const {ctfprobe, parseJson} = require('../output/html/support');
const {checkAgainstDecode, startAll} = require('./decoded');
const {openServed, runTests, until, withCapture, withSource, withView} = require('./support');

const eventCount = ({sections}) =>
    sections.flatMap(({lanes}) => lanes).reduce((sum, {count}) => sum + count, 0);

async function checkAtEnd(source, folder, where) {
    const {events} = parseJson(ctfprobe('stats', '-f', 'json', folder));
    await until(source, state => !state.isLive && eventCount(state) === Number(events));
    await checkAgainstDecode(source, [folder], where);
}

/** The board sends until the view has seen enough. */
function followCapture(folder, board, options, isEnough) {
    const where = 'sample & 3 == 1';
    return withCapture(folder, ['--scenario', 'overflow', ...board], options, stop =>
        withView([folder], async address => {
            const source = await openServed(address);
            await until(source, eventCount);
            await startAll(source, where);
            const {classes} = source.state;
            await until(source, isEnough);
            assert.equal(source.state.classes[0], classes[0], 'it has not had to start again');
            await stop();
            await checkAtEnd(source, folder, where);
        }));
}

runTests({
    /* Each piece ends within a packet. The second run starts within the file. */
    async 'a file that grows'() {
        execFileSync('make-trace', ['whole', 'crc', '1', '160000']);
        const run = fs.readFileSync('whole/stream'),
            bytes = Buffer.concat([run, run.subarray(0, 200001)]);
        const where = 'f0 & 7 == 3';
        fs.mkdirSync('growing');
        fs.copyFileSync('whole/metadata', 'growing/metadata');
        fs.writeFileSync('growing/stream', bytes.subarray(0, 20000));
        await withView(['growing'], async address => {
            const source = await openServed(address);
            let size = 20000, count = 0;
            for (const share of [0.3, 0.7, 0.75, 0.97, 1]) {
                const more = bytes.subarray(size, Math.floor(share * bytes.length));
                fs.appendFileSync('growing/stream', more);
                size += more.length;
                await until(source, state => state.progress === null && eventCount(state) > count);
                count = eventCount(source.state);
                const {isLive, sections, lost} = source.state;
                if (isLive)
                    assert.deepEqual(
                        [sections.at(-1).isComplete, sections.at(-1).doubtful, lost.count],
                        [false, 0, sections.length - 1]);
                await startAll(source, where);
            }
            await checkAtEnd(source, 'growing', where);
            assert.equal(source.state.generation, 0, 'only what was new has been read');
            assert.deepEqual((await source.losses(9)).map(({loss}) => loss.loss),
                ['reset', 'cut_short']);
        });
    },

    async 'a trace that is replaced'() {
        execFileSync('make-trace', ['replaced', 'usual', '1', '1000']);
        await withSource(['replaced'], async source => {
            await startAll(source, 'f0 & 1 == 1');
            fs.rmSync('replaced', {recursive: true});
            await until(source, ({notices}) => /cannot be read as it is now/.test(notices));
            execFileSync('make-trace', ['replaced', 'usual', '2', '2000']);
            await checkAtEnd(source, 'replaced', 'f0 & 1 == 1');
        });
    },

    async 'a capture with losses and a reset'() {
        const board = ['--at', '1100000:lose=100', '--at', '1150000:reset'];
        await followCapture('captured', board, [], ({sections}) => sections.length === 2);
    },

    async 'a capture that rotates'() {
        await followCapture('rotated', [], ['--rotate', '200K'], ({generation}) => generation > 2);
    },
});
