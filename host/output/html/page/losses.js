/* The list of losses. */

const MOST_LISTED_LOSSES = 1000;

/** @param {Page} page @param {boolean} isComplete the whole trace is known */
async function lossReport(page, isComplete) {
    const losses = await page.source.losses(MOST_LISTED_LOSSES), {lost} = page.state;
    const hasRuns = runCount(page.state) > 1;
    const titles = ['Loss', ...hasRuns ? ['Run'] : [], 'From', 'To', 'Cause', 'Where'];
    const report = element('table', 'report', reportLine('th', '', titles));
    for (const item of losses) {
        const {loss} = item;
        report.append(reportLine('td', 'first', [
            linkButton(lossTitle(loss), () => page.errands.add(() => goToLoss(page, item))),
            ...hasRuns ? [loss.run ?? '1'] : [],
            lossEdgeText(loss, 'begin'),
            lossEdgeText(loss, 'end'),
            visible(loss.cause),
            loss.file && `${visible(loss.file)}, byte ${grouped(loss.offset)}`,
        ]));
    }
    const rest = page.state.isFixed ? 'is missing' : 'has not been read yet';
    const note = !isComplete ? `The rest of the trace ${rest}, and may have losses.` :
        losses.length ? '' : 'The trace reports no losses.';
    const limit = `These are the first ${grouped(MOST_LISTED_LOSSES)}. The table has the rest.`;
    return [
        note && element('p', isComplete ? 'muted' : 'remark', note),
        lost.count > MOST_LISTED_LOSSES ? element('p', 'muted', limit) : '',
        losses.length ? report : '',
    ];
}
