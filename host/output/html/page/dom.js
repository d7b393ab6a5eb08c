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

/** @param {[string, Content][]} entries */
function definitionList(entries) {
    const list = element('dl');
    for (const [term, value] of entries)
        list.append(element('dt', '', term), element('dd', '', value));
    return list;
}

/** @param {string} text */
function addNotice(text) {
    byId('notices').append(element('p', '', text));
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
