/* The statistics of a range, or of the whole trace: every run, and the summarised events too. */

const MOST_LABEL_SHARES = 8;

/**
 * As `ctfprobe stats -f json` gives them, with each number as its text.
 * @typedef {object} Statistics
 * @property {string} events
 * @property {string} [salvaged_events]
 * @property {string | null} per_second
 * @property {string | null} [lost_seconds]
 * @property {Record<string, ClassFigures>} classes
 * @property {PairFigures[]} pairs
 *
 * @typedef {object} ClassFigures
 * @property {string} count
 * @property {string | null} per_second
 * @property {string | null} bits
 * @property {Record<string, FieldFigures>} fields
 *
 * @typedef {object} FieldFigures
 * @property {string} count
 * @property {string | null} [min]
 * @property {string | null} [max]
 * @property {string | null} [mean]
 * @property {string | null} [min_length]
 * @property {string | null} [max_length]
 * @property {string} [not_finite]
 * @property {Record<string, string>} [labels]
 * @property {string} [unlabelled]
 */

/** @param {string | null | undefined} real */
function roundedText(real) {
    if (real === null || real === undefined)
        return '';
    const value = Number(real), size = Math.abs(value);
    if (size >= 1e15 || (size && size < 1e-3))
        return value.toExponential(3);
    return size >= 1000 ? grouped(Math.round(value)) : String(Number(value.toPrecision(4)));
}

/** @param {string} part @param {string} whole */
function shareText(part, whole) {
    const percent = 100 * Number(part) / Number(whole);
    if (percent && percent < 0.05)
        return '<0.1%';
    return percent >= 99.95 && part !== whole ? '>99.9%' : `${(percent || 0).toFixed(1)}%`;
}

/** @param {FieldFigures} figures */
function fieldRemarks({count, labels, unlabelled = '0', not_finite, min_length, max_length}) {
    if (min_length)
        return `text of ${min_length} to ${max_length} bytes`;
    if (!labels)
        return not_finite ? `${grouped(not_finite)} not finite` : '';
    const shares = [...Object.entries(labels), ['no label', unlabelled]]
        .filter(([, part]) => part !== '0').sort((a, b) => Number(b[1]) - Number(a[1]))
        .map(([label, part]) => `${visible(label)}\u00a0${shareText(part, count)}`);
    const others = shares.splice(MOST_LABEL_SHARES).length;
    return shares.join(', ') + (others ? `, and ${others} more` : '');
}

/**
 * By their names in the statistics.
 * @param {EventClass | undefined} eventClass
 */
function typesByName(eventClass) {
    /** @type {Map<string, Type>} */
    const types = new Map();
    /** @param {Type} type @param {string} name */
    const add = (type, name) => {
        if (type.form !== 'null')
            types.set(name, type);
        for (const child of type.children)
            add(child, childName(type, name, child));
    };
    eventClass?.type.children.forEach((type, i) =>
        add(type, (i < eventClass.contextCount ? 'context.' : '') + type.name));
    return types;
}

/**
 * @param {string} name @param {FieldFigures} figures @param {Type | undefined} type
 * @param {(value: string, isMost: boolean) => void} goTo
 */
function fieldCells(name, figures, type, goTo) {
    const bounds = [figures.min, figures.max].map((bound, i) => {
        if (!bound)
            return '';
        const text = type?.kind !== 'integer' || !/^-?\d+$/.test(bound) ? bound :
            type.base === 10 ? grouped(bound) : integerText(type, BigInt(bound));
        return linkButton(text, () => goTo(bound, i === 1));
    });
    return [
        visible(name), ...bounds, figures.labels ? '' : roundedText(figures.mean),
        fieldRemarks(figures)
    ];
}

/** @param {Page} page @param {Statistics} statistics @param {TickRange | null} range */
function classReport(page, {classes, events}, range) {
    const numbers = [1, 2, 3, 4, 6, 7, 8], all = Object.entries(classes);
    const titles = [
        'Event', 'Count', 'Share', all.some(([, one]) => one.per_second) ? 'Per second' : '',
        all.some(([, one]) => one.bits) ? 'Bits' : '', 'Field', 'Least', 'Most', 'Mean', '',
    ];
    const report = element('table', 'report', reportLine('th', '', titles, numbers));
    const classesByName = new Map(page.state.classes.map(one => [one.name, one]));
    for (const [event, {count, per_second, bits, fields}] of all) {
        const eventClass = classesByName.get(event), types = typesByName(eventClass);
        const own = [
            element('span', 'title', swatch(eventClass?.colour ?? 'rule'), visible(event)),
            grouped(count), shareText(count, events), roundedText(per_second), roundedText(bits),
        ];
        const lines = Object.entries(fields).map(([field, figures]) =>
            fieldCells(field, figures, types.get(field), (value, isMost) =>
                page.errands.add(() => goToExtreme(page, {event, field, value, isMost}, range))));
        const [first = Array(5).fill(''), ...others] = lines;
        report.append(reportLine('td', 'first', [...own, ...first], numbers));
        for (const cells of others)
            report.append(reportLine('td', '', [...own.map(() => ''), ...cells], numbers));
    }
    return report;
}

/** @param {TraceState} state */
function runCount({sections}) {
    return new Set(sections.map(({run}) => run)).size;
}

/** @param {Page} page @param {Statistics | null} statistics @param {TickRange | null} range */
function statisticsReport(page, statistics, range) {
    if (!statistics)
        return [element('p', 'muted', 'The statistics were in the missing part of the file.')];
    const runs = range ? 1 : runCount(page.state);
    const title = counted(statistics.events, 'event') + (runs > 1 ? ` in ${runs} runs` : '') +
        (statistics.per_second ? `, ${roundedText(statistics.per_second)} a second` : '') +
        (statistics.per_second && Number(statistics.lost_seconds) ? ' outside the losses' : '');
    const hint = 'For the latency between two events, give --pair START,END[,KEY].';
    return [
        ...statistics.pairs.flatMap(pair => pairReport(page, pair)),
        element('h2', '', title),
        statistics.events === '0' ? '' : classReport(page, statistics, range),
        page.state.pairs.length || range ? '' : element('p', 'muted', hint),
    ];
}
