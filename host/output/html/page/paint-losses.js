/* Painting losses. */

/**
 * Losses that touch on screen.
 * @typedef {{left: number, right: number, bar: Bar, count: number}} Stretch
 */

/** @param {Sheet} sheet */
function lossStretches(sheet) {
    /** @type {Stretch[]} */
    const stretches = [];
    for (const bar of sheet.losses) {
        const left = sheet.x(bar.from), last = stretches.at(-1);
        const right = Math.max(sheet.x(bar.to), left + NARROWEST_MARK);
        if (last && left < last.right) {
            last.right = Math.max(last.right, right);
            last.count += bar.count;
        } else if (right >= 0) {
            stretches.push({left, right, bar, count: bar.count});
        }
    }
    return stretches;
}

/** @param {Surface} surface @param {Stretch[]} stretches */
function paintLosses(surface, stretches) {
    stretches.forEach(({left, right, bar, count}, i) => {
        const from = Math.max(left, 0), to = Math.min(right, surface.width);
        const text =
            count === 1 && bar.item ? lossTitle(bar.item.loss) : counted(count, 'loss', 'losses');
        surface.use('loss');
        surface.pen.fillRect(Math.round(from), LANE_PADDING - 1,
            Math.max(to - from, NARROWEST_MARK), surface.height - 2 * LANE_PADDING + 2);
        surface.use('paper');
        if (surface.writeWithin([text], from, to))
            return;
        surface.use('loss');
        surface.writeWithin([text], to, stretches[i + 1]?.left ?? surface.width);
    });
}
