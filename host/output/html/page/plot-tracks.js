/* The tracks that have a scale: a field's plot, and a pair's. */

const PLOT_HEIGHT = 46;
const PAIR_HEIGHT = 54;

/**
 * The label of a plot. It has the most and the least in view, each of which leads to its place.
 * @param {Page} page @param {Content[]} title
 * @param {(range: Columns, point: Point) => Promise<unknown>} goTo
 */
function scaleLabel(page, title, goTo) {
    const ends = [element('button'), element('button')];
    return {
        label: element('div', 'label', ...title, element('span', 'count scale', ...ends)),
        /** @param {Plot} plot @param {(value: Scalar) => string} textOf */
        showScale: ({most, least, sheet}, textOf) => [most, least].forEach((point, i) => {
            setText(
                ends[i], point ? (sheet.data.isRounded ? '\u2248' : '') + textOf(point.value) : '');
            ends[i].hidden = !point;
            ends[i].onclick = () => point && page.errands.add(() => goTo(sheet.range, point));
        }),
    };
}

/** @param {Page} page @param {FieldKey} key */
function plotTrack(page, key) {
    const {eventClass, leaf} = key;
    const {label, showScale} =
        scaleLabel(page, [nameElement(visible(leaf.name))], async (range, point) => {
            const item = await eventOfPoint(page, key, range, point);
            return item && goToItem(page, item);
        });
    const track = new Track('plot', PLOT_HEIGHT, label, [key]);
    track.paint = ([sheet]) => {
        const plot = new Plot(sheet, leaf, PLOT_HEIGHT);
        plot.paint(track.surface, eventClass.colour, hasOneInstance(page, eventClass));
        showScale(plot, value => scalarText(leaf.type, value));
    };
    track.pick = async (sheet, x, y) => {
        const point = new Plot(sheet, leaf, PLOT_HEIGHT).nearest(x, y);
        return spotOf(point && (point.item ?? await eventOfPoint(page, key, sheet.range, point)));
    };
    return track;
}

/**
 * Bars while they can be told apart, and a plot of the latencies after that.
 * @param {Page} page @param {number} index
 */
function pairTrack(page, index) {
    const name = page.state.pairs[index], colour = 'accent';
    /** @param {Columns} range @param {Point} point */
    const pairOf = ({begin}, {offset, value}) =>
        ({name, first: begin + BigInt(offset), last: begin + BigInt(offset) + BigInt(value)});
    /** @param {Scalar} ticks */
    const textOf = ticks =>
        page.inTime ? durationText(page.section, BigInt(ticks), true) : grouped(ticks);
    const {label, showScale} =
        scaleLabel(page, [swatch(colour), nameElement(pairTitle(name))], (range, point) => {
            const pair = pairOf(range, point);
            page.view.show(pair.first, pair.last, 0.25);
            return selectPair(page, name, pair, 'start');
        });
    const track = new Track('pair', PAIR_HEIGHT, label, [{kind: 'pair', index}]);
    track.paint = ([sheet]) => {
        const boxes = pairBoxes(sheet, PAIR_HEIGHT), plot = new Plot(sheet, null, PAIR_HEIGHT);
        showScale(plot, textOf);
        if (boxes)
            paintPairs(track.surface, boxes, colour, textOf);
        else
            plot.paint(track.surface, colour, false);
    };
    track.pick = async (sheet, x, y) => {
        const boxes = pairBoxes(sheet, PAIR_HEIGHT);
        /** @param {Box} box */
        const distance = ({left, right, top, height}) =>
            Math.hypot(x - clamp(x, left, right), y - clamp(y, top, top + height));
        const bar =
            leastBy(boxes?.filter(box => distance(box) <= PICK_PIXELS) ?? [], distance)?.bar;
        const point = boxes ? bar && {offset: bar.from, value: bar.to - bar.from} :
                              new Plot(sheet, null, PAIR_HEIGHT).nearest(x, y);
        const pair = point && pairOf(sheet.range, point);
        return pair ? {tick: pair.first, pair} : null;
    };
    return track;
}
