/* The ways to go somewhere in the trace. Each is for an errand. */

/** How many rows to each side a jump from the whole trace brings into view. */
const NEIGHBOURS = 25;

/** The most rows of one tick that are looked through for an event. */
const MOST_ROWS_A_TICK = 1000;

/** @param {Page} page @param {Item} item */
async function zoomToNeighbours({source, section, view}, {row, tick}) {
    const from = Math.max(0, row - NEIGHBOURS), count = row + NEIGHBOURS + 1 - from;
    const reaches = (await source.lines(section.key, false, from, count))
        .filter(other => Math.abs(other.row - row) === NEIGHBOURS)
        .map(other => Math.abs(Number(other.tick - tick)));
    view.centre(tick, Math.max(2 * Math.min(...reaches), 4 * FEWEST_TICKS));
}

/**
 * Selects it, and brings it into view at the same zoom; or closer, from the whole.
 * @param {Page} page @param {Item} item
 */
async function goToItem(page, item) {
    const {view} = page, x = view.xOfTick(item.tick);
    if (view.isWhole)
        await zoomToNeighbours(page, item);
    else if (x < 0 || x >= view.width - WIDEST_MARK)
        view.centre(item.tick);
    page.select(item);
}

/**
 * Goes to a track's next item from a place, or says that there is none.
 * @param {Page} page @param {TrackKey} track @param {Place} from @param {1 | -1} direction
 * @param {string} what
 */
async function goAlong(page, track, from, direction, what) {
    const {source, section} = page, item = await source.seek(section.key, track, from, direction);
    if (item)
        return goToItem(page, item);
    const limit = section.unlistedFrom !== undefined ? ' is listed' :
        section.isComplete || direction < 0 ? '' : incompleteText(page.state);
    page.say(`No ${direction > 0 ? 'later' : 'earlier'} ${what}${limit}.`);
}

/**
 * Where a step starts: beside the selection, or else at the left of the view.
 * @param {Page} page @param {1 | -1} direction @returns {Place}
 */
function startOfStep({selectedInView, view}, direction) {
    return selectedInView ? {row: selectedInView.row + Number(direction > 0)} :
                            {tick: direction > 0 ? view.begin : view.end + 1n};
}

/** @param {Page} page @param {1 | -1} direction */
function stepInLane(page, direction) {
    const item = page.selectedInView, from = startOfStep(page, direction);
    if (!item)
        return goAlong(page, {kind: 'all'}, from, direction, 'event');
    return 'loss' in item ? goAlong(page, {kind: 'losses'}, from, direction, 'loss') :
        goAlong(page, {kind: 'lane', eventClass: item.eventClass}, from, direction,
            visible(item.eventClass.name));
}

/**
 * To the nearest event outside the view, however long the design was idle.
 * @param {Page} page @param {1 | -1} direction
 */
function leaveView(page, direction) {
    const tick = direction > 0 ? page.view.end + 1n : page.view.begin;
    return goAlong(page, {kind: 'all'}, {tick}, direction, 'event outside the view');
}

/**
 * Selects the first event at or after a tick. The view gets both.
 * @param {Page} page @param {bigint} tick @param {boolean} keepsView as far as it can
 */
async function goToTick(page, tick, keepsView = false) {
    await page.errands.untilRead(() => page.section.last >= tick);
    const {source, section, view} = page, isWhole = view.isWhole && !keepsView;
    const item = await source.seek(section.key, {kind: 'all'}, {tick}, 1);
    if (item && isWhole)
        await zoomToNeighbours(page, item);
    if (!keepsView)
        view.centre(tick, item || !isWhole ? view.span : view.span / 100);
    if (item && !view.holds(item.tick)) {
        const kept = keepsView ? item.tick < view.begin ? view.end : view.begin : tick;
        const {first, last} = inOrder(kept, item.tick);
        view.show(first, last, 0.05);
    }
    page.select(item);
    page.viewMoved();
    if (item?.tick !== tick)
        page.say(item ? `The next event is ${distanceText(section, item.tick - tick)} later.` :
                        `No event is listed from ${tickText(section, tick)} on.`);
}

/**
 * The first event at a tick that passes a test.
 * @param {Page} page @param {bigint} tick @param {(event: EventItem) => boolean} isWanted
 */
async function eventAt({source, section}, tick, isWanted) {
    const from = await source.lineAt(section.key, false, {tick});
    const to = await source.lineAt(section.key, false, {tick: tick + 1n});
    const items =
        await source.lines(section.key, false, from, Math.min(to - from, MOST_ROWS_A_TICK));
    return items.find(item => !('loss' in item) && isWanted(item)) ?? null;
}

/**
 * After the source has numbered its rows anew.
 * @param {Page} page @param {Item} old
 */
async function selectAgain(page, old) {
    /** @param {EventItem} event */
    const text = ({eventClass, stream, values}) => [eventClass.name, stream, values].join();
    if (!('loss' in old))
        page.selected ??= await eventAt(page, old.tick, event => text(event) === text(old));
}

/**
 * Selects a pair's time as the range, and one of its two events.
 * @param {Page} page @param {PairName} pair @param {{first: bigint, last: bigint}} ticks
 * @param {'start' | 'end'} edge
 */
async function selectPair(page, pair, ticks, edge) {
    const event = await eventAt(page, edge === 'start' ? ticks.first : ticks.last,
        ({eventClass}) => fitsGlob(pair[edge], eventClass.name));
    page.selectRange(ticks);
    page.select(event);
    if (!event)
        page.say(`The ${edge} of this pair is not listed.`);
}

/** @param {Page} page @param {PairFigures} pair @param {'start' | 'end'} edge */
async function goToWorst(page, pair, edge) {
    const {worst_start: from, worst_end: to} = pair;
    page.enterSection(from.run);
    const {section} = page, [first, last] = [from, to].map(({cycles, ns}) =>
        section.clock && pair.unit === 'cycles' ? BigInt(cycles) : tickOfTime(section, BigInt(ns)));
    page.view.show(first, last, 0.25);
    await selectPair(page, pair, {first, last}, edge);
    page.viewMoved();
}

/** @param {Page} page @param {LossItem} loss */
function goToLoss(page, loss) {
    page.enterSection(loss.section);
    page.view.show(loss.tick, loss.lastTick, 0.25);
    page.select(loss);
}
