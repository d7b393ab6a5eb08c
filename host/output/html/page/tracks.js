/* A track of the timeline is a label and a canvas. These are the ones for events and losses. */

const LANE_HEIGHT = 30;
const PICK_PIXELS = 6;

/**
 * What the pointer means: an event or a loss, or a pair that starts at that tick.
 * @typedef {{tick: bigint, item?: Item, pair?: {name: PairName, first: bigint, last: bigint}}} Spot
 */

class Track {
    /**
     * @param {string} className @param {number} height @param {HTMLElement} label
     * @param {TrackKey[]} keys what it asks the source for
     */
    constructor(className, height, label, keys = []) {
        this.height = height;
        this.label = label;
        this.keys = keys;
        this.isPlot = className === 'plot';
        this.surface = new Surface();
        this.element = element('div', `track ${className}`, label, this.surface.canvas);
        this.element.style.height = `${height}px`;
        /** @type {Answer | null} */
        this.answer = null;
        /** @type {(sheets: Sheet[]) => void} */
        this.paint = () => {};
        /** @type {(sheet: Sheet, x: number, y: number) => Promise<Spot | null>} */
        this.pick = async () => null;
        /** @type {(item: Item) => boolean} whether this is the item's own lane */
        this.holds = () => false;
    }

    /** @param {View} view */
    sheets(view) {
        const {answer} = this;
        return answer?.tracks.map((_, i) => new Sheet(view, answer, i)) ?? [];
    }

    /** @param {number} count */
    showCount(count) {
        setText(/** @type {HTMLElement} */ (this.label.lastElementChild), grouped(count));
        return this;
    }
}

/** @param {Item | null | undefined} item @returns {Spot | null} */
function spotOf(item) {
    return item ? {tick: item.tick, item} : null;
}

/** @param {Page} page @param {TrackKey} key @returns {Track['pick']} */
function markPicker(page, key) {
    return async (sheet, x) => {
        const middle = markWidth(sheet.view) / 2;
        /** @param {Mark} mark */
        const distance = ({offset}) => Math.abs(sheet.x(offset) + middle - x);
        const mark =
            leastBy(sheet.marks.filter(one => distance(one) <= PICK_PIXELS + middle), distance);
        if (!mark || mark.item)
            return spotOf(mark?.item);
        const item = await page.source.seek(
            page.section.key, key, {tick: tickOfOffset(sheet.range, mark.offset)}, 1);
        return spotOf(
            item && Math.abs(sheet.view.xOfTick(item.tick) - x) <= 2 * WIDEST_MARK ? item : null);
    };
}

/** @param {string} colour @param {string} name */
function laneLabel(colour, name) {
    const label =
        element('button', 'label', swatch(colour), nameElement(name), element('span', 'count'));
    label.disabled = true;
    return label;
}

/**
 * Events from any lanes, such as those that a search found.
 * @param {Page} page @param {'found' | 'doubtful'} kind @param {string} colour @param {string} name
 */
function rowsTrack(page, kind, colour, name) {
    const track = new Track('', LANE_HEIGHT, laneLabel(colour, name), [{kind}]);
    track.paint = ([sheet]) => paintLane(track.surface, sheet, colour, false);
    track.pick = markPicker(page, {kind});
    return track;
}

/** @param {Page} page */
function lossTrack(page) {
    const track = new Track('', LANE_HEIGHT, laneLabel('loss', 'Losses'), [{kind: 'losses'}]);
    track.paint = ([sheet]) => paintLosses(track.surface, lossStretches(sheet));
    track.pick = async (sheet, x) => {
        const bar = lossStretches(sheet).find(
            ({left, right}) => x >= left - PICK_PIXELS && x <= right + PICK_PIXELS)?.bar;
        return spotOf(bar && (bar.item ?? await page.source.seek(
            page.section.key, {kind: 'losses'}, {tick: tickOfOffset(sheet.range, bar.from)}, 1)));
    };
    return track;
}

/**
 * Instances share a lane, and there the values of one must not be joined to another's.
 * @param {Page} page @param {EventClass} eventClass
 */
function hasOneInstance({state}, {stream}) {
    return state.streams.filter(name => name.split('/')[0] === stream).length < 2;
}

/** @param {Page} page @param {EventClass} eventClass @param {string} name */
function laneTrack(page, eventClass, name) {
    const {colour} = eventClass, label = laneLabel(colour, name);
    const states = stateFields(eventClass, page.state.classes) ?? [];
    const track = new Track('lane', LANE_HEIGHT, label, [{kind: 'lane', eventClass}, ...states]);
    label.disabled = !plottableLeaves(eventClass).length;
    track.paint = ([sheet, ...fields]) => {
        /* Changes whose fields are not known can only be marks. */
        const isKnown = sheet.total === fields[0]?.total && !sheet.data.vague?.length;
        if (isKnown && hasOneInstance(page, eventClass))
            paintStates(track.surface, fields, states[0].leaf.type, colour);
        else
            paintLane(track.surface, sheet, colour, true);
    };
    track.pick = markPicker(page, track.keys[0]);
    track.holds = item => 'eventClass' in item && item.eventClass === eventClass;
    return track;
}
