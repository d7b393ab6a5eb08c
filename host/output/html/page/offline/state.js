/* What the page is told of the trace in its file. */

/** @param {Trace} trace */
function noticesOf({statistics, listed, summarised}) {
    const notices = [], salvaged = statistics?.salvaged_events ?? '0';
    if (!statistics)
        notices.push('This file is cut short. The end of the trace is missing, with any losses ' +
            'that it had, and so are the statistics.');
    else if (!listed)
        notices.push('There are no events to show.');
    if (summarised)
        notices.push(`The first ${counted(listed, 'event')} are listed. ` +
            `The other ${grouped(summarised)} are summarised: the statistics count them, and ` +
            'the lanes show roughly where they are. To reach them all, use ctfprobe view.');
    if (salvaged !== '0')
        notices.push(
            `Salvaged from damaged packets, and perhaps wrong: ${counted(salvaged, 'event')}.`);
    for (const pair of statistics?.pairs.filter(({remarks}) => remarks.length) ?? [])
        notices.push(`${pairTitle(pair)}: some pairs are in doubt, so bars may be missing or ` +
            'wrong. The statistics say why.');
    return notices;
}

/** @param {Loss[]} losses */
function totalOfLosses(losses) {
    return {
        count: losses.reduce((sum, {count}) => sum + count, 0),
        events: losses.reduce((sum, {events}) => sum + BigInt(events ?? 0), 0n),
        isExact: losses.every(loss => loss.events && !loss.at_least && loss.count === 1),
    };
}

/** @param {Section} section @returns {SectionState} */
function stateOfSection(section) {
    const {key, run, unit, clock, first, last, lanes, gaps, trace} = section;
    const isComplete = Boolean(trace.statistics);
    return {
        key, unit, clock, first, last, isComplete,
        run: run.number,
        expectedLast: isComplete ? last : last + (last - first) / 8n,
        lanes: lanes.map(({eventClass, count}) => ({eventClass, count})),
        rows: section.items.length,
        unlistedFrom: section.summaryFrom ?? undefined,
        losses: totalOfLosses(gaps.map(({loss}) => loss)).count,
        doubtful: section.doubtfulRows.length,
        matches: 0,
        foundLines: 0,
    };
}

/** @param {Trace} trace @param {Section[]} sections @param {string} name @returns {TraceState} */
function stateOfTrace(trace, sections, name) {
    const lost = totalOfLosses([...trace.losses.values()]);
    return {
        name, classes: trace.classes, streams: trace.streams(), pairs: trace.pairs,
        sections: sections.map(stateOfSection),
        progress: null, findProgress: null, isLive: false, isFixed: true, generation: 0,
        lost: {...lost, isExact: lost.isExact && Boolean(trace.statistics)},
        notices: noticesOf(trace),
    };
}
