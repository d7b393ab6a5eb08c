/* Finding events. The work is done in slices, so that the page answers meanwhile. */

const SLICE_MILLISECONDS = 10;
const REPORT_MILLISECONDS = 200;

/**
 * Whether an event matches. It gets its values and its text only if it asks, since they take time.
 * @typedef {(values: () => Values, text: () => string) => boolean} Test
 */

/** @type {Record<string, (order: number) => boolean>} */
const COMPARISONS = {
    '=': order => order === 0,
    '==': order => order === 0,
    '!=': order => order !== 0,
    '<': order => order < 0,
    '<=': order => order <= 0,
    '>': order => order > 0,
    '>=': order => order >= 0,
};

const COMPARISON_TERM = /^-?([\w.[\]]+)(==|!=|<=|>=|=|<|>)(.+)$/;

/**
 * A nested field answers to the end of its name too.
 * @param {EventClass} eventClass @param {string} name in lower case
 */
function leavesNamed(eventClass, name) {
    return leavesOf(eventClass.type)
        .filter(leaf => `.${leaf.name.toLowerCase()}`.endsWith(`.${name}`));
}

/** @param {string} text */
function parseNumber(text) {
    const [, sign, digits] = /^(-?)(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+)$/.exec(text) ?? [];
    return digits ? BigInt(digits) * (sign ? -1n : 1n) : text ? Number(text) : NaN;
}

/**
 * Negative, zero or positive; NaN if the two differ but have no order.
 * @param {Type} type @param {string} wanted
 */
function orderAgainst(type, wanted) {
    let number = parseNumber(wanted);
    /* The table shows two's complement, so that is what a user will type. */
    if (typeof number === 'bigint' && type.signed && /^0[xbo]/.test(wanted) &&
        number >> BigInt(type.bits) === 0n)
        number = BigInt.asIntN(type.bits, number);
    const ranges = type.ranges?.filter(({label}) => label.toLowerCase() === wanted) ?? [];
    const isFlag = type.flags.some(({label}) => label.toLowerCase() === wanted);
    return (/** @type {number | bigint | string} */ value) => {
        if (typeof value === 'string' && value.toLowerCase() === wanted)
            return 0;
        if (type.kind === 'text')
            return NaN;
        if (isFlag && typeof value !== 'string')
            return labelsOf(type, value).some(label => label.toLowerCase() === wanted) ? 0 : NaN;
        if (ranges.length)
            return ranges.some(({low, high}) => low <= value && value <= high) ? 0 : NaN;
        const own = typeof value === 'string' ? Number(value) : value;
        return own < number ? -1 : own > number ? 1 : own >= number ? 0 : NaN;
    };
}

/** @param {string} term in lower case @param {EventClass} eventClass @returns {Test} */
function compileTerm(term, eventClass) {
    if (/^-\D/.test(term)) {
        const opposite = compileTerm(term.slice(1), eventClass);
        return (values, text) => !opposite(values, text);
    }
    const [, name, operator, operand] = COMPARISON_TERM.exec(term) ?? [];
    if (!name) {
        const words = term.replaceAll('"', '');
        return eventClass.name.toLowerCase().includes(words) ? () => true :
                                                               (_, text) => text().includes(words);
    }
    const fields = leavesNamed(eventClass, name)
        .map(leaf => ({leaf, order: orderAgainst(leaf.type, operand.replaceAll('"', ''))}));
    return values => fields.some(({leaf, order}) => {
        const value = leafValue(leaf, values());
        return value !== undefined && COMPARISONS[operator](order(value));
    });
}

class Search {
    /**
     * @param {Section} section @param {string} query
     * @param {() => void} report called now and then, and at the end
     */
    constructor(section, query, report) {
        this.section = section;
        this.query = query;
        this.report = report;
        const terms = query.toLowerCase().replace(/"[^"]*"|\s*(==|!=|<=|>=|=|<|>)\s*/g,
            (all, operator) => operator ?? all).match(/(?:"[^"]*"?|[^\s"])+/g) ?? [];
        this.tests = new Map(section.classes.map(eventClass =>
            [eventClass, terms.map(term => compileTerm(term, eventClass))]));
        this.unknownField = terms.map(term => COMPARISON_TERM.exec(term)?.[1]).find(name =>
            name && !section.classes.some(eventClass => leavesNamed(eventClass, name).length));
        this.matches = new Numbers();
        /** The matches, and every loss: a match may have been among what it took. */
        this.listed = new Numbers();
        this.nextRow = 0;
        this.reportedAt = 0;
        /* Unlike a timer's, a message's turn comes with no least delay. */
        this.channel = new MessageChannel();
        this.channel.port1.onmessage = () => this.work();
        this.channel.port2.postMessage(null);
    }

    get isDone() {
        return this.nextRow === this.section.items.length;
    }

    outcome() {
        const count = counted(this.matches.length, 'match', 'matches');
        if (this.unknownField)
            return `${count}: no event has a field "${this.unknownField}"`;
        if (!this.isDone)
            return `${count} so far`;
        return this.section.summaryFrom < Infinity ? `${count} among the listed events` : count;
    }

    stop() {
        this.channel.port1.onmessage = null;
        this.channel.port1.close();
    }

    work() {
        const deadline = performance.now() + SLICE_MILLISECONDS;
        while (!this.isDone && (this.nextRow % 64 || performance.now() < deadline))
            this.examine(this.nextRow++);
        if (!this.isDone)
            this.channel.port2.postMessage(null);
        if (this.isDone || deadline > this.reportedAt + REPORT_MILLISECONDS) {
            this.reportedAt = deadline;
            this.report();
        }
    }

    /** @param {number} row */
    examine(row) {
        const {trace, items} = this.section, item = items[row], eventClass = trace.classOf(item);
        if (!eventClass)
            return this.listed.push(row);
        /** @type {Values | undefined} */ let read;
        /** @type {string | undefined} */ let written;
        const values = () => read ??= trace.values(item);
        const text = () => written ??=
            `${membersText(eventClass.type, values())} ${TRUST_NAMES[trace.origin(item).trust]}`
                .toLowerCase();
        if (this.tests.get(eventClass)?.every(test => test(values, text))) {
            this.matches.push(row);
            this.listed.push(row);
        }
    }
}
