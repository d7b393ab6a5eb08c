/* The latencies of a pair, in the statistics. */

const LONGEST_BAR_PIXELS = 280;

/**
 * @typedef {{cycles: string, ns: string, run: string}} Instant
 *
 * @typedef {object} PairFigures
 * @property {string} start
 * @property {string} end
 * @property {string | null} key
 * @property {'cycles' | 'ns'} unit
 * @property {string} count
 * @property {string} [unanswered]
 * @property {string} [interrupted]
 * @property {string} [unasked]
 * @property {string} [uncertain]
 * @property {string[]} remarks
 * @property {string} min
 * @property {string} max
 * @property {string} mean
 * @property {Instant} worst_start
 * @property {Instant} worst_end
 * @property {{low: string, high: string, count: string}[]} histogram
 */

/** @param {PairFigures} pair @param {() => void} showWorst */
function histogramOf({histogram, unit}, showWorst) {
    const most = Math.max(...histogram.map(({count}) => Number(count)));
    const lines = histogram.map(({low, high, count}, i) => {
        const bar = element('span', 'bar');
        bar.style.width = `${Math.max(2, LONGEST_BAR_PIXELS * Number(count) / most)}px`;
        const range = low === high ? grouped(low) : `${grouped(low)}\u2013${grouped(high)}`;
        const size = count === '0' ? element('span', 'muted', '0') :
                                     element('span', '', bar, grouped(count));
        const isWorst = i === histogram.length - 1;
        return reportLine('td', '', [isWorst ? linkButton(range, showWorst) : range, size], [0]);
    });
    const heading = reportLine('th', '', [unit === 'ns' ? 'Nanoseconds' : 'Cycles', 'Pairs'], [0]);
    return element('table', 'histogram', heading, ...lines);
}

/** @param {Page} page @param {PairFigures} pair @returns {[string, Content][]} */
function latencyFigures(page, pair) {
    /** @param {string} latency */
    const text = latency => pair.unit === 'ns' ? timeText(BigInt(latency)) :
                                                 counted(latency, 'cycle');
    const percentiles = Object.entries(pair).filter(([name]) => /^p\d/.test(name));
    /** @param {'start' | 'end'} edge */
    const place = edge => {
        const {cycles, ns} = pair[`worst_${edge}`];
        return linkButton(pair.unit === 'ns' ? timeText(BigInt(ns)) : `cycle ${grouped(cycles)}`,
            () => page.errands.add(() => goToWorst(page, pair, edge)));
    };
    const run = runCount(page.state) > 1 ? ` of run ${pair.worst_start.run}` : '';
    const worst = [place('start'), ' to ', place('end'), run];
    return [
        ['least', text(pair.min)],
        ['mean', `${roundedText(pair.mean)} ${pair.unit}`],
        ...percentiles.map(([name, latency]) =>
            /** @type {[string, Content]} */ ([name, text(String(latency))])),
        ['worst', element('span', '', `${text(pair.max)}, from `, ...worst)],
    ];
}

/** @param {Page} page @param {PairFigures} pair */
function pairReport(page, pair) {
    const title = `Latency from ${pair.start} to ${pair.end}${pair.key ? `, by ${pair.key}` : ''}`;
    const counts = Object.entries({
        'pairs': pair.count,
        'left out as uncertain': pair.uncertain,
        'starts with no end': pair.unanswered,
        'cut off by a loss, reset or limit': pair.interrupted,
        'ends with no start': pair.unasked,
    }).filter(([, count], i) => count && (!i || count !== '0'));
    const hasPairs = pair.count !== '0';
    const figures = definitionList([
        ...hasPairs ? latencyFigures(page, pair) : [],
        ...counts.map(
            ([name, count]) => /** @type {[string, Content]} */ ([name, grouped(count ?? 0)])),
    ]);
    return [
        element('h2', '', visible(title)),
        ...pair.remarks.map(
            remark => element('p', 'remark', `${remark[0].toUpperCase()}${remark.slice(1)}.`)),
        element('div', 'latency', figures,
            pair.histogram.length ?
                histogramOf(pair, () => page.errands.add(() => goToWorst(page, pair, 'start'))) :
                ''),
    ];
}

