/* What the pointer and the wheel do in the timeline. */

const DRAG_PIXELS = 4;

/**
 * @typedef {{start: Position, tick: bigint, lastX: number, selects: boolean,
 *     hasMoved: boolean}} Drag
 */

/** @param {WheelEvent} event @param {number} delta */
function wheelPixels(event, delta) {
    return event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * 32;
}

class Gestures {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        /** @type {Drag | null} */
        this.drag = null;
        const area = byId('timeline');
        area.onpointerdown = event => this.press(event);
        area.onpointermove = event => this.move(event);
        area.onpointerup = event => this.release(event);
        area.onpointerleave = area.onpointercancel = () => this.leave();
        area.addEventListener('wheel', event => this.turnWheel(event), {passive: false});
    }

    /** @param {MouseEvent} event @returns {Position | null} */
    positionOf({target, clientX, clientY}) {
        const {overview, axis, layout} = this.page.timeline;
        const track = [overview.track, axis, ...layout.pinned, ...layout.scrolled].find(
            ({surface}) => surface.canvas === target);
        if (!track)
            return null;
        const {left, top} = track.surface.canvas.getBoundingClientRect();
        return {track, x: clientX - left, y: clientY - top, clientX, clientY};
    }

    /** @param {PointerEvent} event */
    press(event) {
        const {view, timeline} = this.page, start = this.positionOf(event);
        if (!start || event.button)
            return;
        start.track.surface.canvas.setPointerCapture(event.pointerId);
        const selects = event.shiftKey || start.track === timeline.axis;
        this.drag = {start, tick: view.tickAt(start.x), lastX: start.x, selects, hasMoved: false};
        this.move(event);
    }

    /** @param {PointerEvent} event */
    move(event) {
        const {drag, page} = this, {timeline: {pointer, overview}, view} = page;
        const position = this.positionOf(event), isOverview = position?.track === overview.track;
        pointer.position = isOverview ? null : position;
        page.update();
        if (!drag || !position)
            return;
        const {x} = position;
        drag.hasMoved ||= Math.abs(x - drag.start.x) >= DRAG_PIXELS;
        if (isOverview) {
            view.centre(overview.whole.tickAt(x));
            page.viewMoved();
        } else if (drag.hasMoved && drag.selects) {
            page.isFollowing = false;
            pointer.dragged = this.within(drag.tick, view.tickAt(x));
        } else if (drag.hasMoved) {
            pointer.isPanning = true;
            view.pan(drag.lastX - x);
            drag.lastX = x;
            page.viewMoved();
        }
    }

    /** @param {bigint} a @param {bigint} b */
    within(a, b) {
        const {first, last} = this.page.section;
        const [from, to] = [a, b].map(tick => tick < first ? first : tick > last ? last : tick);
        return inOrder(from, to);
    }

    /** @param {PointerEvent} event */
    release(event) {
        const {drag, page} = this, {pointer, overview} = page.timeline;
        const end = this.positionOf(event);
        if (drag && end && drag.start.track !== overview.track) {
            if (!drag.hasMoved)
                page.errands.add(() => this.click(drag.start, event.shiftKey));
            else if (drag.selects)
                page.errands.add(() => this.selectBetween(drag.tick, drag.start, end));
        }
        this.drag = pointer.dragged = null;
        pointer.isPanning = false;
        page.update();
    }

    /** @param {Position} position @param {boolean} withShift */
    async click(position, withShift) {
        const {page} = this, spot = await page.timeline.pointer.pick(position);
        if (spot?.pair)
            return selectPair(page, spot.pair.name, spot.pair, 'start');
        page.prepareClick(withShift);
        page.select(spot?.item ?? null);
    }

    /**
     * An end that lies on an event takes that event's tick.
     * @param {bigint} tick of the start @param {Position} start @param {Position} end
     */
    async selectBetween(tick, start, end) {
        const {page} = this, [from, to] = await Promise.all([start, end].map(async position => {
            const {item} = await page.timeline.pointer.pick(position) ?? {};
            return item && 'values' in item ? item.tick : null;
        }));
        page.selectRange(this.within(from ?? tick, to ?? page.view.tickAt(end.x)));
        page.panel.tab = 'range';
    }

    leave() {
        const {pointer} = this.page.timeline;
        this.drag = pointer.dragged = pointer.position = null;
        pointer.isPanning = false;
        this.page.update();
    }

    /**
     * Over the names, the wheel still scrolls the lanes.
     * @param {WheelEvent} event
     */
    turnWheel(event) {
        if (!(event.target instanceof HTMLCanvasElement))
            return;
        event.preventDefault();
        const {view, timeline} = this.page, position = this.positionOf(event);
        const across = wheelPixels(event, event.deltaX), down = wheelPixels(event, event.deltaY);
        if (event.shiftKey || Math.abs(across) > Math.abs(down))
            view.pan(across || down);
        else
            view.zoom(Math.exp(down / 300),
                position?.track === timeline.overview.track ? undefined : position?.x);
        this.page.viewMoved();
    }
}
