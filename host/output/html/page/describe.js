/* An event, a loss or a pair in words, for the tooltip and the details. */

const LONGEST_SHOWN_TEXT = 20000;

/** @param {Loss} loss */
function lossTitle(loss) {
    if (loss.count > 1)
        return `${grouped(loss.count)} more losses`;
    if (loss.events)
        return `${loss.at_least ? 'at least ' : ''}${counted(loss.events, 'event')} lost`;
    return loss.loss.replaceAll('_', ' ');
}

/** @param {Loss} loss @param {'begin' | 'end'} edge */
function lossEdgeText(loss, edge) {
    const cycles = loss[`${edge}_cycles`];
    return cycles === null ? 'not known' : `cycle ${grouped(cycles)}`;
}

/** @param {string} text */
function abridged(text, most = LONGEST_SHOWN_TEXT) {
    return text.length > most ?
        `${text.slice(0, most)}\u2026 (${grouped(text.length - most)} more characters)` :
        text;
}

/** @param {Loss} loss */
function describeLoss(loss) {
    return [
        element('h2', '', swatch('loss'), lossTitle(loss)),
        element('p', '', visible(loss.cause)),
        definitionList([
            ['from', lossEdgeText(loss, 'begin')],
            ['to', lossEdgeText(loss, 'end')],
            ['stream', streamText(loss.stream, loss.instance)],
            ['file', visible(loss.file)],
            ['byte', grouped(loss.offset)],
        ]),
    ];
}

/** @param {Type} type @param {Value} value */
function valueTextInFull(type, value) {
    const text = valueText(type, value);
    if (typeof value !== 'number' && typeof value !== 'bigint')
        return abridged(text);
    const other = labelsOf(type, value).length ? integerText(type, value) : String(value);
    return other === text ? text :
                            element('span', '', text, element('span', 'muted', ` (${other})`));
}

/**
 * @param {Axis} axis @param {Item} item
 * @param {bigint | null} origin a tick to give its distance from @param {string} originName
 */
function describeItem(axis, item, origin, originName) {
    if ('loss' in item)
        return describeLoss(item.loss);
    const {eventClass, tick, cycles, ns, stream, doubt, values} = item, printed = displayText(item);
    /** @type {[string, Content][]} */
    const place = cycles === null || ns === null ?
        [] :
        [['cycle', grouped(cycles)], ['time', timeText(ns)]];
    place.push(['stream', stream]);
    if (doubt)
        place.push([doubt, doubt === 'salvaged' ? 'from a damaged packet: it may be wrong' :
            'from a packet that is cut short']);
    const fields = eventClass.type.children.map((type, i) =>
        /** @type {[string, Content]} */ ([visible(type.name), valueTextInFull(type, values[i])]));
    const {first, last} = inOrder(origin ?? tick, tick);
    const distance = `${tick < last ? '-' : '+'}${distanceText(axis, last - first)} ${originName}`;
    return [
        element('h2', '', swatch(eventClass.colour), nameElement(visible(eventClass.name))),
        origin === null ? '' : element('p', 'distance', distance),
        printed ? element('p', 'printed', abridged(visibleLines(printed))) : '',
        fields.length ? definitionList(fields) : '',
        definitionList(place),
    ];
}

/** @param {PairName} pair */
function pairTitle({start, end, key}) {
    return visible(`${start} \u2192 ${end}${key ? `, by ${key}` : ''}`);
}

/** @param {Axis} axis @param {{name: PairName, first: bigint, last: bigint}} pair */
function describePair(axis, {name, first, last}) {
    return [
        element('h2', '', swatch('accent'), pairTitle(name)),
        definitionList([
            ['latency', distanceText(axis, last - first)],
            ['from', tickText(axis, first)],
            ['to', tickText(axis, last)],
        ]),
    ];
}

function describeControls() {
    return [
        element('h2', '', 'No event is selected'),
        definitionList([
            ['wheel W S', 'zoom'],
            ['drag A D', 'pan'],
            ['F', 'show all'],
            ['\u2191 \u2193', 'step by line'],
            ['\u2190 \u2192', 'step in a lane'],
            ['P N', 'cross a gap'],
            ['G', 'go to a time'],
            ['/', 'find'],
            ['M', 'measure'],
            ['shift-drag', 'select a range'],
            ['Z', 'zoom to it'],
            ['lane name', 'plot fields'],
        ]),
    ];
}
