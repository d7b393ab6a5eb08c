/* same-events.js [TRACE]...: the page holds what jsonl does, for these traces and for its own. */
'use strict';
const assert = require('node:assert/strict');
const {withBrowser} = require('./browser');
const {ctfprobe, parseJson, show} = require('./support');
const {makeTrace} = require('./traces');

/** Runs in the page. Gives what the sections' lanes and gaps hold, in jsonl's shape and order. */
function linesInPage() {
    const members = (types, values) => Object.fromEntries(
        values.flatMap((value, i) => [[types[i].name, json(types[i], value)]]));
    const json = (type, value) => {
        if (type.form === 'optional')
            return json(type.children[value.length - 1], value.at(-1));
        if (type.form === 'null' || type.form === 'boolean')
            return type.form === 'null' ? null : labelsOf(type, value)[0] === 'true';
        if (type.form === 'flags')
            return {value: String(value), flags: labelsOf(type, value)};
        if (type.kind === 'array')
            return value.map(item => json(type.children[0], item));
        if (Array.isArray(value))
            return members(type.children, value);
        if (!type.ranges)
            return String(value);
        const labels = labelsOf(type, value);
        return {value: String(value), label: labels[0] ?? null, ...labels.length > 1 && {labels}};
    };
    const eventLine = (section, row) => {
        const {eventClass, run, instance, cycles, ns, doubt, values} = page.source.trace.event(
            section.items[row]);
        const {name, stream, type: {children}, contextCount} = eventClass;
        if (section.unit !== 'events' &&
            section.tick(row) !== (section.unit === 'ns' ? ns : cycles))
            throw new Error(`row ${row} is misplaced`);
        if (row && section.tick(row) < section.tick(row - 1))
            throw new Error(`row ${row} is out of order`);
        return {
            name, stream, cycles: cycles?.toString() ?? null, ns: ns?.toString() ?? null,
            ...instance !== '0' && {instance}, ...run > 1 && {run: String(section.run.number)},
            ...doubt && {[doubt]: true},
            ...contextCount && {context: members(children, values.slice(0, contextCount))},
            fields: members(children.slice(contextCount), values.slice(contextCount)),
        };
    };
    const lines = [];
    for (const section of page.source.sections) {
        for (const lane of section.lanes)
            for (const row of lane.rows)
                lines[section.items[row]] = eventLine(section, row);
        for (const {row, loss: {count, ...loss}} of section.gaps)
            lines[section.items[row]] = loss;
    }
    return JSON.stringify(lines);
}

withBrowser(async browser => {
    const own = ['bus', 'runs', 'damaged', 'wide', 'markup', 'clocks', 'clockless'].map(makeTrace);
    for (const args of [...[...own, ...process.argv.slice(2)].map(trace => [trace]),
             ['--salvage', makeTrace('spoilt')]]) {
        const wanted =
            ctfprobe('decode', '-f', 'jsonl', ...args).split('\n').slice(0, -1).map(parseJson);
        assert.ok(wanted.length, `${args} has no events`);
        for (const line of wanted.filter(({loss}) => loss))
            line.file = line.file.split('/').pop();
        await show(browser, args);
        const held = JSON.parse(await browser.run(linesInPage));
        wanted.forEach((line, i) => assert.deepEqual(held[i], line));
        assert.equal(held.length, wanted.length);
        console.log(`${args.join(' ')}: ${wanted.length} lines agree`);
    }
});
