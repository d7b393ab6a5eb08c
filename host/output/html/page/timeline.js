/* The timeline: which tracks it has, and a frame of them. */

class Timeline {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.whole = new View(page.section);
        this.overview = overviewTrack(this.whole);
        this.axisTitle = element('span', 'name');
        this.axis = new Track('', 24, element('div', 'label', this.axisTitle));
        /** @type {Track[]} those under the axis that do not scroll */ this.pinned = [];
        /** @type {Track[]} */ this.tracks = [];
        /** @type {Map<string, Track>} kept, since their values took time to read */
        this.plots = new Map();
        /** @type {Frame | null} */ this.frame = null;
        /** @type {number | null} */ this.pointerX = null;
        /** @type {number | null} where a range that is being dragged out began */
        this.anchorX = null;
        this.isStale = true;
        this.pinTracks();
        this.arrange();
    }

    pinTracks() {
        const {section, search} = this.page;
        this.pinned = [];
        if (section.gaps.length)
            this.pinned.push(lossTrack(section.gaps));
        if (section.doubtfulRows.length)
            this.pinned.push(rowsTrack('doubt', 'Not verified', section.doubtfulRows));
        if (search)
            this.pinned.push(rowsTrack('ink', 'Found', search.matches.used()));
        byId('rulers').replaceChildren(
            ...[this.overview, this.axis, ...this.pinned].map(track => track.element));
    }

    arrange() {
        const {section} = this.page, names = section.classes.map(({name}) => name);
        this.tracks = section.lanes.flatMap(lane => {
            const {name} = lane.eventClass;
            return this.tracksOf(lane, names.indexOf(name) !== names.lastIndexOf(name));
        });
        const lanes = byId('lanes'), scrolled = lanes.scrollTop, all = new DocumentFragment();
        this.tracks.forEach(track => all.append(track.element));
        lanes.replaceChildren(all);
        lanes.scrollTop = scrolled;
    }

    /** @param {Lane} lane @param {boolean} isNamesake */
    tracksOf(lane, isNamesake) {
        const {page} = this, {name, stream, index} = lane.eventClass;
        const leaves = plottableLeaves(lane.eventClass).filter(leaf =>
            page.plotted.has(name) || page.plotted.has(`${name}.${leaf.name}`));
        const toggle = () => {
            if (leaves.length)
                [name, ...leaves.map(leaf => `${name}.${leaf.name}`)].forEach(
                    key => page.plotted.delete(key));
            else
                page.plotted.add(name);
            this.arrange();
            const labels = byId('lanes').querySelectorAll('button');
            labels[page.section.lanes.indexOf(lane)].focus();
            page.changed();
        };
        const plots = leaves.map(leaf => {
            const key = `${index} ${leaf.path}`;
            const plot = this.plots.get(key) ?? plotTrack(page.section, lane, leaf);
            this.plots.set(key, plot);
            return plot;
        });
        const title = visible(name) + (isNamesake ? ` (stream ${stream})` : '');
        return [laneTrack(lane, title, leaves.length > 0, toggle), ...plots];
    }

    paint() {
        if (!this.isStale)
            return;
        this.isStale = false;
        const {view, inTime} = this.page, {scrollTop, clientHeight} = byId('lanes');
        view.width = Math.max(1, this.axis.surface.canvas.clientWidth);
        const frame = this.frame =
            {view, inTime, ruler: rulerOf(view, inTime), stretches: lossStretches(view)};

        this.overview.surface.clear(view.width, this.overview.height);
        this.overview.paint(frame);
        this.axis.surface.clear(view.width, this.axis.height);
        paintRuler(this.axis.surface, frame.ruler, this.flags());
        setText(this.axisTitle, frame.ruler.title);
        this.pinned.forEach(track => this.paintTrack(track, frame));
        let top = 0;
        for (const track of this.tracks) {
            if (top + track.height > scrollTop && top < scrollTop + clientHeight)
                this.paintTrack(track, frame);
            else
                track.surface.release();
            top += track.height;
        }
    }

    /** @param {Track} track @param {Frame} frame */
    paintTrack(track, frame) {
        const {surface} = track, {view} = frame, {selected} = this.page;
        surface.clear(view.width, track.height);
        surface.use('grid');
        frame.ruler.marks.forEach(({x}) => surface.band(x, x));
        paintBackdrop(surface, view, frame.stretches);
        if (selected >= 0) {
            const x = view.xOfRow(selected);
            surface.use('accent', 0.13);
            surface.band(x, x + view.pixelsPerTick);
            surface.use('accent', 0.55);
            surface.band(x, x);
        }
        track.paint(frame);
        if (this.pointerX !== null) {
            const other = this.anchorX ?? this.pointerX;
            surface.use('muted', this.anchorX === null ? 0.5 : 0.2);
            surface.band(Math.min(this.pointerX, other), Math.max(this.pointerX, other));
        }
    }

    /** The pointer's flag also tells how far it is from the selection. */
    flags() {
        const {view, section, selected, inTime} = this.page;
        /** @param {bigint} tick */
        const valueOf = tick => inTime ? section.timeOfTick(tick) : tick;
        const format = inTime ? (/** @type {bigint} */ ns) => timeText(ns) : grouped;
        const from = selected < 0 ? null : valueOf(section.tick(selected));
        /** @type {Flag[]} */
        const flags = [];
        if (this.pointerX !== null) {
            const at = valueOf(view.tickAt(this.pointerX));
            const distance = from === null ? '' : `  ${at < from ? '' : '+'}${format(at - from)}`;
            flags.push({x: this.pointerX, text: format(at) + distance, colour: 'muted'});
        }
        if (from !== null)
            flags.push({x: view.xOfRow(selected), text: format(from), colour: 'accent'});
        return flags;
    }

    /** @param {EventTarget | null} canvas @param {number} x */
    rowAt(canvas, x) {
        const track = [...this.pinned, ...this.tracks].find(
            ({surface}) => surface.canvas === canvas);
        return track && this.frame ? track.pick(this.frame, x) : -1;
    }
}
