/* The list of losses. */

const MOST_LISTED_LOSSES = 1000;

/** @param {Page} page */
function lossReport(page) {
    const losses = [...page.trace.losses], hasRuns = page.trace.runs.size > 1;
    if (!losses.length)
        return [element('p', 'muted', 'The trace reports no losses.')];
    const titles = ['Loss', ...hasRuns ? ['Run'] : [], 'From', 'To', 'Cause', 'Where'];
    const report = element('table', 'report', reportLine('th', '', titles));
    for (const [item, loss] of losses.slice(0, MOST_LISTED_LOSSES))
        report.append(reportLine('td', 'first', [
            linkButton(lossTitle(loss), () => page.goToLoss(item)),
            ...hasRuns ? [loss.run ?? '1'] : [],
            lossEdgeText(loss, 'begin'),
            lossEdgeText(loss, 'end'),
            visible(loss.cause),
            loss.file && `${visible(loss.file)}, byte ${grouped(loss.offset)}`,
        ]));
    const note = `These are the first ${grouped(MOST_LISTED_LOSSES)}. The table has the rest.`;
    return losses.length > MOST_LISTED_LOSSES ? [element('p', 'muted', note), report] : [report];
}
