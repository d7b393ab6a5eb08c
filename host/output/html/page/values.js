/* The types of fields, and their values: reading them, and showing them. */

/**
 * @typedef {object} Type
 * @property {'integer' | 'float' | 'text' | 'struct' | 'array' | 'variant'} kind
 * @property {'' | 'flags' | 'boolean' | 'null' | 'optional' | 'display'} form a case of its kind
 * @property {string} name
 * @property {number} bits
 * @property {number} exponentBits of a float
 * @property {number} base
 * @property {boolean} signed
 * @property {Labelled[] | null} ranges of an enumeration
 * @property {Labelled[]} flags ranges of bit numbers
 * @property {number} length of an array; -1 if each event has its own
 * @property {Type[]} children
 */

/** @typedef {{label: string, low: bigint, high: bigint}} Labelled */

/**
 * A float is its text. A variant is an array in which only the chosen option is defined.
 * A $display has its text after its members.
 * @typedef {number | bigint | string | undefined | Values} Value
 * @typedef {Value[]} Values
 */

/**
 * A scalar within a type, and the indices that lead to it.
 * @typedef {{name: string, type: Type, path: number[]}} Leaf
 */

/**
 * In the order in which their labels were declared.
 * @param {string[][]} ranges
 */
function makeRanges(ranges) {
    return ranges.sort((a, b) => Number(a[1]) - Number(b[1]))
        .map(([label, , low, high]) => ({label, low: BigInt(low), high: BigInt(high)}));
}

/** @param {any} json @returns {Type} */
function makeType(json) {
    return {
        kind: json.kind,
        form: json.form ?? '',
        name: json.name ?? '',
        bits: Number(json.bits ?? 0),
        exponentBits: Number(json.exponent_bits ?? 0),
        base: Number(json.base ?? 10),
        signed: json.signed ?? false,
        ranges: json.ranges && json.form !== 'flags' ? makeRanges(json.ranges) : null,
        flags: json.form === 'flags' ? makeRanges(json.ranges) : [],
        length: Number(json.length ?? -1),
        children: json.children?.map(makeType) ?? [],
    };
}

/** @param {Cursor} cursor @param {Type} type */
function readInteger(cursor, type) {
    let shift = 0, lower = 0n;
    for (; shift + 64 < type.bits; shift += 64)
        lower |= BigInt(cursor.word()) << BigInt(shift);
    const top = type.signed ? cursor.signedWord() : cursor.word();
    if (type.form === 'boolean')
        return top || lower ? 1 : 0;
    return shift ? BigInt(top) << BigInt(shift) | lower : top;
}

/** @param {Cursor} cursor @param {Type} type @returns {Value} */
function readValue(cursor, type) {
    /** @type {Values} */
    const parts = [];
    switch (type.kind) {
    case 'integer':
        return readInteger(cursor, type);
    case 'struct':
        for (const member of type.children)
            parts.push(readValue(cursor, member));
        if (type.form === 'display')
            parts.push(cursor.text());
        return parts;
    case 'array':
        for (let left = type.length < 0 ? cursor.number() : type.length; left; left--)
            parts.push(readValue(cursor, type.children[0]));
        return parts;
    case 'variant': {
        const chosen = cursor.number();
        parts[chosen] = readValue(cursor, type.children[chosen]);
        return parts;
    }
    default:
        return cursor.json();
    }
}

/** @param {Cursor} cursor @param {Type} type */
function skipValue(cursor, type) {
    switch (type.kind) {
    case 'integer':
        for (let bits = type.bits; bits > 0; bits -= 64)
            cursor.number();
        break;
    case 'struct':
        for (const member of type.children)
            skipValue(cursor, member);
        if (type.form === 'display')
            cursor.pieces();
        break;
    case 'array':
        for (let left = type.length < 0 ? cursor.number() : type.length; left; left--)
            skipValue(cursor, type.children[0]);
        break;
    case 'variant':
        skipValue(cursor, type.children[cursor.number()]);
        break;
    default:
        cursor.skipJson();
    }
}

/** @param {Type} type @param {number | bigint} value */
function labelsOf(type, value) {
    /** @type {string[]} */
    const labels = [];
    for (const {label, low, high} of type.ranges ?? [])
        if (low <= value && value <= high && !labels.includes(label))
            labels.push(label);
    for (const {label, low, high} of type.flags)
        if (BigInt.asUintN(Number(high - low) + 1, BigInt(value) >> low) && !labels.includes(label))
            labels.push(label);
    return labels;
}

/**
 * In its own base. Bases other than 10 show two's complement.
 * @param {Type} type @param {number | bigint} value
 */
function integerText(type, value) {
    const prefix = type.base === 16 ? '0x' : type.base === 8 ? '0o' : type.base === 2 ? '0b' : '';
    if (!prefix)
        return String(value);
    const bits = value < 0 ? BigInt.asUintN(type.bits, BigInt(value)) : value;
    return prefix + bits.toString(type.base).toUpperCase();
}

/**
 * Characters that would be unseen, or reorder their neighbours, become escapes.
 * @param {string} text
 */
function visible(text) {
    return text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu,
        character => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** @param {string} text */
function visibleLines(text) {
    return text.split('\n').map(visible).join('\n');
}

/** @param {Type} type @param {Value} value @returns {string} */
function valueText(type, value) {
    if (typeof value === 'number' || typeof value === 'bigint')
        return visible(labelsOf(type, value).join('|')) || integerText(type, value);
    if (!Array.isArray(value))
        return type.kind === 'text' ? visible(JSON.stringify(value)) : String(value);
    if (type.form === 'null')
        return 'null';
    if (type.form === 'optional')
        return valueText(type.children[value.length - 1], value[value.length - 1]);
    if (type.kind === 'array')
        return `[${value.map(item => valueText(type.children[0], item)).join(', ')}]`;
    return `{${membersText(type, value)}}`;
}

/**
 * Of a point of a plot, where a float is a number.
 * @param {Type} type @param {Scalar} value
 */
function scalarText(type, value) {
    return type.kind === 'float' ? String(value) : valueText(type, value);
}

/** @param {Type} type a structure or a variant @param {Values} values */
function membersText(type, values) {
    let text = '';
    type.children.forEach((member, i) => {
        if (i in values)
            text += `${text && ' '}${member.name}=${valueText(member, values[i])}`;
    });
    return text;
}

/**
 * What is in an array or an optional field goes by that field's name.
 * @param {Type} type @param {string} name @param {Type} child
 */
function childName(type, name, child) {
    return type.kind === 'array' || type.form === 'optional' ? name :
                                                               `${name}${name && '.'}${child.name}`;
}

const MOST_ELEMENTS_AS_LEAVES = 16;

/** @param {Type} type @param {number[]} path @returns {Leaf[]} */
function leavesOf(type, name = '', path = []) {
    if (type.kind === 'struct' || type.kind === 'variant')
        return type.children.flatMap((child, i) =>
            leavesOf(child, childName(type, name, child), [...path, i]));
    if (type.kind !== 'array')
        return [{name, type, path}];
    const isOutermost = !name.includes('[');
    const length = !isOutermost ? 0 : type.length < 0 ? MOST_ELEMENTS_AS_LEAVES : type.length;
    return Array.from({length: Math.min(length, MOST_ELEMENTS_AS_LEAVES)},
        (_, i) => leavesOf(type.children[0], `${name}[${i}]`, [...path, i])).flat();
}

/**
 * Undefined if this event lacks the leaf.
 * @param {Leaf} leaf @param {Value} value
 */
function leafValue(leaf, value) {
    for (const index of leaf.path)
        value = /** @type {Values | undefined} */ (value)?.[index];
    return /** @type {Exclude<Value, Values>} */ (value);
}

/**
 * As a point of a plot. Undefined if it is absent, or is not finite.
 * @param {Leaf} leaf @param {Value} values @returns {Scalar | undefined}
 */
function scalarOf(leaf, values) {
    const value = leafValue(leaf, values);
    return typeof value !== 'string' ? value : Number.isFinite(+value) ? +value : undefined;
}

/** @param {Type} type */
function isWiderThanDouble({kind, bits, exponentBits}) {
    return kind === 'float' && (exponentBits > 11 || bits - exponentBits > 53);
}
