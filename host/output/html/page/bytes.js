/* The bytes that follow the page in its file, and the pieces that records.h makes of them. */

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
