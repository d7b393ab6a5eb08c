/* An expression of --where as a test for each class, or the reason why it makes no sense. */

/** Why an expression has no answer. */
class Refusal extends Error {
    /** @param {string} cause @param {string} hint @param {number} at where in the expression */
    constructor(cause, hint, at) {
        super(cause);
        this.hint = hint;
        this.at = at;
    }

    /**
     * In the lines of the command line's message.
     * @param {string} expression
     */
    describe(expression) {
        const caret = `${' '.repeat([...expression.slice(0, this.at)].length)}^`;
        return `${this.message}\n${expression}\n${caret}${this.hint && `\nhint: ${this.hint}`}`;
    }
}

/** @param {string} what @param {number} at */
function beyondThePage(what, at) {
    return new Refusal(`this page cannot ${what}`, '\'ctfprobe decode --where\' can', at);
}

/**
 * A string beside $name is an event's name, and can be mistyped like any other.
 * @param {Term} term @param {EventClass[]} classes
 */
function checkEventName({kind, operands}, classes) {
    const text = operands.find(operand => operand.kind === 'text');
    if ((kind !== '==' && kind !== '!=') || !text || !operands.some(one => one.kind === '$name') ||
        classes.some(({name}) => name === text.name))
        return;
    const spelling = new Spelling(text.name ?? '');
    classes.forEach(({name}) => spelling.offer(name));
    const hint =
        /[*?]/.test(text.name ?? '') ? '\'==\' takes no wildcards, but --event does' : spelling.hint;
    throw new Refusal(`no event is named '${text.name}'`, hint, text.at);
}

/**
 * Blames the innermost term that made sense in no class.
 * @param {Term} term @param {EventClass[]} classes
 */
function checkBound(term, classes) {
    const {operands, name, trouble, at} = term;
    for (const operand of operands[0]?.lackedOther ? [...operands].reverse() : operands)
        checkBound(operand, classes);
    if (term.wasBound)
        return checkEventName(term, classes);
    const ofBits = 'only an array has [N]; for a bit, write \'x >> N & 1\'';
    const hint = term.spelling?.hint || (!trouble && name?.includes('[') ? ofBits : '');
    throw new Refusal(trouble ?? (name === undefined ? 'no one event has the fields of both sides' :
        `no event has a field or a label '${name}'`), hint, at);
}

/**
 * By class index: undefined if no such event can match. Throws a Refusal.
 * @param {string} expression @param {EventClass[]} classes
 */
function compileWhere(expression, classes) {
    const term = parseWhere(expression);
    const tests = classes.map(eventClass => new Binder(eventClass).condition(term, true)?.evaluate);
    checkBound(term, classes);
    return tests;
}
