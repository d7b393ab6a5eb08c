/* The trace: its records, which records.h defines, indexed in one pass. Values stay as bytes. */

const RECORD = {
    END: 0,
    CLASS: 1,
    ORIGIN: 2,
    EPOCH: 3,
    LOSS: 4,
    MERGED_LOSSES: 5,
    TALLY: 6,
    HEAD: 7,
    PAIR: 8,
    EVENT: 16,
};

/** In place of a class's index, for an item that is a loss. */
const A_LOSS = 0xffffffff;

/**
 * @typedef {{run: number, trust: number, instance: string}} Origin
 * @typedef {{eventClass: EventClass, count: number, first: bigint, last: bigint}} Tally
 *
 * @typedef {object} Run
 * @property {number} number
 * @property {Numbers} items
 * @property {Tally[]} tallies
 * @property {Set<EventClass>} classes
 * @property {number[][]} pairs by index: the three numbers of each one's start and latency
 */

/** Takes the data out of the document, which would otherwise keep a second copy. */
function takeEmbeddedBytes() {
    const blocks = [...document.querySelectorAll('script[type="application/x-ctfprobe"]')];
    const texts = blocks.map(block => block.textContent ?? '');
    blocks.forEach(block => block.remove());
    const bytes = new Uint8Array(texts.reduce((size, text) => size + (text.length >> 2) * 3, 0));
    let size = 0;
    for (const text of texts) {
        /* Only a file that is cut short has a part of a group, or of an end tag, left over. */
        const length = text.includes('<') ? text.indexOf('<') : text.length;
        const block = atob(text.slice(0, length & ~3));
        for (let i = 0; i < block.length; i++)
            bytes[size++] = block.charCodeAt(i);
    }
    return bytes.subarray(0, size);
}

/** A list of 32-bit numbers that can grow. */
class Numbers {
    constructor() {
        this.all = new Uint32Array(4);
        this.length = 0;
    }

    /** @param {number} value */
    push(value) {
        if (this.length === this.all.length) {
            const larger = new Uint32Array(this.length * 2);
            larger.set(this.all);
            this.all = larger;
        }
        this.all[this.length++] = value;
    }

    used() {
        return this.all.subarray(0, this.length);
    }
}

/** Its items are its events and its losses, numbered in the order of the file. */
class Trace {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        /** @type {EventClass[]} */ this.classes = [];
        /** @type {Origin[]} */ this.origins = [];
        /** @type {Map<number, Loss>} by item */ this.losses = new Map();
        /** @type {Map<number, Run>} */ this.runs = new Map();
        /** @type {Statistics | null} null if the file is cut short */ this.statistics = null;
        /** @type {(PairName & {clock: Clock | null})[]} */ this.pairs = [];
        /** @type {string[]} those that name the inputs */ this.arguments = [];
        this.summarised = 0;

        this.classIndex = new Numbers();
        this.originIndex = new Numbers();
        this.offset = new Numbers();
        this.cyclesHigh = new Numbers();
        this.cyclesLow = new Numbers();

        try {
            this.readRecords(new Cursor(bytes));
        } catch (error) {
            if (!(error instanceof EndOfData))
                throw error;
        }
        this.listed = this.offset.length - this.losses.size;
    }

    /** @param {Cursor} cursor */
    readRecords(cursor) {
        /** @type {Run | undefined} */
        let run;
        let high = 0, low = 0;
        for (let tag; (tag = cursor.number()) !== RECORD.END;) {
            if (tag >= RECORD.EVENT && run) {
                const eventClass = this.classes[tag - RECORD.EVENT];
                low = (low + cursor.number()) >>> 0;
                const offset = cursor.at;
                skipValue(cursor, eventClass.type);
                run.classes.add(eventClass);
                this.addItem(run, eventClass.index, offset, high, low);
            } else if (tag === RECORD.EPOCH) {
                high = cursor.number();
            } else if (tag === RECORD.ORIGIN) {
                run = this.readOrigin(cursor);
            } else if (tag === RECORD.CLASS) {
                this.classes.push(makeEventClass(cursor.json()));
            } else if (tag === RECORD.HEAD) {
                this.readHead(cursor.json());
            } else if (tag === RECORD.PAIR) {
                this.readPair(cursor);
            } else if (tag === RECORD.TALLY) {
                this.readTally(cursor);
            } else if (tag === RECORD.LOSS || tag === RECORD.MERGED_LOSSES) {
                this.readLoss(cursor, tag === RECORD.LOSS ? 1 : cursor.number());
            } else {
                throw new Error(`it has a record of the unknown kind ${tag}`);
            }
        }
        this.statistics = cursor.json();
    }

    /** @param {number} number */
    run(number) {
        const run = this.runs.get(number) ?? {
            number, items: new Numbers(), tallies: [], classes: new Set(),
            pairs: this.pairs.map(() => []),
        };
        this.runs.set(number, run);
        return run;
    }

    /**
     * @param {Run} run @param {number} classIndex @param {number} offset @param {number} high
     * @param {number} low
     */
    addItem(run, classIndex, offset, high, low) {
        run.items.push(this.offset.length);
        this.classIndex.push(classIndex);
        this.originIndex.push(this.origins.length - 1);
        this.offset.push(offset);
        this.cyclesHigh.push(high);
        this.cyclesLow.push(low);
    }

    /** @param {Cursor} cursor */
    readOrigin(cursor) {
        const origin = {
            run: cursor.number(),
            trust: cursor.number(),
            instance: String(cursor.word())
        };
        this.origins.push(origin);
        return this.run(origin.run);
    }

    /** @param {{arguments: string[], pairs: (PairName & {clock: unknown})[]}} head */
    readHead(head) {
        this.arguments = head.arguments;
        this.pairs = head.pairs.map(pair => ({...pair, clock: makeClock(pair.clock)}));
    }

    /** @param {Cursor} cursor */
    readPair(cursor) {
        const index = cursor.number(), run = this.run(cursor.number());
        run.pairs[index].push(Number(cursor.signedWord()), cursor.number(), cursor.number());
    }

    /** @param {Cursor} cursor */
    readTally(cursor) {
        const number = cursor.number(), eventClass = this.classes[cursor.number()];
        const count = cursor.number(), first = BigInt(cursor.word());
        const last = first + BigInt(cursor.word());
        this.run(number).tallies.push({eventClass, count, first, last});
        this.run(number).classes.add(eventClass);
        this.summarised += count;
    }

    /** @param {Cursor} cursor @param {number} count */
    readLoss(cursor, count) {
        /** @type {Loss} */
        const loss = {...cursor.json(), count};
        this.losses.set(this.offset.length, loss);
        this.addItem(this.run(Number(loss.run ?? 1)), A_LOSS, 0, 0, 0);
    }

    /**
     * Undefined for a loss.
     * @param {number} item @returns {EventClass | undefined}
     */
    classOf(item) {
        const index = this.classIndex.all[item];
        return index === A_LOSS ? undefined : this.classes[index];
    }

    /** Each name that a stream can have here. */
    streams() {
        const ids = new Set(
            [...this.runs.values()].flatMap(({classes}) => [...classes].map(({stream}) => stream)));
        const instances = [...new Set(this.origins.map(({instance}) => instance))];
        return [...ids].flatMap(id => instances.map(instance => streamText(id, instance)));
    }

    /** @param {number} item */
    cycles(item) {
        return BigInt(this.cyclesHigh.all[item]) << 32n | BigInt(this.cyclesLow.all[item]);
    }

    /** @param {number} item an event */
    origin(item) {
        return this.origins[this.originIndex.all[item]];
    }

    /** @param {number} item an event */
    values(item) {
        const {type} = this.classes[this.classIndex.all[item]];
        return /** @type {Values} */ (
            readValue(new Cursor(this.bytes, this.offset.all[item]), type));
    }

    /** @param {number} item an event */
    event(item) {
        const eventClass = this.classes[this.classIndex.all[item]];
        const {run, trust, instance} = this.origin(item);
        const cycles = eventClass.clock && this.cycles(item);
        return {
            eventClass, run, instance, cycles,
            ns: eventClass.clock && clockNanoseconds(eventClass.clock, cycles ?? 0n),
            stream: streamText(eventClass.stream, instance),
            doubt: TRUST_NAMES[trust],
            values: this.values(item),
        };
    }
}
