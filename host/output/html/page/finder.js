/* The Find box: starts the source's search, tells how it stands, and steps through its matches. */

const TYPING_PAUSE_MILLISECONDS = 200;

/**
 * For a word that is a part of events' names, or a glob: the expression that chooses those events.
 * @param {string} word @param {EventClass[]} classes
 */
function expressionOfNames(word, classes) {
    const all = [...new Set(classes.map(({name}) => name))];
    const names = all.includes(word) ? [word] : all.filter(name => /^\S+$/.test(word) &&
        (fitsGlob(word, name) || name.toLowerCase().includes(word.toLowerCase())));
    return names.map(name => `$name == "${name.replace(/["\\]/g, '\\$&')}"`).join(' || ');
}

class Finder {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.box = /** @type {HTMLInputElement} */ (byId('find'));
        /** What was last asked for. */
        this.query = '';
        this.refusal = '';
        this.timer = 0;
        /* The message covers the details, so it is put away when the user turns to them. */
        this.box.onblur = this.box.onfocus = ({type}) => byId('refusal').hidden = type === 'blur';
        this.box.oninput = () => {
            clearTimeout(this.timer);
            this.timer = setTimeout(() => this.takeTyped(), TYPING_PAUSE_MILLISECONDS);
        };
    }

    get isOn() {
        return Boolean(this.query && !this.refusal && !this.page.state.findFailure);
    }

    takeTyped() {
        clearTimeout(this.timer);
        this.timer = 0;
        this.page.panel.tab = 'events';
        this.page.errands.add(() => this.start(this.box.value));
    }

    /** @param {string} text */
    async start(text) {
        const {page} = this, {source} = page, query = text.trim();
        if (query === this.query)
            return;
        this.refusal = await source.find(query).then(() => '', async error => {
            const names = expressionOfNames(query, page.state.classes);
            await source.find(names);
            return names ? '' : error.message;
        });
        this.query = query;
        byId('refusal').hidden = false;
        page.takeState();
        page.table.followView();
    }

    /**
     * It goes round at the ends.
     * @param {1 | -1} direction
     */
    async step(direction) {
        const {page} = this, from = startOfStep(page, direction);
        /** @param {Place} place */
        const seek = place => page.source.seek(page.section.key, {kind: 'found'}, place, direction);
        for (let version = page.version; this.isOn; version = page.version) {
            const next = await seek(from);
            if (next)
                return goToItem(page, next);
            if (page.state.findProgress === null && version === page.version)
                break;
            if (version === page.version)
                await page.errands.nextChange();
        }
        const match = this.isOn && await seek({row: direction > 0 ? 0 : page.section.rows});
        if (!match)
            return;
        await goToItem(page, match);
        page.say(`Went round to the ${direction > 0 ? 'first' : 'last'} match.`);
    }

    outcome() {
        const {section, state: {findProgress, sections}} = this.page;
        const others = sections.reduce((sum, {matches}) => sum + matches, -section.matches);
        const limit = findProgress !== null ? ` so far (${percentText(findProgress)})` :
            !section.isComplete ? incompleteText(this.page.state) :
            section.unlistedFrom !== undefined ? ' among the listed events' : '';
        return counted(section.matches, 'match', 'matches') + limit +
            (others ? `, and ${grouped(others)} in other runs` : '');
    }

    update() {
        const refusal = this.refusal || this.page.state.findFailure || '';
        setText(byId('found'), this.isOn ? this.outcome() : '');
        setText(byId('refusal'), visibleLines(refusal));
        this.box.setAttribute('aria-invalid', String(Boolean(refusal)));
    }
}
