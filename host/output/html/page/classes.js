/* An event class, from the JSON that classes.c writes. */

const TRUST_NAMES = ['', 'unverified', 'salvaged'];
const LANE_COLOURS = 8;

/**
 * @typedef {object} EventClass
 * @property {number} index
 * @property {string} name
 * @property {string} stream
 * @property {Clock | null} clock
 * @property {Type} type a structure: the contexts' members, then the payload's
 * @property {Type[]} scopes the same members, scope by scope and under their own names
 * @property {number} contextCount how many of its members are the contexts'
 * @property {string} colour
 */

/**
 * As in jsonl, a member that a later one would hide gets a prefix.
 * @param {{name: string}[][]} contexts
 */
function joinContexts(contexts) {
    return contexts.flatMap((members, scope) => {
        const later = new Set(contexts.slice(scope + 1).flat().map(({name}) => name));
        return members.map(member => later.has(member.name) ?
            {...member, name: ['packet.', 'stream.'][scope] + member.name} : member);
    });
}

/** @param {any} json @returns {Clock | null} */
function makeClock(json) {
    return json && {
        frequency: BigInt(json.frequency),
        seconds: BigInt(json.seconds),
        cycles: BigInt(json.cycles)
    };
}

/** @param {any} json @returns {EventClass} */
function makeEventClass({index, name, stream, clock, contexts, fields, display}) {
    const context = joinContexts(contexts), form = display ? 'display' : '';
    return {
        index: Number(index),
        name,
        stream,
        clock: makeClock(clock),
        type: makeType({kind: 'struct', form, children: [...context, ...fields]}),
        scopes: [...contexts, fields].map(children => makeType({kind: 'struct', children})),
        contextCount: context.length,
        colour: laneColour(Number(index)),
    };
}

/** @param {number} index */
function laneColour(index) {
    return `lane-${index % LANE_COLOURS}`;
}

/** @param {string} stream */
function streamText(stream, instance = '0') {
    return instance === '0' ? stream : `${stream}/${instance}`;
}

/** @param {EventClass} eventClass */
function plottableLeaves(eventClass) {
    return leavesOf(eventClass.type).filter(({type}) => type.kind !== 'text');
}

/**
 * What a $display printed, less the end of its line. Undefined for any other event.
 * @param {{eventClass: EventClass, values: Values}} event
 */
function displayText({eventClass: {type}, values}) {
    const text = values[type.children.length];
    return typeof text === 'string' ? text.replace(/\n$/, '') : undefined;
}

/**
 * The statistics name a field with no indices, and put "context." before a context's.
 * @param {EventClass} eventClass @param {Leaf} leaf
 */
function nameInStatistics({contextCount}, {name, path}) {
    return (path[0] < contextCount ? 'context.' : '') + name.replace(/\[\d+\]/g, '');
}

/**
 * Whether a name fits a glob, as in --pair.
 * @param {string} glob @param {string} name
 */
function fitsGlob(glob, name) {
    /** @param {string} part a set in brackets, or a character that is no letter */
    const translate = part => {
        const escaped = `\\u${part.charCodeAt(0).toString(16).padStart(4, '0')}`;
        return part.length > 1 ? part.replace('!', '^') : {'*': '.*', '?': '.'}[part] ?? escaped;
    };
    const pattern = glob.replace(/\[!?(?:\d-\d|[a-z]-[a-z]|\w)+\]|\W/g, translate);
    return glob === name || new RegExp(`^${pattern}$`, 's').test(name);
}
