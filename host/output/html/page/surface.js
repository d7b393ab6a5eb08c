/* A canvas that is drawn on in CSS pixels, with the style sheet's colours. */

class Surface {
    constructor() {
        this.canvas = element('canvas');
        this.canvas.width = this.canvas.height = 0;
        this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
        this.style = getComputedStyle(document.documentElement);
        this.width = 0;
        this.height = 0;
        this.characterWidth = 0;
    }

    /** @param {number} width @param {number} height */
    clear(width, height) {
        const {canvas, pen} = this, ratio = devicePixelRatio;
        const across = Math.round(width * ratio), down = Math.round(height * ratio);
        if (canvas.width !== across || canvas.height !== down) {
            canvas.width = across;
            canvas.height = down;
            pen.scale(ratio, ratio);
            pen.font = `11px ${this.style.getPropertyValue('--mono')}`;
            pen.textBaseline = 'middle';
            this.characterWidth = pen.measureText('0').width;
        }
        this.width = width;
        this.height = height;
        pen.clearRect(0, 0, width, height);
    }

    /** Gives back the canvas's memory, while it is out of sight. */
    release() {
        if (this.canvas.width)
            this.canvas.width = this.canvas.height = 0;
    }

    /** @param {string} colour the name of a variable in the style sheet */
    use(colour, opacity = 1) {
        this.pen.fillStyle = this.pen.strokeStyle = this.style.getPropertyValue(`--${colour}`);
        this.pen.globalAlpha = opacity;
    }

    /**
     * Fills the whole height between two places, which may lie far outside.
     * @param {number} left @param {number} right
     */
    band(left, right) {
        const from = Math.round(Math.max(left, -2));
        if (right >= 0 && left <= this.width)
            this.pen.fillRect(
                from, 0, Math.max(1, Math.round(Math.min(right, this.width)) - from), this.height);
    }

    /**
     * Says that nothing is known of a stretch, which an empty one would not.
     * @param {number} left @param {number} right
     */
    hatch(left, right) {
        const {pen, height} = this, step = 8;
        pen.save();
        this.use('muted', 0.22);
        pen.beginPath();
        pen.rect(left, 0, right - left, height);
        pen.clip();
        pen.beginPath();
        for (let x = Math.floor((left - height) / step) * step; x < right; x += step) {
            pen.moveTo(x, height);
            pen.lineTo(x + height, 0);
        }
        pen.stroke();
        pen.restore();
    }

    /**
     * Writes the first of the texts that fits, and says whether one did.
     * @param {string[]} texts @param {number} left @param {number} right
     */
    writeWithin(texts, left, right, y = this.height / 2) {
        const from = Math.max(left, 0) + 5, room = Math.min(right, this.width) - from - 3;
        const text = texts.find(one => this.widthOf(one) <= room);
        if (text)
            this.write(text, from, y);
        return Boolean(text);
    }

    /** @param {string} text */
    widthOf(text) {
        return text.length * this.characterWidth;
    }

    /** @param {string} text @param {number} x */
    write(text, x, y = this.height / 2) {
        this.pen.fillText(text, Math.round(x), y + 0.5, this.widthOf(text) + 1);
    }
}
