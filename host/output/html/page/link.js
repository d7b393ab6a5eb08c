/* The view as the URL's fragment, so that it can be linked. docs/timeline.md lists the keys. */

/** @param {Page} page */
function linkOf(page) {
    const {state, section, view, isFollowing, selected, range, plotted, finder, panel} = page;
    const link = new URLSearchParams();
    if (section !== state.sections[0] && !isFollowing)
        link.set('run', section.key);
    if (!view.isWhole && !isFollowing) {
        link.set('begin', tickWord(section, view.begin));
        link.set('end', tickWord(section, view.end));
    }
    if (selected && !isFollowing)
        link.set('row', String(selected.row + 1));
    if (range && !isFollowing) {
        link.set('from', tickWord(section, range.first));
        link.set('to', tickWord(section, range.last));
    }
    plotted.forEach(name => link.append('plot', name));
    if (finder.query)
        link.set('find', finder.query);
    if (panel.tab !== TABS[0])
        link.set('tab', panel.tab);
    if (page.prefersTime)
        link.set('axis', 'time');
    return String(link);
}

/** @param {Page} page @param {URLSearchParams} link */
async function followPlaceOfLink(page, link) {
    const {errands} = page, row = Number(link.get('row')) - 1;
    await errands.untilRead(() => page.section.rows);
    const [begin, end, from, to, at] = ['begin', 'end', 'from', 'to', 'at'].map(
        key => parseTick(page.section, link.get(key), key === 'end' || key === 'to'));
    await errands.untilRead(() => !(row >= page.section.rows) &&
        [begin, end].every(tick => tick === null || tick <= page.section.last));

    const {section, view, source} = page;
    const first = begin ?? section.first, last = end ?? section.last;
    const hasView = (begin ?? end) !== null && first <= last;
    if (hasView)
        view.show(first, last);
    page.viewMoved();
    if (from !== null && to !== null)
        page.selectRange(inOrder(from, to));
    if (at !== null)
        await goToTick(page, at, hasView);
    else if (Number.isInteger(row) && row >= 0 && row < section.rows)
        page.select((await source.lines(section.key, false, row, 1))[0]);
}

/**
 * For an errand. What makes no sense in a link is passed over.
 * @param {Page} page @param {string} fragment
 */
async function followLink(page, fragment) {
    const link = new URLSearchParams(fragment);
    const hasPlace = ['run', 'begin', 'end', 'from', 'at', 'row'].some(key => link.has(key));
    const named = () => page.state.sections.find(({key}) => key === (link.get('run') ?? key));
    page.plotted = new Set(link.getAll('plot'));
    page.prefersTime = link.get('axis') === 'time';
    page.isFollowing = page.state.isLive && !hasPlace;
    await page.finder.start(page.finder.box.value = link.get('find') ?? '');
    await page.errands.untilRead(named);
    page.showSection(named() ?? page.state.sections[0]);
    page.takeState();
    if (hasPlace)
        await followPlaceOfLink(page, link);
    page.panel.tab = TABS.find(tab => tab === link.get('tab')) ?? TABS[0];
    if (page.plotted.size)
        page.timeline.reveal(track => track.isPlot);
}
