/* The view as the URL's fragment, so that it can be linked. docs/timeline.md lists the keys. */

/** @param {Page} page */
function linkOf({section, sections, view, timeline, selected, plotted, search, tab, prefersTime}) {
    const link = new URLSearchParams(), suffix = {cycles: 'c', ns: 'ns', events: ''}[section.unit];
    if (section !== sections[0])
        link.set('run', section.key);
    if (view.span < timeline.whole.span) {
        link.set('begin', view.begin + suffix);
        link.set('end', view.end + suffix);
    }
    if (selected >= 0)
        link.set('row', String(selected + 1));
    plotted.forEach(name => link.append('plot', name));
    if (search)
        link.set('find', search.query);
    if (tab !== TABS[0])
        link.set('tab', tab);
    if (prefersTime)
        link.set('axis', 'time');
    return String(link);
}

/**
 * Null if the text is no time on this axis.
 * @param {Section} section @param {string | null} text @param {boolean} isEnd
 */
function tickOfLink(section, text, isEnd) {
    const time = parseTime(text ?? '');
    if (!time || (time.isTime ? section.unit === 'events' : section.unit === 'ns'))
        return null;
    if (!time.isTime)
        return time.count;
    return isEnd ? section.tickOfTime(time.count + 1n) - 1n : section.tickOfTime(time.count);
}

/**
 * What makes no sense in a link is passed over.
 * @param {Page} page @param {string} fragment
 */
function followLink(page, fragment) {
    const link = new URLSearchParams(fragment);
    page.plotted = new Set(link.getAll('plot'));
    page.prefersTime = link.get('axis') === 'time';
    page.showTab(TABS.find(tab => tab === link.get('tab')) ?? TABS[0]);
    page.showSection(page.sections.find(({key}) => key === link.get('run')) ?? page.sections[0]);
    page.find(link.get('find') ?? '');

    const {section, view, table} = page;
    const begin = tickOfLink(section, link.get('begin'), false);
    const end = tickOfLink(section, link.get('end'), true);
    const hasRange = (begin ?? end) !== null && (begin ?? section.first) <= (end ?? section.last);
    if (hasRange) {
        view.show(begin ?? section.first, end ?? section.last);
        table.scrollTo(table.lineFrom(section.rowFrom(view.begin)));
    }
    const at = tickOfLink(section, link.get('at'), false);
    const row = at === null ? Number(link.get('row')) - 1 : section.rowFrom(at);
    if (row in section.items)
        page.select(row);
    if (at !== null && !hasRange)
        page.zoomToTick(at);
}
