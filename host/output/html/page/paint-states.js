/* Painting the states of a `change` monitor as labelled spans. */

/**
 * The fields that tell a state: `to` and `from` of NAME_change, and then `value` of NAME_start.
 * Null for any other class.
 * @param {EventClass} eventClass @param {EventClass[]} classes @returns {FieldKey[] | null}
 */
function stateFields(eventClass, classes) {
    /** @type {(own: EventClass, names: string[]) => FieldKey[]} */
    const fields = (own, names) => {
        const leaves = plottableLeaves(own).filter(({path}) => path[0] >= own.contextCount);
        const fits = String(leaves.map(({name}) => name)) === String(names) &&
            leaves.every(({type}) => type.kind === 'integer');
        return fits ? leaves.map(leaf => ({kind: 'field', eventClass: own, leaf})) : [];
    };
    const stem = /^(.*_|)change$/.exec(eventClass.name)?.[1];
    const changes = stem === undefined ? [] : fields(eventClass, ['from', 'to']).reverse();
    const start = changes.length &&
        classes.find(({name, stream}) => name === `${stem}start` && stream === eventClass.stream);
    return changes.length ? [...changes, ...start ? fields(start, ['value']) : []] : null;
}

/**
 * A state ends at a loss. It is left out if the next change is from another state, as where a
 * filter has hidden a change between them.
 * @param {Sheet[]} sheets of those fields
 * @returns {{from: number, to: number, value: Scalar}[]}
 */
function stateSpans([to, from, start]) {
    /** @type {(Point & {previous?: Scalar})[]} */
    const points = [to, ...start ? [start] : []].flatMap(({data, columns}) => {
        const left = data === to.data ? from.data : null, {before, after, latests = []} = data;
        return [
            ...before ? [before] : [],
            ...columns.map(x => ({
                offset: data.firsts[x], value: latests[x],
                previous: left?.counts[x] === 1 ? left.latests?.[x] : undefined,
            })),
            ...after ? [{...after, previous: left?.after?.value}] : [],
        ];
    }).sort((a, b) => a.offset - b.offset);
    return points.flatMap(({offset, value}, i) => {
        const next = points[i + 1], {until, isCut} = to.reach(offset, next?.offset ?? to.knownEnd);
        const isBelied = !isCut && next?.previous !== undefined && next.previous != value;
        return isBelied || until <= 0 ? [] : [{from: offset, to: until, value}];
    });
}

/** @param {Surface} surface @param {Sheet[]} sheets @param {Type} type @param {string} colour */
function paintStates(surface, sheets, type, colour) {
    const [sheet] = sheets, top = LANE_PADDING - 2, height = surface.height - 2 * top;
    for (const {from, to, value} of stateSpans(sheets)) {
        const [left, right] =
            [from, to].map(at => Math.round(clamp(sheet.x(at), -2, surface.width)));
        const label = type.ranges?.findIndex(({low, high}) => low <= value && value <= high) ?? -1;
        surface.use(label < 0 ? colour : laneColour(label), 0.25);
        surface.pen.fillRect(left, top, right - left, height);
        surface.use('ink', 0.85);
        const text = (sheet.data.isRounded ? '\u2248' : '') + valueText(type, value);
        const room = Math.floor((right - left - 10) / surface.characterWidth);
        surface.writeWithin([text, ...label < 0 ? [] : [shortened(text, room)]], left, right);
    }
    surface.use(colour);
    for (const x of sheet.columns)
        surface.pen.fillRect(Math.round(sheet.x(sheet.data.firsts[x])), top, 1, height);
}
