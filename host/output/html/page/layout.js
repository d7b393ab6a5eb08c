/* Which tracks the timeline has, in what order, and the room for their names. */

/** Around a name: the padding, the swatch and the arrow. */
const LABEL_SURROUND_PIXELS = 72;

class Layout {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        /** @type {Map<string, Track>} each track that has been made, by what it shows */
        this.made = new Map();
        /** @type {Track[]} those under the axis that do not scroll */ this.pinned = [];
        /** @type {Track[]} */ this.scrolled = [];
        this.ruler = /** @type {CanvasRenderingContext2D} */ (element('canvas').getContext('2d'));
        this.ruler.font = `13px ${getComputedStyle(document.body).fontFamily}`;
        this.shown = '';
    }

    /** @param {string} name @param {() => Track} make */
    track(name, make) {
        const track = this.made.get(name) ?? make();
        this.made.set(name, track);
        return track;
    }

    /** @param {Track[]} rulers the tracks above all others */
    update(rulers) {
        const {page} = this, {section, finder, state, version, plotted} = page;
        const shown = JSON.stringify([version, finder.isOn, ...plotted]);
        if (shown === this.shown)
            return;
        this.shown = shown;
        this.pinned = [
            section.losses && this.track('losses', () => lossTrack(page)).showCount(section.losses),
            section.doubtful &&
                this.track('doubtful', () => rowsTrack(page, 'doubtful', 'doubt', 'Not verified'))
                    .showCount(section.doubtful),
            finder.isOn &&
                this.track(`found ${finder.query}`, () => rowsTrack(page, 'found', 'ink', 'Found'))
                    .showCount(section.matches),
        ].flatMap(track => track || []);
        const names = section.lanes.map(({eventClass}) => eventClass.name);
        this.scrolled = [
            ...section.unit === 'events' ? [] :
                state.pairs.map((_, i) => this.track(`pair ${i}`, () => pairTrack(page, i))),
            ...section.lanes.flatMap(({eventClass, count}) => this.tracksOf(eventClass, count,
                names.indexOf(eventClass.name) !== names.lastIndexOf(eventClass.name))),
        ];
        const used = new Set([...this.pinned, ...this.scrolled]);
        this.made.forEach((track, name) => used.has(track) || this.made.delete(name));
        setChildren(byId('rulers'), [...rulers, ...this.pinned].map(track => track.element));
        setChildren(byId('lanes'), this.scrolled.map(track => track.element));
        this.fitNames();
    }

    /** @param {EventClass} eventClass @param {number} count @param {boolean} isNamesake */
    tracksOf(eventClass, count, isNamesake) {
        const {page} = this, {name, stream, index} = eventClass;
        const title = visible(name) + (isNamesake ? ` (stream ${stream})` : '');
        const lane = this.track(`lane ${index} ${title}`, () => laneTrack(page, eventClass, title));
        const leaves = !page.plotted.size ? [] : plottableLeaves(eventClass).filter(leaf =>
            page.plotted.has(name) || page.plotted.has(`${name}.${leaf.name}`));
        lane.label.setAttribute('aria-expanded', String(leaves.length > 0));
        lane.label.onclick = () => {
            if (leaves.length)
                [name, ...leaves.map(leaf => `${name}.${leaf.name}`)].forEach(
                    key => page.plotted.delete(key));
            else
                page.plotted.add(name);
            page.timeline.reveal(
                ({keys: [key]}) => 'eventClass' in key && key.eventClass === eventClass);
            page.changed();
        };
        return [
            lane.showCount(count),
            ...leaves.map(leaf => this.track(`plot ${index} ${leaf.path}`,
                              () => plotTrack(page, {kind: 'field', eventClass, leaf}))),
        ];
    }

    /** The style sheet bounds the width, and a name that is still too long takes two lines. */
    fitNames() {
        const widths = [...byId('lanes').querySelectorAll('.lane .label')].map(
            label => this.ruler.measureText(label.textContent ?? '').width);
        const widest = widths.reduce((a, b) => Math.max(a, b), 0) + LABEL_SURROUND_PIXELS;
        byId('timeline').style.setProperty('--names', `${Math.ceil(widest / 16) * 16}px`);
    }

    inSight() {
        const {scrollTop, clientHeight} = byId('lanes');
        let bottom = 0;
        return [...this.pinned, ...this.scrolled.filter(({height}) =>
            (bottom += height) > scrollTop && bottom - height < scrollTop + clientHeight)];
    }

    /**
     * Scrolls to as many of them as fit, from the first.
     * @param {(track: Track) => boolean} isWanted
     */
    scrollTo(isWanted) {
        const wanted = this.scrolled.filter(isWanted);
        for (const track of [wanted.at(-1), wanted[0]])
            track?.element.scrollIntoView({block: 'nearest'});
    }
}
