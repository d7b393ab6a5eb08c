/* Long work is done in slices, so that the page answers meanwhile. */

const SLICE_MILLISECONDS = 10;

/** Unlike a timer's, a message's turn comes with no least delay. */
function nextTurn() {
    return new Promise(resolve => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => resolve(port1.close());
        port2.postMessage(null);
    });
}

/**
 * @param {number} from @param {number} to @param {(index: number) => void} visit
 * @param {() => void} betweenSlices it may throw, to stop the work
 */
async function inSlices(from, to, visit, betweenSlices) {
    while (from < to) {
        await nextTurn();
        betweenSlices();
        const deadline = performance.now() + SLICE_MILLISECONDS;
        do
            visit(from++);
        while (from < to && (from % 64 || performance.now() < deadline));
    }
}
