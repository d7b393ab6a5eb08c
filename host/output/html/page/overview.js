/* The strip at the top: the whole section, with the view as a window on it. */

class Overview {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.whole = new View(page.section);
        this.extent = element('span', 'count');
        const label = element('div', 'label', element('span', 'name', 'In view'), this.extent);
        this.track = new Track('overview', 28, label, [{kind: 'all'}]);
        this.asker = new Asker(page);
    }

    update() {
        const {page, whole} = this;
        whole.section = page.section;
        whole.width = page.view.width;
        whole.showAll();
        this.asker.ask([page.version, whole.width], () => askForTracks(page, whole, [this.track]));
    }

    paint() {
        const {whole, track, page: {view, section, inTime}} = this, {surface} = track;
        surface.clear(view.width, track.height);
        for (const sheet of track.sheets(whole)) {
            const stretches = lossStretches(sheet);
            paintBackdrop(surface, whole, stretches);
            sheet.unknown.forEach(([left, right]) => surface.hatch(left, right));
            surface.use('muted', 0.3);
            paintCounts(surface, sheet, 5);
            for (const {from, to} of sheet.data.vague ?? [])
                surface.pen.fillRect(
                    sheet.x(from), surface.height - 6, sheet.x(to) - sheet.x(from), 1);
            surface.use('loss');
            for (const {left, right} of stretches)
                surface.pen.fillRect(left, surface.height - 5, right - left, 2);
        }
        const left = clamp(whole.xOfTick(view.begin), 0, view.width - 3);
        const right = clamp(whole.xOfTick(view.end + 1n), left + 3, view.width);
        surface.use('accent', 0.12);
        surface.band(left, right);
        surface.use('accent');
        surface.pen.strokeRect(
            Math.round(left) + 0.5, 2.5, Math.round(right - left) - 1, surface.height - 5);
        setText(this.extent, durationText(section, BigInt(Math.round(view.span)), inTime));
    }
}
