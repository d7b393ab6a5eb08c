/* The header, and the notices under it: what the page holds, and what it does not. */

/** The rate of a live trace is over about this much of its latest time. */
const RATE_NANOSECONDS = 1000000000n;
const MOST_RATE_SAMPLES = 100;

/** @param {SectionState} section */
function sectionTitle({run, key}) {
    return `Run ${run}${key.endsWith('clockless') ? ', streams with no clock' : ''}`;
}

/** @param {TraceState['lost']} lost */
function lostText({count, events, isExact}) {
    return counted(count, 'loss', 'losses') +
        (events ? `: ${isExact ? '' : 'at least '}${counted(events, 'event')}` : '');
}

/**
 * What follows a count of a section that is not complete.
 * @param {TraceState} state
 */
function incompleteText({isFixed}) {
    return isFixed ? ' before the cut' : ' so far';
}

class Header {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        /** @type {{key: string, ns: bigint, count: number}[]} how far the trace had come */
        this.samples = [];
        this.shown = '';
    }

    /**
     * Of the events that have arrived lately, by the trace's own clock. '' if it is not known yet.
     * @param {number} count
     */
    rateText(count) {
        const {section, state} = this.page, ns = timeOfTick(section, section.last);
        const key = `${state.generation} ${section.key}`;
        const earlier = this.samples.filter(sample => sample.key === key && sample.ns < ns);
        const stale = earlier.filter(sample => sample.ns < ns - RATE_NANOSECONDS).length;
        this.samples = earlier.slice(Math.max(0, stale - 1)).slice(-MOST_RATE_SAMPLES);
        const [oldest] = this.samples;
        if (!state.isLive || state.progress !== null || section.unit === 'events' || !count)
            return '';
        this.samples.push({key, ns, count});
        const rate = oldest && (count - oldest.count) * 1e9 / Number(ns - oldest.ns);
        return oldest ? `${roundedText(String(Number(rate.toPrecision(3))))} a second lately` : '';
    }

    facts() {
        const {section, state} = this.page, {clock, unit, isComplete} = section;
        const ticks = section.last - section.first;
        const count = section.lanes.reduce((sum, lane) => sum + lane.count, 0);
        const rate = clock && roundedWithPrefix(Number(clock.frequency), 'Hz');
        return [
            counted(count, 'event') + (state.sections.length > 1 ? ' in this run' : '') +
                (isComplete ? '' : incompleteText(state)),
            this.rateText(count),
            unit !== 'events' && durationText(section, ticks, true),
            rate ? `${counted(ticks, 'cycle')} at ${rate}` :
                count && (unit === 'ns' ? 'several clocks' : 'no clock'),
        ].flatMap(fact => fact || []);
    }

    /** Where room is short, a fact is left out whole: half a number would read as another. */
    showFacts() {
        const facts = this.facts(), totals = byId('totals'), title = facts.join(' \u00b7 ');
        if (totals.title !== title)
            totals.replaceChildren(...facts.flatMap(
                (fact, i) => [element('span', 'word', i ? `\u00b7 ${fact}` : fact), ' ']));
        totals.title = title;
    }

    update() {
        const {state, section, inTime, isFollowing, failures} = this.page;
        document.title = `${state.name} \u00b7 ctfprobe`;
        this.showFacts();
        byId('units').hidden = !section.clock;
        byId('unit-cycles').setAttribute('aria-pressed', String(!inTime));
        byId('unit-time').setAttribute('aria-pressed', String(inTime));
        byId('loss-total').hidden = !state.lost.count;
        setText(byId('loss-total'), lostText(state.lost));
        byId('follow').hidden = !state.isLive;
        byId('follow').setAttribute('aria-pressed', String(isFollowing));
        byId('follow').textContent = isFollowing ? 'Following' : 'Follow the end';
        byId('reading').hidden = state.progress === null;
        setText(byId('progress-text'), `Reading ${percentText(state.progress ?? 0)}`);
        byId('progress').setAttribute('value', String(state.progress ?? 0));
        const place = inTime ? 'time' : section.clock ? 'cycle' : 'event';
        byId('go').setAttribute('placeholder', `Go to ${place}`);

        const notices = [...new Set([...failures.values(), ...state.notices])];
        const runs = /** @type {HTMLSelectElement} */ (byId('sections'));
        const shown = JSON.stringify([notices, state.sections.map(({key}) => key), section.key]);
        if (shown === this.shown)
            return;
        this.shown = shown;
        byId('notices').replaceChildren(...notices.map(text => element('p', '', text)));
        runs.replaceChildren(...state.sections.map(one => new Option(sectionTitle(one), one.key)));
        runs.value = section.key;
        runs.hidden = state.sections.length < 2;
    }
}
