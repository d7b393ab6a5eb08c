/* The word that a mistyped one was most likely meant to be, as base/spelling.c finds it. */

const LONGEST_SPELT_WORD = 48;

/**
 * Insertions, deletions, changes and swaps of neighbours. Case is free.
 * @param {string} a @param {string} b
 */
function editsBetween(a, b) {
    const cost = Array.from({length: a.length + 1},
        (_, i) => Array.from({length: b.length + 1}, (_, j) => i + j));
    for (let i = 1; i <= a.length; i++) {
        for (let j = 1; j <= b.length; j++) {
            const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
            cost[i][j] = Math.min(cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                cost[i - 1][j - 1] + Number(a[i - 1].toLowerCase() !== b[j - 1].toLowerCase()),
                isSwap ? cost[i - 2][j - 2] + 1 : Infinity);
        }
    }
    return cost[a.length][b.length];
}

class Spelling {
    /** @param {string} typed */
    constructor(typed) {
        this.typed = typed;
        this.best = '';
        this.distance = Infinity;
    }

    /** @param {string} word */
    offer(word) {
        const length = Math.max(word.length, this.typed.length);
        if (length > LONGEST_SPELT_WORD || word === this.typed)
            return;
        const distance = editsBetween(this.typed, word);
        const isBetter =
            distance < this.distance || (distance === this.distance && word < this.best);
        if (isBetter && distance * 3 <= length)
            Object.assign(this, {best: word, distance});
    }

    get hint() {
        return this.best && `did you mean '${this.best}'?`;
    }
}
