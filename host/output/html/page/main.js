/* Starts the page once its data has been parsed, and connects its controls. */

/** @type {Page | undefined} for the console, and the tests */
var page;

/** @param {Page} page */
function connectControls(page) {
    const gestures = new Gestures(page);
    /** @param {string} id @param {() => void} action */
    const onClick = (id, action) => byId(id).addEventListener('click', () => {
        action();
        page.changed();
    });
    onClick('zoom-in', () => gestures.zoom(1 / ZOOM_STEP));
    onClick('zoom-out', () => gestures.zoom(ZOOM_STEP));
    onClick('zoom-all', () => page.view.showAll());
    onClick('unit-cycles', () => page.prefersTime = false);
    onClick('unit-time', () => page.prefersTime = true);
    onClick('loss-total', () => page.showTab('losses'));
    TABS.forEach(tab => onClick(`tab-${tab}`, () => page.showTab(tab)));

    const find = /** @type {HTMLInputElement} */ (byId('find'));
    find.oninput = () => {
        page.showTab('events');
        page.find(find.value);
    };
    const runs = /** @type {HTMLSelectElement} */ (byId('sections'));
    runs.onchange = () => page.showSection(page.sections[runs.selectedIndex]);

    byId('lanes').onscroll = () => page.repaint();
    matchMedia('(prefers-color-scheme: dark)').onchange = () => page.repaint();
    new ResizeObserver(() => {
        page.table.isStale = true;
        page.repaint();
    }).observe(byId('panel'));
    addEventListener('hashchange', () => followLink(page, location.hash.slice(1)));
}

function start() {
    const trace = new Trace(takeEmbeddedBytes());
    const name = location.pathname.split('/').pop() ?? '';
    document.title = `${new URLSearchParams(`name=${name}`).get('name')} \u00b7 ctfprobe`;
    document.body.classList.remove('loading');
    page = new Page(trace);
    showTraceInHeader(page);
    showNotices(trace);
    connectControls(page);
    followLink(page, location.hash.slice(1));
}

byId('totals').textContent = 'Loading\u2026';
addEventListener(
    'error', ({message}) => addNotice(`The page has failed, and may be incomplete. ${message}`));
addEventListener('DOMContentLoaded', start);
