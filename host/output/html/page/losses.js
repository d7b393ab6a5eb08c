/* The list of losses. */

const MOST_LISTED_LOSSES = 1000;

/** @param {Page} page */
function lossReport(page) {
    const losses = [...page.trace.losses], hasRuns = page.trace.runs.size > 1;
    if (!losses.length)
        return [element('p', 'muted', 'The trace reports no losses.')];
    const lines = losses.slice(0, MOST_LISTED_LOSSES).map(([item, loss]) => reportLine('td', 'first', [
        linkButton(lossTitle(loss), () => page.goToLoss(item)),
        ...hasRuns ? [loss.run ?? '1'] : [],
        lossEdgeText(loss, 'begin'),
        lossEdgeText(loss, 'end'),
        visible(loss.cause),
        loss.file && `${visible(loss.file)}, byte ${grouped(loss.offset)}`,
    ]));
    const heading = reportLine('th', '', ['Loss', ...hasRuns ? ['Run'] : [], 'From', 'To', 'Cause', 'Where']);
    const report = element('table', 'report', heading, ...lines);
    if (lines.length === losses.length)
        return [report];
    return [element('p', 'muted',
        `These are the first ${grouped(lines.length)}. The timeline and the table have the rest.`), report];
}
