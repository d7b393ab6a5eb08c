/* Building the document. Text goes in as text nodes only, so a trace can never become markup. */

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Content} contents
 */
function element(tag, className = '', ...contents) {
    const made = document.createElement(tag);
    if (className)
        made.className = className;
    made.append(...contents);
    return made;
}

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * For text that may be cut off, and is often the same as before.
 * @param {HTMLElement} target @param {string} text
 */
function setText(target, text) {
    if (target.title !== text)
        target.title = target.textContent = text;
}

/** @param {string} text @param {() => void} action */
function linkButton(text, action) {
    const button = element('button', 'link', text);
    button.onclick = action;
    return button;
}

/** @param {string} colour the name of a variable in the style sheet */
function swatch(colour) {
    const square = element('span', 'swatch');
    square.style.background = `var(--${colour})`;
    return square;
}

/**
 * A value that does not fit beside its term moves under it whole.
 * @param {[string, Content][]} entries
 */
function definitionList(entries) {
    const list = element('dl', '', ...entries.map(([term, value]) =>
        element('div', '', element('dt', '', term), element('dd', '', value))));
    list.style.setProperty('--terms', `${longest(entries.map(([term]) => term))}ch`);
    return list;
}

/** @param {string[]} texts */
function longest(texts) {
    return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

/**
 * A name that may take a second line: from a space if it can, and else from after a separator.
 * @param {string} name
 */
function nameElement(name) {
    /** @param {string} word */
    const parts = word => word.split(/(?<=[_.:])/).flatMap(part => [part, element('wbr')]);
    const words = name.split(/( )/).map(
        word => word === ' ' ? word : element('span', 'word', ...parts(word)));
    const span = element('span', 'name', ...words);
    span.title = name;
    return span;
}

/**
 * Those that stay are not moved, so they keep the focus and the pointer.
 * @param {HTMLElement} parent @param {HTMLElement[]} children
 */
function setChildren(parent, children) {
    const wanted = new Set(/** @type {Element[]} */ (children));
    [...parent.children].filter(child => !wanted.has(child)).forEach(child => child.remove());
    let next = parent.firstElementChild;
    for (const child of children) {
        if (child === next)
            next = next.nextElementSibling;
        else
            parent.insertBefore(child, next);
    }
}

/**
 * @param {'th' | 'td'} tag @param {string} className @param {Content[]} contents
 * @param {number[]} numbers which columns hold numbers
 */
function reportLine(tag, className, contents, numbers = []) {
    return element('tr', className,
        ...contents.map(
            (content, i) => element(tag, numbers.includes(i) ? 'number' : '', content)));
}
