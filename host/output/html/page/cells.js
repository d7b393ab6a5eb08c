/* The table's columns, and what an event or a loss puts in them. */

const LONGEST_CELL = 600;
const WIDEST_NAME = 48;
const LOSS_TITLE_WIDTH = 17;
const NARROWEST_TABLE_WITH_TIMES = 800;

/**
 * @typedef {{title: string, className: string, width: number}} Column the width is in characters
 * @typedef {Record<string, Content>} Cells by their columns' titles
 */

/** @param {bigint} ns */
function secondsText(ns) {
    const digits = String(ns).replace('-', '').padStart(10, '0');
    return `${ns < 0n ? '-' : ''}${digits.slice(0, -9)}.${digits.slice(-9)} s`;
}

/**
 * Only those that this trace has a use for. The widths suit the whole section, so that nothing
 * shifts while it scrolls.
 * @param {Page} page @param {number} pixels of the table's width @returns {Column[]}
 */
function tableColumns({section, inTime, state: {streams}}, pixels) {
    const {first, last, lanes, unit} = section;
    const cycles = lanes.map(({eventClass: {clock}}) =>
        grouped(unit === 'ns' ? tickOfTime({unit, clock}, last) : last));
    const times = [first, last].map(tick => secondsText(timeOfTick(section, tick)));
    const names = Math.max(longest(lanes.map(({eventClass}) => visible(eventClass.name))),
        section.losses && LOSS_TITLE_WIDTH);
    /** @type {(Column | false)[]} */
    const columns = [
        unit === 'events' && {title: 'Number', className: 'number', width: grouped(last).length},
        unit !== 'events' &&
            {title: 'Cycle', className: 'number', width: longest([...cycles, '0'])},
        unit !== 'events' && (inTime || pixels >= NARROWEST_TABLE_WITH_TIMES) &&
            {title: 'Time', className: 'number muted', width: longest(times)},
        streams.length > 1 && {title: 'Stream', className: 'number muted', width: longest(streams)},
        {title: 'Event', className: '', width: Math.min(names, WIDEST_NAME) + 3},
        {title: 'Fields', className: '', width: 0},
    ];
    return columns.flatMap(column => column || []);
}

/** @param {bigint | string | null} cycles @param {bigint | string | null} ns @returns {Cells} */
function timeCells(cycles, ns) {
    return cycles === null || ns === null ? {Cycle: '?'} :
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

/**
 * The payload comes first, since the contexts are much the same in every line.
 * @param {EventItem} event @returns {Content[]}
 */
function fieldContents({eventClass: {type: {children}, contextCount}, values}) {
    return [...children.keys()].map(i => (i + contextCount) % children.length).flatMap(i => [
        element('span', 'muted', `${visible(children[i].name)}=`),
        `${abridged(valueText(children[i], values[i]), LONGEST_CELL)}  `,
    ]);
}

/** @param {EventItem} event @returns {Cells} */
function eventCells(event) {
    const {eventClass, tick, cycles, ns, stream, doubt} = event, printed = displayText(event);
    return {
        ...timeCells(cycles, ns),
        Number: grouped(tick),
        Stream: stream,
        Event: element('span', '', swatch(eventClass.colour), visible(eventClass.name)),
        Fields: element('span', '', doubt && element('span', 'badge', doubt),
            ...printed === undefined ? fieldContents(event) :
                                       [abridged(visible(printed), LONGEST_CELL)]),
    };
}
