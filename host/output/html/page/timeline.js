/* The timeline: asks the source for the tracks in sight, and paints a frame of them. */

/** @param {Page} page @param {View} view @param {Track[]} tracks */
async function askForTracks({source, section}, view, tracks) {
    const keys = tracks.flatMap(track => track.keys);
    const picture = await source.picture(section.key, view.columns, [{kind: 'losses'}, ...keys]);
    const [{bars: losses = []}, ...answers] = picture.tracks;
    for (const track of tracks)
        track.answer =
            {range: picture.range, tracks: answers.splice(0, track.keys.length), losses, section};
}

/**
 * Tints the stretches where events are lost, or only summarised.
 * @param {Surface} surface @param {View} view @param {Stretch[]} stretches
 */
function paintBackdrop(surface, view, stretches) {
    const {unlistedFrom, last} = view.section;
    surface.use('doubt', 0.09);
    if (unlistedFrom !== undefined)
        surface.band(view.xOfTick(unlistedFrom), view.xOfTick(last + 1n));
    surface.use('loss', 0.11);
    for (const {left, right} of stretches)
        surface.band(left, right);
}

class Timeline {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.overview = new Overview(page);
        this.axisTitle = element('span', 'name');
        this.axis = new Track('axis', 24, element('div', 'label', this.axisTitle));
        this.layout = new Layout(page);
        this.pointer = new Pointer(page);
        this.asker = new Asker(page);
        /** @type {((track: Track) => boolean) | null} those that are to be scrolled into sight */
        this.wanted = null;
    }

    /** @param {(track: Track) => boolean} isWanted */
    reveal(isWanted) {
        this.wanted = isWanted;
        this.page.update();
    }

    update() {
        const {page, layout, wanted} = this, {view} = page;
        layout.update([this.overview.track, this.axis]);
        if (wanted && layout.scrolled.some(wanted)) {
            layout.scrollTo(wanted);
            this.wanted = null;
        }
        view.width = Math.max(1, this.axis.surface.canvas.clientWidth);
        const tracks = layout.inSight();
        const first = layout.scrolled.indexOf(tracks[layout.pinned.length]);
        this.asker.ask([layout.shown, first, tracks.length, ...Object.values(view.columns)],
            () => askForTracks(page, view, tracks));
        this.overview.update();
        this.pointer.update();
    }

    paint() {
        const {view, inTime} = this.page, {axis, layout} = this, ruler = rulerOf(view, inTime);
        this.overview.paint();
        axis.surface.clear(view.width, axis.height);
        this.paintRange(axis.surface);
        paintRuler(axis.surface, ruler, this.flags());
        setText(this.axisTitle, ruler.title);
        const inSight = new Set(layout.inSight());
        inSight.forEach(track => this.paintTrack(track, ruler));
        layout.scrolled.forEach(track => inSight.has(track) || track.surface.release());
    }

    get range() {
        return this.pointer.dragged ?? this.page.range;
    }

    /** @param {Surface} surface */
    paintRange(surface) {
        const {range, page: {view}} = this;
        if (!range)
            return;
        const [left, right] = [range.first, range.last].map(tick => view.xOfTick(tick));
        surface.use('accent', 0.09);
        surface.band(left, right);
        surface.use('accent', 0.55);
        [left, right].forEach(x => surface.band(x, x));
    }

    /** @param {Track} track @param {Ruler} ruler */
    paintTrack(track, ruler) {
        const {surface} = track, {view, selected} = this.page, sheets = track.sheets(view);
        surface.clear(view.width, track.height);
        surface.use('grid');
        ruler.marks.forEach(({x}) => surface.band(x, x));
        paintBackdrop(surface, view, sheets.length ? lossStretches(sheets[0]) : []);
        (sheets[0]?.unknown ?? [[0, view.width]]).forEach(([left, right]) => {
            surface.hatch(left, right);
            surface.use('muted');
            surface.writeWithin([this.unknownText()], left + 12, right);
        });
        this.paintRange(surface);
        if (selected) {
            const x = view.xOfTick(selected.tick);
            surface.use('accent', 0.13);
            surface.band(x, x + view.pixelsPerTick);
            surface.use('accent', 0.55);
            surface.band(x, x);
        }
        if (sheets.length)
            track.paint(sheets);
        const {place} = this.pointer;
        surface.use('muted', 0.5);
        if (place)
            surface.band(place.x, place.x);
    }

    unknownText() {
        const {isFixed, isLive, progress} = this.page.state;
        return isFixed && this.page.state.findProgress === null ? 'not in this page' :
            isLive && progress === null ? 'not known yet' : 'not read yet';
    }

    /** The pointer's flag also tells how far it is from the selection. */
    flags() {
        const {view, section, selected, inTime} = this.page, {range, pointer: {place}} = this;
        /** @param {bigint} tick */
        const valueOf = tick => inTime ? timeOfTick(section, tick) : tick;
        const format = inTime ? (/** @type {bigint} */ ns) => timeText(ns) : grouped;
        /** @type {Flag[]} */
        const flags = [];
        if (range) {
            const [left, right] = [range.first, range.last].map(
                tick => clamp(view.xOfTick(tick), -1, view.width + 1));
            const text = durationText(section, range.last - range.first, inTime);
            if (right - left > this.axis.surface.widthOf(text) + 12 || this.pointer.dragged)
                flags.push({x: (left + right) / 2, text, colour: 'ink', isOfRange: true});
        }
        if (place && !this.pointer.dragged) {
            const at = valueOf(place.tick), from = selected && valueOf(selected.tick);
            const about = place.isExact ? '' : '\u2248';
            const distance =
                from === null ? '' : `  ${about}${at < from ? '' : '+'}${format(at - from)}`;
            flags.unshift({x: place.x, text: about + format(at) + distance, colour: 'muted'});
        }
        if (selected)
            flags.push({
                x: view.xOfTick(selected.tick),
                text: format(valueOf(selected.tick)),
                colour: 'accent'
            });
        return flags;
    }
}
