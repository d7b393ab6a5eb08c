/* The head of the Range tab: what is selected, and how to keep it as a trace. */

/** @param {Page} page */
function zoomToRange(page) {
    if (!page.range)
        return;
    page.view.show(page.range.first, page.range.last, 0.05);
    page.viewMoved();
}

/**
 * Whether any loss reaches into a range.
 * @param {Source} source @param {TickRange} range
 */
async function hasLossWithin(source, {section, first, last}) {
    const {tracks} = await source.picture(section, oneColumn(first, last), [{kind: 'losses'}]);
    return Boolean(tracks[0].bars?.length);
}

/** @param {Source} source @param {TickRange} range @returns {Content[]} */
function savingControls(source, range) {
    const outcome = element('output');
    if (source.save) {
        const button = element('button', 'action', 'Save as a trace');
        button.onclick = async () => {
            button.disabled = true;
            outcome.textContent = 'Saving\u2026';
            outcome.textContent = await source.save?.(range).catch(error => error.message);
            button.disabled = false;
        };
        return [button, outcome];
    }
    try {
        const command = element('code', '', source.commandToSave?.(range) ?? '');
        const copy = element('button', 'action', 'Copy');
        copy.onclick = async () => {
            getSelection()?.selectAllChildren(command);
            await navigator.clipboard?.writeText(command.innerText)
                .then(() => outcome.textContent = 'Copied.',
                    error => outcome.textContent = error.message);
        };
        return [element('span', 'muted', 'To save it as a trace:'), command, copy, outcome];
    } catch (error) {
        return [element('span', 'muted', /** @type {Error} */ (error).message)];
    }
}

/** @param {Page} page @param {TickRange} range */
function rangeReport(page, range) {
    const {section} = page, {first, last} = range;
    const title = `From ${tickText(section, first)} to ${tickText(section, last)}: ` +
        distanceText(section, last - first);
    return [
        element('div', 'bar-of-controls', element('h2', '', title),
            linkButton('Zoom to it', () => zoomToRange(page)),
            linkButton('Clear', () => page.selectRange(null))),
        element('div', 'bar-of-controls', ...savingControls(page.source, range)),
    ];
}
