/* Finding the event at which a field has a value: a peak of its plot, or its least or its most. */

/** @typedef {{kind: 'field', eventClass: EventClass, leaf: Leaf}} FieldKey */

/**
 * An offset beyond 2^53 is rounded, so this errs to the early side.
 * @param {Columns} range @param {number} offset
 */
function tickOfOffset({begin}, offset) {
    return begin + BigInt(Math.floor(offset < 2 ** 53 ? offset : offset * (1 - 2 ** -52)));
}

/**
 * Several events of one tick may have the field.
 * @param {Page} page @param {FieldKey} track @param {Columns} range @param {Point} point
 */
async function eventOfPoint({source, section}, track, range, {offset, value}) {
    const first = await source.seek(section.key, track, {tick: tickOfOffset(range, offset)}, 1);
    for (let item = first; item && 'values' in item && Number(item.tick - range.begin) <= offset;) {
        if (scalarOf(track.leaf, item.values) == value)
            return item;
        item = await source.seek(section.key, track, {row: item.row + 1}, 1);
    }
    return first;
}

/**
 * Waits until the field has been read in all of the ticks, if it ever will be.
 * @param {Page} page @param {TickRange} ticks @param {FieldKey[]} tracks
 */
async function wholePicture(page, {section, first, last}, tracks) {
    const range = oneColumn(first, last);
    for (;;) {
        const {version} = page, picture = await page.source.picture(section, range, tracks);
        if (page.state.isFixed ||
            picture.tracks.every(({knownUntil}) => knownUntil >= last - first))
            return picture;
        if (version === page.version)
            await page.errands.nextChange();
    }
}

/**
 * Those that count together under one name in the statistics.
 * @param {EventClass} eventClass @param {string} name @returns {FieldKey[]}
 */
function fieldsNamed(eventClass, name) {
    return plottableLeaves(eventClass)
        .filter(leaf => nameInStatistics(eventClass, leaf) === name.replace(/'+$/, ''))
        .map(leaf => ({kind: 'field', eventClass, leaf}));
}

/**
 * Goes to the first event that has the least or the most of a field of the statistics.
 * @param {Page} page @param {{event: string, field: string, value: string, isMost: boolean}} wanted
 * @param {TickRange | null} within
 */
async function goToExtreme(page, {event, field, value, isMost}, within) {
    for (const {key, first, last, lanes} of page.state.sections) {
        const tracks = lanes.flatMap(
            ({eventClass}) => eventClass.name === event ? fieldsNamed(eventClass, field) : []);
        if (!tracks.length || (within && within.section !== key))
            continue;
        const picture = await wholePicture(page, within ?? {section: key, first, last}, tracks);
        const [best] = picture.tracks.flatMap((data, i) => {
            const point = extremeOf(data, isMost);
            const isWanted = typeof point?.value === 'bigint' && !data.isRounded ?
                String(point.value) === value : Number(point?.value) === Number(value);
            return point && isWanted ? [{point, track: tracks[i]}] : [];
        }).sort((a, b) => a.point.offset - b.point.offset);
        if (!best)
            continue;
        page.enterSection(key);
        const item = await eventOfPoint(page, best.track, picture.range, best.point);
        page.plotted.add(`${event}.${best.track.leaf.name}`);
        return item && goToItem(page, item);
    }
    page.say('No event that can be shown here has that value.');
}

/**
 * The first point with the least or the most value. Null if there is none.
 * @param {TrackData} data @param {boolean} isMost @returns {Point | null}
 */
function extremeOf({counts, lows = [], highs = [], lowAts, highAts}, isMost) {
    const values = isMost ? highs : lows, offsets = isMost ? highAts : lowAts;
    let best = -1;
    counts.forEach((count, x) => {
        if (count && (best < 0 || (isMost ? values[x] > values[best] : values[x] < values[best])))
            best = x;
    });
    return best < 0 || !offsets ? null : {offset: offsets[best], value: values[best]};
}
