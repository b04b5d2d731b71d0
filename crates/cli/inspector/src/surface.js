// The canvas of the map, with the ground of one space on it.

import { freshPen } from "#dom";

/**
 * @import { Camera } from "#camera"
 *
 * @typedef {{ object: number, across: number, down: number }} Spot An object on the screen.
 */

export const INK = "#e6edf3";
export const MUTED = "#9aa4b0";
const GROUND = "#0d1117";
const MAX_LABEL_LENGTH = 32;

/** It lasts for one picture. */
export class Surface {
  /** What no label may cover. @type {{ left: number, right: number, middle: number }[]} */
  #taken = [];
  #groundAxes;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {number[]} groundAxes
   * @param {number} space
   */
  constructor(canvas, camera, groundAxes, space) {
    this.pen = freshPen(canvas);
    this.camera = camera;
    this.space = space;
    this.#groundAxes = groundAxes;
  }

  /**
   * The pixel of a place, if it is in this space.
   * @param {{ position: number[], space: number } | null} place
   */
  project(place) {
    if (place?.space !== this.space) return null;
    const [x, y] = this.#groundAxes.map((axis) => place.position[axis]);
    return /** @type {const} */ ([this.camera.across(x), this.camera.down(y)]);
  }

  /**
   * Keeps later labels off these markers.
   * @param {Spot[]} spots
   */
  reserve(spots) {
    for (const { across, down } of spots)
      this.#taken.push({ left: across - 4, right: across + 8, middle: down });
  }

  /**
   * Writes a label, unless it would cover an earlier one or a reserved marker.
   * @param {string} text
   * @param {number} left
   * @param {number} down
   */
  label(text, left, down, colour = MUTED) {
    const { pen } = this;
    const short = text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text;
    const right = left + pen.measureText(short).width + 4;
    const middle = down - 4;
    const covers = this.#taken.some(
      (other) => left < other.right && other.left < right && Math.abs(other.middle - middle) < 12,
    );
    if (covers) return;
    this.#taken.push({ left, right, middle });
    pen.fillStyle = GROUND;
    pen.fillRect(left - 2, down - 10, right - left, 13);
    pen.fillStyle = colour;
    pen.fillText(short, left, down);
  }
}
