/* What the operators of --where do. Undefined is absent, as where an event lacks the field. */

/**
 * @typedef {number | bigint | string | undefined} Operand
 * @typedef {(event: {cycles(): bigint, instance(): string, values(): Values}) => Operand} Evaluator
 */

const LONGEST_SHIFT = 4096n;

/** @type {Record<string, (a: any, b: any) => boolean>} A bigint and a number compare exactly. */
const COMPARISONS = {
    '==': (a, b) => a == b,
    '!=': (a, b) => a != b,
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
};

/** @type {Record<string, (a: bigint, b: bigint) => bigint | undefined>} */
const ARITHMETIC = {
    '|': (a, b) => a | b,
    '^': (a, b) => a ^ b,
    '&': (a, b) => a & b,
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '<<': (a, b) => b >= 0n && b <= LONGEST_SHIFT ? a << b : undefined,
    '>>': (a, b) => b >= 0n && b <= LONGEST_SHIFT ? a >> b : undefined,
};

/**
 * In the order of their bytes in UTF-8. The page holds a byte that is not UTF-8 as U+FFFD, so it
 * refuses where the answer rests on one.
 * @param {Term} term @param {string} a @param {string} b
 */
function compareTexts({kind, at}, a, b) {
    let i = 0;
    while (i < a.length && a[i] === b[i] && a[i] !== '\ufffd')
        i++;
    const [x, y] = [a.codePointAt(i) ?? -1, b.codePointAt(i) ?? -1];
    const isOrdering = kind !== '==' && kind !== '!=';
    if ((x === 0xfffd || y === 0xfffd) && (x === y || (isOrdering && Math.min(x, y) > 0x7f)))
        throw beyondThePage('compare text that is not UTF-8', at);
    return COMPARISONS[kind](x, y);
}

/**
 * @param {Term} term @param {Evaluator} left @param {Evaluator} right @returns {Evaluator}
 */
function infixEvaluator(term, left, right) {
    const compare = COMPARISONS[term.kind], compute = ARITHMETIC[term.kind];
    return event => {
        const a = left(event), b = a === undefined ? a : right(event);
        if (a === undefined || b === undefined)
            return undefined;
        if (typeof a === 'string')
            return Number(compareTexts(term, a, String(b)));
        return compare ? Number(compare(a, b)) : compute(BigInt(a), BigInt(b));
    };
}

/** @param {string} symbol @param {Evaluator} operand @returns {Evaluator} */
function prefixEvaluator(symbol, operand) {
    return event => {
        const value = operand(event);
        if (value === undefined)
            return undefined;
        return symbol === '!' ? Number(!value) : symbol === '-' ? -BigInt(value) : ~BigInt(value);
    };
}

/**
 * One side may settle the matter although the other is absent.
 * @param {string} symbol @param {Evaluator} [left] @param {Evaluator} [right] @returns {Evaluator}
 */
function logicEvaluator(symbol, left, right) {
    const decisive = symbol === '||';
    return event => {
        const a = left?.(event);
        if (a !== undefined && Boolean(a) === decisive)
            return Number(decisive);
        const b = right?.(event);
        if (b !== undefined && Boolean(b) === decisive)
            return Number(decisive);
        return a === undefined || b === undefined ? undefined : Number(!decisive);
    };
}
