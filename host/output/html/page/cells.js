/* The table's columns, and what an event or a loss puts in them. */

const LONGEST_CELL = 600;
const WIDEST_NAME = 36;

/**
 * @typedef {{title: string, className: string, width: number}} Column the width is in characters
 * @typedef {Record<string, Content>} Cells by their columns' titles
 */

/** @param {bigint} ns */
function secondsText(ns) {
    const digits = String(ns).replace('-', '').padStart(10, '0');
    return `${ns < 0n ? '-' : ''}${digits.slice(0, -9)}.${digits.slice(-9)} s`;
}

/** @param {string[]} texts */
function longest(texts) {
    return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

/**
 * Only those that this trace has a use for.
 * @param {Section} section @param {string[]} streams @returns {Column[]}
 */
function tableColumns(section, streams) {
    const {trace, first, last, lanes, gaps} = section;
    const lastCycles = lanes.flatMap(({rows}) =>
        rows.length ? [grouped(trace.cycles(section.items[rows[rows.length - 1]]))] : []);
    const cycles = [...lastCycles, ...gaps.map(({loss}) => grouped(loss.begin_cycles ?? ''))];
    const times = [first, last].map(tick => secondsText(section.timeOfTick(tick)));
    const names = [
        ...section.classes.map(({name}) => visible(name)), ...gaps.map(({loss}) => lossTitle(loss)),
    ];
    const columns = section.unit === 'events' ?
        [{title: 'Number', className: 'number', width: grouped(last).length}] : [
            {title: 'Cycle', className: 'number', width: longest(cycles) || 1},
            {title: 'Time', className: 'number muted', width: longest(times)},
        ];
    if (streams.length > 1)
        columns.push({title: 'Stream', className: 'number muted', width: longest(streams)});
    return [
        ...columns,
        {title: 'Event', className: '', width: Math.min(longest(names), WIDEST_NAME) + 3},
        {title: 'Fields', className: '', width: 0},
    ];
}

/** @param {bigint | string | null} cycles @param {bigint | string | null} ns @returns {Cells} */
function timeCells(cycles, ns) {
    return cycles === null || ns === null ? {} :
        {Cycle: grouped(cycles), Time: secondsText(BigInt(ns))};
}

/** @param {Loss} loss @returns {Cells} */
function lossCells(loss) {
    return {
        ...timeCells(loss.begin_cycles, loss.begin_ns),
        Stream: streamText(loss.stream, loss.instance),
        Event: element('span', '', swatch('loss'), lossTitle(loss)),
        Fields: visible(loss.cause),
    };
}

/** @param {Section} section @param {number} row @returns {Cells} */
function eventCells(section, row) {
    const {eventClass, cycles, ns, stream, doubt, values} = section.trace.event(section.items[row]);
    const fields = element('span', '', doubt && element('span', 'badge', doubt));
    /* The payload comes first, since the contexts are much the same in every line. */
    for (const i of [...values.keys()].map(i => (i + eventClass.contextCount) % values.length)) {
        const type = eventClass.type.children[i];
        fields.append(element('span', 'muted', `${type.name}=`),
            `${abridged(valueText(type, values[i]), LONGEST_CELL)}  `);
    }
    return {
        ...timeCells(cycles, ns),
        Number: grouped(section.tick(row)),
        Stream: stream,
        Event: element('span', '', swatch(eventClass.colour), visible(eventClass.name)),
        Fields: fields,
    };
}
