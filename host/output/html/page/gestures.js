/* What the pointer, the wheel and the keys do. */

const DRAG_PIXELS = 4;
const ZOOM_STEP = 1.6;

/** @param {WheelEvent} event @param {number} delta */
function wheelPixels(event, delta) {
    return event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * 32;
}

class Gestures {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        /**
         * @type {{canvas: EventTarget, startX: number, lastX: number, hasMoved: boolean} | null}
         */
        this.drag = null;
        const area = byId('timeline');
        area.onpointerdown = event => this.press(event);
        area.onpointermove = event => this.move(event);
        area.onpointerup = event => this.release(event);
        area.onpointerleave = area.onpointercancel = () => this.leave();
        area.addEventListener('wheel', event => this.turnWheel(event), {passive: false});
        addEventListener('keydown', event => this.pressKey(event));
    }

    /** @param {MouseEvent} event */
    xOf(event) {
        return event.clientX - this.page.timeline.axis.surface.canvas.getBoundingClientRect().left;
    }

    /** @param {PointerEvent} event */
    press(event) {
        if (!(event.target instanceof HTMLCanvasElement) || event.button)
            return;
        const x = this.xOf(event);
        event.target.setPointerCapture(event.pointerId);
        this.drag = {canvas: event.target, startX: x, lastX: x, hasMoved: false};
        this.page.timeline.anchorX = event.shiftKey ? x : null;
        this.move(event);
    }

    /** @param {PointerEvent} event */
    move(event) {
        const {drag, page} = this, {timeline, view} = page, x = this.xOf(event);
        const isOverview = event.target === timeline.overview.surface.canvas;
        timeline.pointerX = event.target instanceof HTMLCanvasElement && !isOverview ? x : null;
        this.showTooltip(event, drag ? -1 : timeline.rowAt(event.target, x));
        if (!drag)
            return page.repaint();
        drag.hasMoved ||= Math.abs(x - drag.startX) >= DRAG_PIXELS;
        if (isOverview) {
            view.centre(timeline.whole.tickAt(x));
        } else if (drag.hasMoved && timeline.anchorX === null) {
            view.pan(drag.lastX - x);
            drag.lastX = x;
        }
        page.changed();
    }

    /** @param {PointerEvent} event */
    release(event) {
        const {drag, page} = this, {timeline, view} = page, x = this.xOf(event);
        if (drag?.hasMoved && timeline.anchorX !== null)
            view.show(view.tickAt(Math.min(x, drag.startX)), view.tickAt(Math.max(x, drag.startX)));
        else if (drag && !drag.hasMoved && drag.canvas !== timeline.overview.surface.canvas)
            page.select(timeline.rowAt(drag.canvas, x));
        this.drag = timeline.anchorX = null;
        page.changed();
    }

    leave() {
        const {timeline} = this.page;
        this.drag = timeline.anchorX = timeline.pointerX = null;
        byId('tooltip').hidden = true;
        this.page.repaint();
    }

    /** @param {MouseEvent} event @param {number} row */
    showTooltip({clientX, clientY}, row) {
        const tooltip = byId('tooltip');
        tooltip.hidden = row < 0;
        if (row < 0)
            return;
        tooltip.replaceChildren(...describeRow(this.page.section, row));
        tooltip.style.left = '0';
        const {offsetWidth, offsetHeight} = tooltip;
        const fits = clientX + offsetWidth + 24 < innerWidth;
        tooltip.style.left = `${Math.max(0, fits ? clientX + 14 : clientX - offsetWidth - 14)}px`;
        tooltip.style.top = `${Math.min(clientY + 14, innerHeight - offsetHeight)}px`;
    }

    /**
     * Over the names, the wheel still scrolls the lanes.
     * @param {WheelEvent} event
     */
    turnWheel(event) {
        if (!(event.target instanceof HTMLCanvasElement))
            return;
        event.preventDefault();
        const {view, timeline} = this.page;
        const across = wheelPixels(event, event.deltaX), down = wheelPixels(event, event.deltaY);
        if (event.shiftKey || Math.abs(across) > Math.abs(down))
            view.pan(across || down);
        else
            view.zoom(Math.exp(down / 300), timeline.pointerX ?? undefined);
        byId('tooltip').hidden = true;
        this.page.changed();
    }

    /**
     * About the pointer, or else the selection if that is in view.
     * @param {number} factor
     */
    zoom(factor) {
        const {view, timeline, selected} = this.page, x = selected < 0 ? -1 : view.xOfRow(selected);
        view.zoom(factor, timeline.pointerX ?? (x >= 0 && x < view.width ? x : undefined));
        this.page.changed();
    }

    /** @param {KeyboardEvent} event */
    pressKey(event) {
        const {page} = this, {view, table} = page;
        const isTyping = event.target instanceof HTMLInputElement;
        if (event.ctrlKey || event.metaKey || event.altKey ||
            event.target instanceof HTMLSelectElement)
            return;
        /** @type {Record<string, () => void>} */
        const actions = isTyping ? {enter: () => table.step(event.shiftKey ? -1 : 1)} : {
            w: () => this.zoom(1 / ZOOM_STEP),
            s: () => this.zoom(ZOOM_STEP),
            a: () => view.pan(-view.width / 8),
            d: () => view.pan(view.width / 8),
            f: () => view.showAll(),
            escape: () => page.select(-1),
            '/': () => byId('find').focus(),
        };
        if (page.tab === 'events')
            Object.assign(actions, {arrowup: () => table.step(-1), arrowdown: () => table.step(1)});
        const action = actions[event.key.toLowerCase()];
        if (!action)
            return;
        event.preventDefault();
        action();
        byId('tooltip').hidden = true;
        page.changed();
    }
}
