/* What the user asks for and the source must answer, such as a step. Each is done in its turn. */

class Errands {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.last = Promise.resolve();
        this.count = 0;
        /** @type {{resolve: (value: void) => void, reject: (error: unknown) => void} | null} */
        this.waiter = null;
    }

    get isBusy() {
        return this.count > Number(Boolean(this.waiter));
    }

    /** @param {() => unknown} work */
    add(work) {
        const {page} = this;
        this.giveUpWaiting();
        this.count++;
        this.last = this.last.then(async () => {
            page.say('');
            page.failures.delete(this);
            await work();
        }).catch(error => page.fail(this, error)).finally(() => {
            this.count--;
            page.changed();
        });
    }

    /** Within an errand, waits for more of the trace. It ends there if the user moves on. */
    nextChange() {
        return new Promise((resolve, reject) => {
            this.waiter = {resolve, reject};
            this.page.say('Waiting for that part of the trace\u2026');
            if (this.count > 1)
                this.giveUpWaiting();
        }).finally(() => this.page.say(''));
    }

    /**
     * Waits while the trace is first being read.
     * @param {() => unknown} isRead
     */
    async untilRead(isRead) {
        while (this.page.state.progress !== null && !isRead())
            await this.nextChange();
    }

    wake() {
        this.waiter?.resolve();
        this.waiter = null;
    }

    giveUpWaiting() {
        this.waiter?.reject(new DOMException('', 'AbortError'));
        this.waiter = null;
    }
}
