/* The search of the events that the file lists. */

const REPORT_MILLISECONDS = 200;

/** An event as a test sees it. Its values take time to read, so that waits until it asks. */
class Candidate {
    /** @param {Trace} trace @param {number} item */
    constructor(trace, item) {
        this.trace = trace;
        this.item = item;
        /** @type {Values | undefined} */
        this.read = undefined;
    }

    values() {
        return this.read ??= this.trace.values(this.item);
    }

    cycles() {
        return this.trace.cycles(this.item);
    }

    instance() {
        return this.trace.origin(this.item).instance;
    }
}

/**
 * A quoted text alone, which --where has no use for, is looked for in what the table shows.
 * @param {string} query @param {EventClass[]} classes
 * @returns {(((event: Candidate) => unknown) | undefined)[]} by class index
 */
function compileQuery(query, classes) {
    const {kind, name = ''} = parseWhere(query), words = name.toLowerCase();
    if (kind !== 'text')
        return compileWhere(query, classes);
    return classes.map(eventClass => event => {
        const values = event.values(), doubt = TRUST_NAMES[event.trace.origin(event.item).trust];
        const text = displayText({eventClass, values}) ?? membersText(eventClass.type, values);
        return `${eventClass.name} ${doubt} ${text}`.toLowerCase().includes(words);
    });
}

class Search {
    /**
     * Throws a Refusal if the query makes no sense.
     * @param {Trace} trace @param {Section[]} sections @param {string} query
     */
    constructor(trace, sections, query) {
        this.trace = trace;
        this.query = query;
        this.tests = compileQuery(query, trace.classes);
        /** `listed` is the matches, and every loss: a match may have been among what it took. */
        this.results = new Map(sections.map(section =>
            [section, {matches: new Numbers(), listed: new Numbers(), examined: 0}]));
        /** @type {number | null} */
        this.progress = 0;
        this.failure = '';
        this.stopper = new AbortController();
    }

    /** @param {() => void} report called now and then, and at the end */
    async run(report) {
        let reportedAt = performance.now();
        const betweenSlices = () => {
            this.stopper.signal.throwIfAborted();
            if (performance.now() < reportedAt + REPORT_MILLISECONDS)
                return;
            reportedAt = performance.now();
            const done = [...this.results.values()].reduce((sum, {examined}) => sum + examined, 0);
            this.progress = Math.min(done / this.trace.offset.length, 1);
            report();
        };
        try {
            for (const [section, result] of this.results)
                await inSlices(0, section.items.length, row => this.examine(section, row, result),
                    betweenSlices);
        } catch (error) {
            if (this.stopper.signal.aborted)
                return;
            this.failure = error instanceof Refusal ? error.describe(this.query) : String(error);
        }
        this.progress = null;
        report();
    }

    /**
     * @param {Section} section @param {number} row
     * @param {{matches: Numbers, listed: Numbers, examined: number}} result
     */
    examine({items}, row, result) {
        const eventClass = this.trace.classOf(items[row]);
        const isMatch =
            eventClass && this.tests[eventClass.index]?.(new Candidate(this.trace, items[row]));
        if (isMatch)
            result.matches.push(row);
        if (isMatch || !eventClass)
            result.listed.push(row);
        result.examined++;
    }
}
