/* Starts the page once its source is open, and connects its controls. */

/** @type {Page | undefined} for the console, and the tests */
var page;

/** A script after this one may name another source. */
let openSource = openEmbeddedSource;

/** @param {Page} page */
function connectControls(page) {
    const {errands, panel} = page;
    /** @param {string} id @param {() => void} action */
    const onClick = (id, action) => byId(id).addEventListener('click', () => {
        action();
        page.changed();
    });
    onClick('zoom-in', () => zoomBy(page, 1 / ZOOM_STEP));
    onClick('zoom-out', () => zoomBy(page, ZOOM_STEP));
    onClick('zoom-all', () => showAll(page));
    onClick('earlier', () => errands.add(() => leaveView(page, -1)));
    onClick('later', () => errands.add(() => leaveView(page, 1)));
    onClick('follow', () => page.follow(!page.isFollowing));
    onClick('unit-cycles', () => page.prefersTime = false);
    onClick('unit-time', () => page.prefersTime = true);
    onClick('loss-total', () => panel.tab = 'losses');
    TABS.forEach(tab => onClick(`tab-${tab}`, () => panel.tab = tab));

    const runs = /** @type {HTMLSelectElement} */ (byId('sections'));
    runs.onchange = () => errands.add(page.enterSection.bind(page, runs.value));

    new Gestures(page);
    addEventListener('keydown', event => pressKey(page, event));
    byId('lanes').onscroll = () => page.update();
    matchMedia('(prefers-color-scheme: dark)').onchange = () => page.update();
    const observer = new ResizeObserver(() => requestAnimationFrame(() => page.update()));
    ['panel', 'timeline'].forEach(id => observer.observe(byId(id)));
    const followAddress = () => errands.add(followLink.bind(null, page, location.hash.slice(1)));
    addEventListener('hashchange', followAddress);
    followAddress();
}

/** @param {string} message */
function showFault(message) {
    byId('faults').append(
        element('p', '', `The page has failed, and may be incomplete. ${message}`));
}

async function start() {
    const source = await openSource();
    document.body.classList.remove('loading');
    page = new Page(source);
    connectControls(page);
}

byId('totals').textContent = 'Loading\u2026';
addEventListener('error', ({message}) => showFault(message));
addEventListener('unhandledrejection', ({reason}) => showFault(reason.message));
addEventListener('DOMContentLoaded', start);
