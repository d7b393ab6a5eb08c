/* Keeps one question to the source outstanding, and asks it again when it has changed. */

class Asker {
    /** @param {Page} page @param {boolean} aborts a question is dropped once it has changed */
    constructor(page, aborts = false) {
        this.page = page;
        this.aborts = aborts;
        this.question = '';
        /** @type {AbortController | null} */
        this.outstanding = null;
    }

    /**
     * Call it at each update of the page. An answer brings another update.
     * @param {unknown[]} parts all that the answer depends on
     * @param {(signal: AbortSignal) => Promise<void>} work
     */
    async ask(parts, work) {
        const {page} = this, question = parts.join(' ');
        if (question !== this.question && this.aborts && this.outstanding) {
            this.outstanding.abort();
            this.question = '';
        }
        if (question === this.question || this.outstanding)
            return;
        this.question = question;
        this.outstanding = new AbortController();
        page.questions++;
        await work(this.outstanding.signal).then(
            () => page.failures.delete(this), error => page.fail(this, error));
        page.questions--;
        this.outstanding = null;
        page.update();
    }
}
