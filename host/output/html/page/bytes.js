/* Reads the numbers, the JSON and the text that records.h makes its records of. */

/**
 * As JSON.parse(), but each number stays its own text, and so exact.
 * @param {string} json
 */
function parseExactly(json) {
    return JSON.parse(json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g,
        token => token[0] === '"' ? token : `"${token}"`));
}

const UTF8 = new TextDecoder();

class EndOfData extends Error {}

class Cursor {
    /** @param {Uint8Array} bytes */
    constructor(bytes, at = 0) {
        this.bytes = bytes;
        this.at = at;
    }

    /** Exact up to 2^53. */
    number() {
        for (let value = 0, weight = 1; this.at < this.bytes.length; weight *= 128) {
            const byte = this.bytes[this.at++];
            value += (byte & 127) * weight;
            if (byte < 128)
                return value;
        }
        throw new EndOfData();
    }

    /** A number of 64 bits: a bigint only if it has to be. */
    word() {
        const start = this.at;
        const rounded = this.number();
        if (rounded <= Number.MAX_SAFE_INTEGER)
            return rounded;
        let value = 0n;
        for (let at = this.at - 1; at >= start; at--)
            value = value << 7n | BigInt(this.bytes[at] & 127);
        return value;
    }

    signedWord() {
        const folded = this.word();
        if (typeof folded === 'bigint')
            return folded >> 1n ^ -(folded & 1n);
        return folded % 2 ? -(folded + 1) / 2 : folded / 2;
    }

    /** The pieces of a $display's text. */
    pieces() {
        const pieces = [];
        for (let size; (size = this.number()); this.at += size)
            pieces.push(this.bytes.subarray(this.at, this.at + size));
        return pieces;
    }

    text() {
        return this.pieces().map(piece => UTF8.decode(piece, {stream: true})).join('') +
            UTF8.decode();
    }

    skipJson() {
        this.at = this.bytes.indexOf(0, this.at) + 1;
        if (!this.at)
            throw new EndOfData();
    }

    json() {
        const start = this.at;
        this.skipJson();
        return parseExactly(UTF8.decode(this.bytes.subarray(start, this.at - 1)));
    }
}
