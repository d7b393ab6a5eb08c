/* What the keys do. The buttons of the header do some of the same. */

const ZOOM_STEP = 1.6;

/**
 * About the pointer, or else the selection if that is in view. A live view keeps to the end.
 * @param {Page} page @param {number} factor
 */
function zoomBy(page, factor) {
    const {view, timeline, selectedInView} = page;
    view.zoom(factor, timeline.pointer.position?.x ??
        (selectedInView ? view.xOfTick(selectedInView.tick) : undefined));
    page.viewMoved(true);
}

/** @param {Page} page @param {number} share of the view */
function panBy(page, share) {
    page.view.pan(page.view.width * share);
    page.viewMoved();
}

/** @param {Page} page */
function showAll(page) {
    page.view.showAll();
    page.viewMoved(true);
}

/** @param {Page} page */
function markSelection(page) {
    page.selectRange(null);
    page.mark = page.selected?.tick ?? null;
    page.say(page.selected ? 'Marked. Select another event to measure to it.' :
                             'Select an event first.');
}

/** @param {Page} page @param {string} text as typed in the Go to box */
function goToTyped(page, text) {
    const {section} = page, word = text.replace(/[\s,_]/g, '').replace('\u00b5', 'u');
    const tick = /^\d+\.\d*c?$/.test(word) ? null : parseTick(section, word);
    if (tick !== null)
        return goToTick(page, tick);
    const forms = {
        cycles: 'a cycle, or a time such as 1.5ms',
        ns: 'a time, such as 1.5ms',
        events: 'an event\'s number'
    };
    page.say(`Go to takes ${forms[section.unit]}.`);
    return byId('go').focus();
}

/** @param {Page} page */
function focusPanel({panel}) {
    byId(panel.tab === 'events' ? 'table' : panel.tab).focus();
}

/** @typedef {Partial<Record<string, () => unknown>>} Actions by the key's name in lower case */

/** @param {Page} page @param {HTMLInputElement} box @param {1 | -1} direction @returns {Actions} */
function keysOfBox(page, box, direction) {
    const {errands, finder} = page;
    return {
        escape: () => focusPanel(page),
        enter: () => {
            if (box !== finder.box) {
                focusPanel(page);
                return errands.add(() => goToTyped(page, box.value));
            }
            finder.takeTyped();
            errands.add(() => finder.step(direction));
        },
    };
}

/** @param {Page} page @returns {Actions} those that need no answer from the source */
function keysOfView(page) {
    /** @param {string} id */
    const enter = id => {
        const box = /** @type {HTMLInputElement} */ (byId(id));
        box.focus();
        box.select();
    };
    return {
        w: () => zoomBy(page, 1 / ZOOM_STEP),
        s: () => zoomBy(page, ZOOM_STEP),
        a: () => panBy(page, -1 / 8),
        d: () => panBy(page, 1 / 8),
        f: () => showAll(page),
        l: () => page.follow(!page.isFollowing),
        g: () => enter('go'),
        '/': () => enter('find'),
    };
}

/** @param {Page} page @returns {Actions} */
function keysOfErrands(page) {
    const {table} = page;
    return {
        n: () => leaveView(page, 1),
        p: () => leaveView(page, -1),
        m: () => markSelection(page),
        z: () => zoomToRange(page),
        escape: () => page.range || page.mark !== null ? page.selectRange(null) : page.select(null),
        arrowleft: () => stepInLane(page, -1),
        arrowright: () => stepInLane(page, 1),
        ...page.panel.tab === 'events' && {
            arrowup: () => table.step(-1),
            arrowdown: () => table.step(1),
            pageup: () => table.step(-table.linesInSight),
            pagedown: () => table.step(table.linesInSight),
            home: () => table.goToLine(0),
            end: () => table.goToLine(Infinity),
        },
    };
}

/** @param {Page} page @param {KeyboardEvent} event */
function pressKey(page, event) {
    const {target, shiftKey} = event, key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement)
        return;
    const isTyping = target instanceof HTMLInputElement;
    const action = (isTyping ? keysOfBox(page, target, shiftKey ? -1 : 1) : keysOfView(page))[key];
    const errand = !isTyping && keysOfErrands(page)[key];
    if (action || errand)
        event.preventDefault();
    /* A key that is held down must not run on after it is let go. */
    if (event.repeat && page.errands.isBusy)
        return;
    action?.();
    if (errand)
        page.errands.add(errand);
}
