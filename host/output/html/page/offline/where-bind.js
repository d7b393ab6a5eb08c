/*
 * Gives an expression's names their meaning in each class, by the rules of query/where_bind.c.
 * tests/output/html/where.js holds the two to the same answers and messages.
 */

/**
 * A term within one class. Binding gives undefined for a term that the class lacks.
 * @typedef {object} Bound
 * @property {'integer' | 'float' | 'text'} kind
 * @property {Evaluator} evaluate
 * @property {Type} [field] if it is one
 * @property {number} [real] if it is a float that was written
 */

/** @param {Term} term @param {Bound['kind']} kind @param {Evaluator} evaluate @returns {Bound} */
function bound(term, kind, evaluate) {
    term.wasBound = true;
    return {kind, evaluate};
}

/** @param {Term} term @param {number} real @returns {Bound} */
function boundReal(term, real) {
    return {...bound(term, 'float', () => real), real};
}

/** @param {Term} term @param {string} trouble */
function giveUp(term, trouble) {
    term.trouble = trouble;
    return undefined;
}

/**
 * A label as a number, for masks and for < and >.
 * @param {Term} term @param {Type} field
 */
function bindLabel(term, field) {
    const ranges = rangesLabelled(field, term), [{low, high}] = ranges;
    if (field.form !== 'flags' && (ranges.length > 1 || low !== high))
        return giveUp(term, 'this label stands for several values, so it takes only == or !=');
    const value = field.form !== 'flags' ? low :
        ranges.reduce((mask, range) => mask | (2n << range.high) - (1n << range.low), 0n);
    return bound(term, 'integer', () => value);
}

/** @param {Term} term @param {Leaf} leaf @returns {Bound | undefined} */
function bindField(term, leaf) {
    const {kind, form} = leaf.type;
    if (kind === 'array')
        return giveUp(term, 'this is an array: name an element, as in \'data[0]\'');
    if (form === 'null')
        return giveUp(term, 'this field has no value');
    if (kind === 'struct' || kind === 'variant')
        return giveUp(term, 'this holds several fields: name one, as in \'header.kind\'');
    if (isWiderThanDouble(leaf.type))
        throw beyondThePage('compare a float that is wider than a double', term.at);
    return {
        field: leaf.type,
        ...bound(term, kind, event => {
            const value = leafValue(leaf, event.values());
            return kind === 'float' && value !== undefined ? Number(value) : value;
        }),
    };
}

/**
 * So that a 32-bit field can equal 0.1.
 * @param {Bound} side @param {Bound} other @returns {Evaluator}
 */
function roundedLike({real, evaluate}, {field}) {
    const isSingle = field?.bits === 32 && field.exponentBits === 8;
    return isSingle && real && Math.abs(real) < 3e38 ? () => Math.fround(real) : evaluate;
}

class Binder {
    /** @param {EventClass} eventClass */
    constructor(eventClass) {
        this.eventClass = eventClass;
    }

    /** @param {Term} term */
    isField({kind, name = ''}) {
        return kind === 'name' && Boolean(findField(this.eventClass, name));
    }

    /** @param {Term} term */
    isWordButNoField(term) {
        return term.kind === 'text' || (term.kind === 'name' && !this.isField(term));
    }

    /** @param {Term} term */
    name(term) {
        const {name = ''} = term, spelling = term.spelling ??= new Spelling('');
        spelling.typed = name.slice(name.lastIndexOf('.') + 1);
        const leaf = findField(this.eventClass, name, spelling);
        if (leaf)
            return bindField(term, leaf);
        const owners = ownersOfLabel(this.eventClass.type, term);
        if (owners.length > 1)
            return giveUp(term, 'several fields have this label: compare it with one of them');
        if (owners.length)
            return bindLabel(term, owners[0]);
        const truth = ['false', 'true'].indexOf(name);
        return truth < 0 ? undefined : bound(term, 'integer', () => truth);
    }

    /**
     * Beside an enumeration, a word is one of its labels or a field, but not another's label.
     * @param {Term} term @param {Term} word @param {Bound} first
     * @param {(second: Bound) => Bound | undefined} combine
     */
    beside(term, word, {field, evaluate}, combine) {
        const isWord = word.kind === 'name' || word.kind === 'text';
        const isLabel = field && isWord && rangesLabelled(field, word).length > 0;
        if (isLabel && (term.kind === '==' || term.kind === '!=')) {
            const label = word.name ?? '';
            word.wasBound = true;
            return bound(term, 'integer', event => {
                const value = /** @type {number | bigint | undefined} */ (evaluate(event));
                const hasLabel = value !== undefined && labelsOf(field, value).includes(label);
                return value === undefined ? value : Number(hasLabel === (term.kind === '=='));
            });
        }
        if (!isLabel && (field?.ranges || field?.flags.length) && this.isWordButNoField(word))
            return giveUp(word, 'the field beside it has no such label');
        const second = isLabel ? bindLabel(word, field) : this.bind(word);
        return second && combine(second);
    }

    /** @param {Term} term */
    infix(term) {
        /* The side that is a field goes first, so that the other can be read in its light. */
        const [a, b] = term.operands;
        const rightFirst =
            b.kind === 'name' && !this.isField(a) && (this.isField(b) || a.kind === 'text');
        const later = rightFirst ? a : b, first = this.bind(rightFirst ? b : a);
        if (!first) {
            if (this.isWordButNoField(later))
                later.lackedOther = true;
            else
                this.bind(later);
            return undefined;
        }
        return this.beside(term, later, first, second => {
            const [left, right] = rightFirst ? [second, first] : [first, second];
            if ((left.kind === 'text') !== (right.kind === 'text'))
                return giveUp(term, 'text and a number do not go together');
            if (!isComparison(term) && (left.kind !== 'integer' || right.kind !== 'integer'))
                return giveUp(term, 'this works only on integers');
            return bound(term, 'integer',
                infixEvaluator(term, roundedLike(left, right), roundedLike(right, left)));
        });
    }

    /** @param {Term} term */
    prefix(term) {
        const [inner] = term.operands;
        const operand = term.kind === '!' ? this.condition(inner, false) : this.bind(inner);
        if (!operand)
            return undefined;
        if (term.kind === '-' && operand.real !== undefined)
            return boundReal(term, -operand.real);
        if (operand.kind !== 'integer')
            return giveUp(term, 'this works only on integers');
        return bound(term, 'integer', prefixEvaluator(term.kind, operand.evaluate));
    }

    /**
     * If the whole `mustHold`, an && that lacks a side is as good as absent.
     * @param {Term} term @param {boolean} mustHold
     */
    logic(term, mustHold) {
        const [left, right] = term.operands.map(side => this.condition(side, mustHold)?.evaluate);
        const isThere = term.kind === '&&' && mustHold ? left && right : left || right;
        return isThere && bound(term, 'integer', logicEvaluator(term.kind, left, right));
    }

    /** @param {Term} term @param {boolean} mustHold */
    condition(term, mustHold) {
        const result = this.bind(term, mustHold);
        if (!result || result.kind === 'integer')
            return result;
        term.wasBound = false;
        return giveUp(term, 'this is not true or false: compare it with something');
    }

    /** @param {Term} term @returns {Bound | undefined} */
    bind(term, mustHold = false) {
        const {name, stream, clock} = this.eventClass, streamId = BigInt(stream);
        switch (term.kind) {
        case 'integer':
            return bound(term, 'integer', () => term.number);
        case 'real':
            return boundReal(term, Number(term.number));
        case 'text':
            return bound(term, 'text', () => term.name);
        case 'name':
            return this.name(term);
        case '$cycles':
            return clock ? bound(term, 'integer', event => event.cycles()) :
                           giveUp(term, 'the trace has no clock');
        case '$instance':
            return bound(term, 'integer', event => BigInt(event.instance()));
        case '$stream':
            return bound(term, 'integer', () => streamId);
        case '$name':
            return bound(term, 'text', () => name);
        case '||':
        case '&&':
            return this.logic(term, mustHold);
        default:
            return term.operands.length > 1 ? this.infix(term) : this.prefix(term);
        }
    }
}
