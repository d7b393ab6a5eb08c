/* The tabs under the timeline, other than the table, and the details beside it. */

const TABS = ['events', 'statistics', 'losses', 'range'];

class Panel {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.tab = TABS[0];
        /** The statistics of a trace that grows are read again only when the user asks. */
        this.readings = 0;
        /** @type {unknown[]} what the details were last made from */
        this.described = [];
        this.statisticsAsker = new Asker(page);
        this.lossAsker = new Asker(page);
        this.rangeAsker = new Asker(page, true);
    }

    update() {
        const {page} = this, {range, section, state, selected} = page;
        if (this.tab === 'range' && !range)
            this.tab = TABS[0];
        for (const name of TABS) {
            byId(name).hidden = name !== this.tab;
            byId(`tab-${name}`).setAttribute('aria-selected', String(name === this.tab));
        }
        byId('tab-range').hidden = !range;
        setText(byId('tab-range'),
            range ? `Range: ${durationText(section, range.last - range.first, page.inTime)}` : '');

        const parts = [selected, page.mark];
        if (parts.some((part, i) => part !== this.described[i]))
            byId('details').replaceChildren(...selected ?
                describeItem(section, selected, page.mark, 'from the mark') : describeControls());
        this.described = parts;

        const isComplete = state.sections.every(one => one.isComplete);
        if (this.tab === 'statistics')
            this.statisticsAsker.ask([this.readings, isComplete], signal =>
                this.showStatistics(byId('statistics'), null, signal));
        if (this.tab === 'losses')
            this.lossAsker.ask(
                [Math.min(state.lost.count, MOST_LISTED_LOSSES + 1), state.generation, isComplete],
                async () => byId('losses').replaceChildren(...await lossReport(page, isComplete)));
        if (this.tab === 'range' && range)
            this.rangeAsker.ask([...Object.values(range), this.readings], signal => {
                const figures = element('div');
                byId('range').replaceChildren(...rangeReport(page, range), figures);
                return this.showStatistics(figures, range, signal);
            });
    }

    /** @param {HTMLElement} place @param {TickRange | null} range @param {AbortSignal} signal */
    async showStatistics(place, range, signal) {
        const {page} = this, {sections, isFixed} = page.state;
        const isGrowing = !isFixed &&
            (range ? !page.section.isComplete && range.last >= page.section.last :
                     sections.some(({isComplete}) => !isComplete));
        const again = linkButton('Read again', () => {
            this.readings++;
            page.update();
        });
        place.replaceChildren(element('p', 'muted', 'Reading\u2026'));
        try {
            const statistics = await page.source.statistics(range, signal);
            const isLossy = range && await hasLossWithin(page.source, range);
            const lossy = 'A loss reaches into this range. These are the events that arrived.';
            place.replaceChildren(isLossy ? element('p', 'remark', lossy) : '',
                isGrowing ? element('p', 'remark', 'This is the trace so far. ', again) : '',
                ...statisticsReport(page, statistics, range));
        } catch (error) {
            const {message} = /** @type {Error} */ (error);
            place.replaceChildren(element('p', 'remark', message, ' ', isFixed ? '' : again));
        }
    }
}
