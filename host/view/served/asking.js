/* Questions to the server, and the forms of its answers. request.h has its side. */

const NO_SERVER = 'ctfprobe view has stopped, so only what is on screen is left.';

/** @typedef {Record<string, string | number | bigint | boolean>} Question */

/** @param {number} milliseconds */
function pauseFor(milliseconds) {
    return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/**
 * An argument that is false is left out.
 * @param {string} name @param {Question} question @param {RequestInit} options
 * @param {(text: string) => any} parse
 */
async function askServer(name, question, options = {}, parse = JSON.parse) {
    const query = new URLSearchParams(Object.entries(question)
        .filter(([, value]) => value !== false).map(([key, value]) => [key, String(value)]));
    const text = await fetch(`${name}?${query}`, options)
        .then(response => response.ok ? response.text() : Promise.reject(new Error()))
        .catch(error => Promise.reject(error.name === 'AbortError' ? error : new Error(NO_SERVER)));
    if (text.startsWith('{"refusal"'))
        throw new Error(JSON.parse(text).refusal);
    return parse(text);
}

/**
 * As JSON.parse(), but the numbers of a loss stay exact, as text.
 * @param {string} text
 */
function parseWithLosses(text) {
    return JSON.parse(text.replace(/"loss":(\{(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"}])*\})/g,
        (_, loss) => `"loss":${JSON.stringify(parseExactly(loss))}`));
}

/** @param {string} hex */
function cursorOfHex(hex) {
    const bytes = new Uint8Array(hex.length / 2);
    for (let i = 0; i < bytes.length; i++)
        bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
    return new Cursor(bytes);
}

/** @param {string} hex their records */
function classesOfHex(hex) {
    const cursor = cursorOfHex(hex), classes = [];
    while (cursor.at < cursor.bytes.length) {
        cursor.number();
        classes.push(makeEventClass(cursor.json()));
    }
    return classes;
}

/**
 * As JSON.parse(), but the numbers of a clock, and an origin, stay exact.
 * @param {string} text
 */
function parseState(text) {
    return JSON.parse(text.replace(/"(frequency|seconds|cycles|origin)":(-?\d+)/g, '"$1":"$2"'));
}
