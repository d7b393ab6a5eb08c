/* Reads the language of --where, with the messages of query/where_parse.c. */

/**
 * A term as it was written. Binding notes on it what it finds, for the message of a refusal.
 * @typedef {object} Term
 * @property {string} kind 'integer', 'real', 'text', 'name', a variable, or an operator's symbol
 * @property {number} at where it is in the expression
 * @property {Term[]} operands
 * @property {number} depth
 * @property {number | bigint} [number]
 * @property {string} [name] of a name, or the characters of a text
 * @property {boolean} [isBracketed]
 * @property {boolean} [wasBound] in some class
 * @property {boolean} [lackedOther] in some class, what stands beside it
 * @property {string} [trouble]
 * @property {Spelling} [spelling]
 */

const DEEPEST_TERM = 1000;
const DEEPEST_NESTING = 64;
const COMPARISON_LEVEL = 3;

/** @type {Record<string, number>} Longer symbols come first. */
const INFIX_LEVELS = {
    '||': 1, '&&': 2, '==': 3, '!=': 3, '<=': 3, '>=': 3, '<<': 7, '>>': 7,
    '<': 3, '>': 3, '|': 4, '^': 5, '&': 6, '+': 8, '-': 8,
};

/** @param {Term} term */
function isComparison({kind}) {
    return INFIX_LEVELS[kind] === COMPARISON_LEVEL;
}

class WhereParser {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
        this.at = 0;
        this.nesting = 0;
    }

    /** @param {RegExp} pattern sticky */
    take(pattern) {
        pattern.lastIndex = this.at;
        const taken = pattern.exec(this.text)?.[0] ?? '';
        this.at += taken.length;
        return taken;
    }

    /** Passes any spaces, and gives the character after them. */
    peek() {
        this.take(/[ \t\r\n]*/y);
        return this.text.charAt(this.at);
    }

    /** @param {string} kind @param {number} at @param {Term[]} operands @returns {Term} */
    term(kind, at, ...operands) {
        const depth = Math.max(0, ...operands.map(operand => operand.depth + 1));
        if (depth >= DEEPEST_TERM)
            throw new Refusal('the expression is too long', '', at);
        return {kind, at, operands, depth};
    }

    /** @returns {Term} */
    readNumber() {
        const {at} = this;
        if (this.take(/\d+'/y))
            throw new Refusal('this is a Verilog number', 'write it as 255, 0xff or 0b1010', at);
        const real = this.take(/(?=\d+[.e])\d+\.?\d*(e[+-]?\d+)?/iy);
        const digits = real || this.take(/0x[\da-f][\da-f_]*|0b[01][01_]*|[\d_]+/iy);
        if (this.take(/[\w\x80-\uffff]/y))
            throw new Refusal('this is not a number', 'write it as 255, 0xff, 0b1010 or 1.5', at);
        return real ? {...this.term('real', at), number: Number(real)} :
                      {...this.term('integer', at), number: BigInt(digits.replaceAll('_', ''))};
    }

    /** @param {string} kind @returns {Term} */
    readQuoted(kind) {
        const {at} = this, quoted = this.take(/(["'`])(\\[^]|(?!\1)[^\\])*\1/y);
        if (!quoted)
            throw new Refusal('this quote is never closed', '', at);
        const name = quoted.slice(1, -1).replace(
            /\\([^])/g, (_, letter) => letter === 'n' ? '\n' : letter === 't' ? '\t' : letter);
        return {...this.term(kind, at), name};
    }

    /** @returns {Term} */
    readName() {
        const {at} = this, name = this.take(/[^][\w\x80-\uffff.[\]]*/y);
        if (this.text[this.at] === ':' && name.includes('['))
            throw new Refusal(
                'bits cannot be sliced', 'shift and mask, as in \'x >> 4 & 0xf\'', at);
        if (name[0] === '$' && !['$name', '$cycles', '$stream', '$instance'].includes(name))
            throw new Refusal(
                'there is no such variable', 'there are $name, $cycles, $stream and $instance', at);
        return {...this.term(name[0] === '$' ? name : 'name', at), name};
    }

    /** @returns {Term} */
    readNested() {
        const at = this.at++, opener = this.text[at];
        if (opener !== '(')
            return this.term(opener, at, this.readOperand());
        const inner = this.readExpression(0), closer = this.peek();
        if (!closer)
            throw new Refusal('this \'(\' is never closed', '', at);
        inner.isBracketed = closer === ')';
        this.at += Number(inner.isBracketed);
        return inner;
    }

    /** @returns {Term} */
    readOperand() {
        const next = this.peek();
        if (/\d/.test(next))
            return this.readNumber();
        if (/["'`]/.test(next))
            return this.readQuoted(next === '`' ? 'name' : 'text');
        if (/[$\w\x80-\uffff]/.test(next))
            return this.readName();
        if (!/[(!~-]/.test(next))
            throw new Refusal('expected a field, a number or a label', '', this.at);
        if (++this.nesting > DEEPEST_NESTING)
            throw new Refusal('this is nested too deep', '', this.at);
        const term = this.readNested();
        this.nesting--;
        return term;
    }

    /**
     * Takes the operators above `level`.
     * @param {number} level @returns {Term}
     */
    readExpression(level) {
        for (let left = this.readOperand();;) {
            this.peek();
            const {at} = this;
            const symbol = Object.keys(INFIX_LEVELS).find(one => this.text.startsWith(one, at));
            if (!symbol || INFIX_LEVELS[symbol] <= level)
                return left;
            if (INFIX_LEVELS[symbol] === COMPARISON_LEVEL && isComparison(left) &&
                !left.isBracketed)
                throw new Refusal('comparisons do not chain', 'join them with \'&&\'', at);
            this.at += symbol.length;
            left = this.term(symbol, at, left, this.readExpression(INFIX_LEVELS[symbol]));
        }
    }
}

/** @param {string} text */
function parseWhere(text) {
    const parser = new WhereParser(text), term = parser.readExpression(0), next = parser.peek();
    if (!next)
        return term;
    const hint = {'=': 'compare with \'==\'', ')': 'it closes nothing'}[next] ??
        'the operators are == != < <= > >= && || ! & | ^ ~ << >> + -';
    throw new Refusal('expected an operator', hint, parser.at);
}
