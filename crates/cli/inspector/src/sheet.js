// Stamps markers into pixels. With thousands of them, a call to the canvas for each is too slow.

import { STATES, marker } from "#states";

/** @typedef {{ across: number, down: number, colour: number }} Dot One pixel of a marker. */

const MARKER_SIDE = 16;
/** Fainter pixels at a marker's edge would only punch holes in its neighbours. */
const LEAST_OPACITY = 40;

/** @type {Map<string, Dot[]>} */
const stamps = new Map();
let image = new ImageData(1, 1);

/** The pixels of a whole canvas. There is one sheet at a time, so that its memory can be reused. */
export class Sheet {
  #pen;
  #pixels;

  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    const [width, height] = [pen.canvas.width || 1, pen.canvas.height || 1];
    if (image.width !== width || image.height !== height) image = new ImageData(width, height);
    this.#pen = pen;
    this.#pixels = new Uint32Array(image.data.buffer).fill(0);
  }

  /**
   * @param {number} state
   * @param {number} radius
   * @param {{ across: number, down: number }[]} spots In CSS pixels.
   */
  stamp(state, radius, spots) {
    const [pixels, width, scale] = [this.#pixels, image.width, devicePixelRatio];
    const dots = dotsOf(state, radius);
    for (const spot of spots) {
      const x = Math.round(spot.across * scale) | 0;
      const y = Math.round(spot.down * scale) | 0;
      for (const { across, down, colour } of dots) {
        const at = (y + down) * width + x + across;
        const inside = x + across >= 0 && x + across < width && at >= 0 && at < pixels.length;
        if (inside) pixels[at] = colour;
      }
    }
  }

  /** Replaces all that the canvas shows. */
  print() {
    this.#pen.putImageData(image, 0, 0);
  }
}

/**
 * @param {number} state
 * @param {number} radius
 */
function dotsOf(state, radius) {
  const key = `${state} ${radius} ${devicePixelRatio}`;
  const dots = stamps.get(key) ?? scan(marker(STATES[state], radius, MARKER_SIDE));
  stamps.set(key, dots);
  return dots;
}

/** @param {HTMLCanvasElement} canvas */
function scan(canvas) {
  const side = canvas.width;
  const bytes = canvas.getContext("2d")?.getImageData(0, 0, side, side).data ?? new Uint8Array();
  const dots = Array.from(new Int32Array(bytes.buffer), (colour, at) => ({
    across: (at % side) - (side >> 1),
    down: Math.floor(at / side) - (side >> 1),
    colour,
  }));
  return dots.filter((_, at) => bytes[4 * at + 3] >= LEAST_OPACITY);
}
