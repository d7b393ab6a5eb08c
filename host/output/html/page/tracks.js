/* The kinds of track in the timeline. Each is a label and a canvas. */

const LANE_HEIGHT = 30;
const PLOT_HEIGHT = 46;
const PICK_PIXELS = 6;

/**
 * What all the tracks of one frame share.
 * @typedef {{view: View, inTime: boolean, ruler: Ruler, stretches: Stretch[]}} Frame
 */

class Track {
    /** @param {string} className @param {number} height @param {HTMLElement} label */
    constructor(className, height, label) {
        this.height = height;
        this.surface = new Surface();
        this.element = element('div', `track ${className}`, label, this.surface.canvas);
        this.element.style.height = `${height}px`;
        /** @type {(frame: Frame) => void} */
        this.paint = () => {};
        /**
         * The row that a click at `x` means, or -1.
         * @type {(frame: Frame, x: number) => number}
         */
        this.pick = () => -1;
    }
}

/** @param {View} view @param {Uint32Array} rows @param {number} x */
function nearestRow(view, rows, x) {
    const reach = markWidth(view) / 2, after = view.indexAt(rows, x - reach);
    /** @param {number} i */
    const distance = i => i in rows ? Math.abs(view.xOfRow(rows[i]) + reach - x) : Infinity;
    const nearest = distance(after - 1) < distance(after) ? after - 1 : after;
    return distance(nearest) <= PICK_PIXELS + reach ? rows[nearest] : -1;
}

/** @param {string} colour @param {string} name @param {number} count */
function laneLabel(colour, name, count) {
    const label = element('button', 'label', swatch(colour), element('span', 'name', name),
        element('span', 'count', grouped(count)));
    label.title = name;
    label.disabled = true;
    return label;
}

/**
 * Rows from any lanes, such as those that a search found.
 * @param {string} colour @param {string} name @param {Uint32Array} rows
 */
function rowsTrack(colour, name, rows) {
    const track = new Track('', LANE_HEIGHT, laneLabel(colour, name, rows.length));
    track.paint = ({view}) => paintLane(track.surface, view, colour, {rows, blocks: []});
    track.pick = ({view}, x) => nearestRow(view, rows, x);
    return track;
}

/** @param {Gap[]} gaps */
function lossTrack(gaps) {
    const count = gaps.reduce((sum, {loss}) => sum + loss.count, 0);
    const track = new Track('', LANE_HEIGHT, laneLabel('loss', 'Losses', count));
    track.paint = ({stretches}) => paintLosses(track.surface, stretches);
    track.pick = ({stretches}, x) => stretches.find(({left, right}) =>
        x >= left - PICK_PIXELS && x <= right + PICK_PIXELS)?.gap.row ?? -1;
    return track;
}

/** @param {Lane} lane @param {string} name @param {boolean} isOpen @param {() => void} toggle */
function laneTrack(lane, name, isOpen, toggle) {
    const {colour} = lane.eventClass, label = laneLabel(colour, name, lane.count);
    label.disabled = !plottableLeaves(lane.eventClass).length;
    label.setAttribute('aria-expanded', String(isOpen));
    label.onclick = toggle;
    const track = new Track('lane', LANE_HEIGHT, label);
    track.paint = ({view}) => paintLane(track.surface, view, colour, lane);
    track.pick = ({view}, x) => nearestRow(view, lane.rows, x);
    return track;
}

/**
 * Its values are read when it first comes into sight.
 * @param {Section} section @param {Lane} lane @param {Leaf} leaf
 */
function plotTrack(section, lane, leaf) {
    const top = element('span'), bottom = element('span');
    const label = element(
        'div', 'label', element('span', 'name', leaf.name), element('span', 'count', top, bottom));
    label.title = leaf.name;
    const track = new Track('plot', PLOT_HEIGHT, label);
    /** @type {Series | undefined} */
    let series;
    track.paint = ({view}) => {
        const shown = series ??= new Series(section, lane, leaf);
        const extremes = paintPlot(track.surface, view, lane.eventClass.colour, shown);
        [bottom, top].forEach(
            (end, i) => setText(end, i in extremes ? shown.text(extremes[i]) : ''));
    };
    track.pick = ({view}, x) => series ? nearestRow(view, series.rows, x) : -1;
    return track;
}

/**
 * The whole section, with the view as a window on it.
 * @param {View} whole
 */
function overviewTrack(whole) {
    const extent = element('span', 'count');
    const track = new Track(
        'overview', 28, element('div', 'label', element('span', 'name', 'In view'), extent));
    const {surface} = track, {section} = whole;
    let counts = new Float64Array(), stretches = lossStretches(whole);
    track.paint = ({view, inTime}) => {
        if (counts.length !== view.width) {
            whole.width = view.width;
            counts = columnCounts(
                whole, section.eventRows, section.lanes.flatMap(({blocks}) => blocks));
            stretches = lossStretches(whole);
        }
        paintBackdrop(surface, whole, stretches);
        surface.use('muted', 0.3);
        paintCounts(surface, counts, 5);
        surface.use('loss');
        for (const {left, right} of stretches)
            surface.pen.fillRect(left, surface.height - 5, right - left, 2);
        const left = Math.max(0, whole.xOfTick(view.begin));
        const right = clamp(whole.xOfTick(view.end + 1n), left + 3, view.width);
        surface.use('accent', 0.12);
        surface.band(left, right);
        surface.use('accent');
        surface.pen.strokeRect(
            Math.round(left) + 0.5, 2.5, Math.round(right - left) - 1, surface.height - 5);
        setText(extent, section.durationText(BigInt(Math.round(view.span)), inTime));
    };
    return track;
}
