// Draws the map.

import { count, freshPen } from "#dom";
import { drawOccluders } from "#occluders";
import { Sheet } from "#sheet";
import { STATES } from "#states";

/**
 * @import { Camera } from "#camera"
 * @import { Cursor } from "#cursor"
 *
 * @typedef {{ object: number, across: number, down: number }} Spot An object on the screen.
 */

const INK = "#e6edf3";
const MUTED = "#9aa4b0";
const GROUND = "#0d1117";
const MOST_RINGS = 6;
const MOST_LABELS = 40;

/** One picture of the map. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Cursor} cursor
   * @param {Camera} camera
   * @param {number} space
   */
  constructor(canvas, cursor, camera, space) {
    this.pen = freshPen(canvas);
    this.cursor = cursor;
    this.camera = camera;
    this.space = space;
  }

  /** Returns what it drew, the topmost first. */
  paint() {
    const layers = STATES.map((_, state) =>
      this.cursor.shownStates[state] ? this.#spots(state) : [],
    );
    const spots = /** @type {Spot[]} */ ([]).concat(...layers);
    this.#markers(layers, spots.length);
    const step = this.#grid();
    drawOccluders(this.pen, this.cursor, this.camera, this.space);
    this.#rings();
    this.#views();
    if (spots.length <= MOST_LABELS) this.#labels(spots);
    this.#selection();
    this.#text(`grid ${count(step)}`, 12, this.camera.height - 12, MUTED);
    return spots;
  }

  /** @param {number} state */
  #spots(state) {
    const { camera, cursor } = this;
    const { places, groundAxes } = cursor.recording;
    const [xs, ys] = groundAxes.map((axis) => places.floats[axis]);
    const spots = [];
    for (const object of cursor.byState[state]) {
      const row = cursor.placeRows[object];
      if (row < 0 || places.integers[3][row] >>> 0 !== this.space) continue;
      const across = camera.across(xs[row]);
      const down = camera.down(ys[row]);
      if (camera.shows(across, down)) spots.push({ object, across, down });
    }
    return spots;
  }

  /** @param {{ position: number[], space: number } | null} place */
  #project(place) {
    if (place?.space !== this.space) return null;
    const [x, y] = this.cursor.recording.groundAxes.map((axis) => place.position[axis]);
    return /** @type {const} */ ([this.camera.across(x), this.camera.down(y)]);
  }

  /** Returns the distance between its lines. */
  #grid() {
    const { pen, camera } = this;
    const step = 10 ** Math.ceil(Math.log10(30 / camera.zoom));
    const gap = step * camera.zoom;
    pen.fillStyle = "#ffffff0d";
    for (let at = camera.across(0) % gap; at < camera.width; at += gap)
      pen.fillRect(Math.round(at), 0, 1, camera.height);
    for (let at = camera.down(0) % gap; at < camera.height; at += gap)
      pen.fillRect(0, Math.round(at), camera.width, 1);
    return step;
  }

  /**
   * They shrink as the screen fills.
   * @param {Spot[][]} layers By state.
   * @param {number} total
   */
  #markers(layers, total) {
    const spacing = Math.sqrt((this.camera.width * this.camera.height) / total);
    const radius = Math.min(5, Math.ceil(0.44 * spacing) / 2);
    const sheet = new Sheet(this.pen);
    for (let state = layers.length - 1; state >= 0; state--) {
      const least = layers[state].length > total / 4 ? 1 : 1.5;
      sheet.stamp(state, Math.max(least, radius), layers[state]);
    }
    sheet.print();
  }

  /** The ranges that most objects were held against, and that of the selected one. */
  #rings() {
    const { pen, cursor } = this;
    const own = cursor.selected === null ? null : cursor.answer(cursor.selected)?.ring;
    for (const { view, radius } of [...cursor.rings.slice(0, MOST_RINGS), ...(own ? [own] : [])]) {
      const centre = this.#project(cursor.view(view));
      if (!centre) continue;
      const pixels = radius * this.camera.zoom;
      pen.strokeStyle = view === own?.view && radius === own.radius ? INK : "#56b4e9b0";
      pen.beginPath();
      pen.arc(...centre, pixels, 0, 2 * Math.PI);
      pen.stroke();
      if (pixels > 30) this.#text(count(radius), centre[0] - 16, centre[1] + pixels + 13, MUTED);
    }
  }

  /** A sight for each, with its cone if it has a direction. */
  #views() {
    const { pen, cursor } = this;
    for (const view of cursor.views()) {
      const centre = this.#project(view);
      if (!centre) continue;
      const [heading, fov] = [4, 5].map(
        (column) => cursor.connection.views.floats[column][view.row],
      );
      const [across, down] = centre;
      pen.fillStyle = "#ffffff24";
      pen.beginPath();
      pen.moveTo(across, down);
      pen.arc(across, down, 56, -heading - fov / 2, -heading + fov / 2);
      pen.fill();
      pen.fillStyle = INK;
      for (const offset of [-14, 6]) {
        pen.fillRect(across + offset, down - 1, 8, 2);
        pen.fillRect(across - 1, down + offset, 2, 8);
      }
    }
  }

  /**
   * Skips a name that would cover another.
   * @param {Spot[]} spots
   */
  #labels(spots) {
    /** @type {Spot[]} */
    const named = [];
    for (const spot of spots) {
      const collides = named.some(
        ({ across, down }) =>
          Math.abs(across - spot.across) < 60 && Math.abs(down - spot.down) < 12,
      );
      if (collides || spot.object === this.cursor.selected) continue;
      named.push(spot);
      this.#text(
        this.cursor.recording.objectNames[spot.object],
        spot.across + 10,
        spot.down - 7,
        MUTED,
      );
    }
  }

  #selection() {
    const { pen, cursor } = this;
    if (cursor.selected === null) return;
    const centre = this.#project(cursor.place(cursor.selected));
    if (!centre) return;
    pen.strokeStyle = INK;
    pen.lineWidth = 2;
    pen.beginPath();
    pen.arc(...centre, 10, 0, 2 * Math.PI);
    pen.stroke();
    this.#text(cursor.recording.objectNames[cursor.selected], centre[0] + 13, centre[1] - 9, INK);
  }

  /**
   * @param {string} text
   * @param {number} across
   * @param {number} down
   * @param {string} colour
   */
  #text(text, across, down, colour) {
    const { pen } = this;
    const short = text.length > 32 ? `${text.slice(0, 31)}…` : text;
    pen.fillStyle = GROUND;
    pen.fillRect(across - 2, down - 10, pen.measureText(short).width + 4, 13);
    pen.fillStyle = colour;
    pen.fillText(short, across, down);
  }
}
