// Draws the map.

import { count } from "#dom";
import { drawOccluders } from "#occluders";
import { TIER_COLOUR, drawRanges } from "#ranges";
import { drawRelations } from "#relations";
import { Sheet } from "#sheet";
import { STATES } from "#states";
import { INK } from "#surface";
import { drawViews } from "#views";

/**
 * @import { Cursor } from "#cursor"
 * @import { Spot, Surface } from "#surface"
 */

/** With more in sight than this, names or tiers would bury the map. */
const MAX_NAMES = 40;
const MAX_TIER_MARKS = 400;

/** One picture of the map. */
export class Painter {
  /**
   * @param {Surface} surface
   * @param {Cursor} cursor
   */
  constructor(surface, cursor) {
    this.surface = surface;
    this.cursor = cursor;
  }

  /** Returns what it drew, the topmost first. */
  paint() {
    const { surface, cursor } = this;
    const layers = STATES.map((_, state) => (cursor.shownStates[state] ? this.#spots(state) : []));
    const spots = /** @type {Spot[]} */ ([]).concat(...layers);
    this.#markers(layers, spots.length);
    const step = this.#grid();
    drawOccluders(surface, cursor);
    drawRelations(surface, cursor, spots);
    drawViews(surface, cursor);
    this.#selection();
    if (spots.length <= MAX_NAMES) surface.reserve(spots);
    drawRanges(surface, cursor);
    this.#tiers(layers.filter((_, state) => STATES[state].inScope).flat());
    surface.label(`grid ${count(step)}`, 12, surface.camera.height - 12);
    if (spots.length <= MAX_NAMES) this.#names(spots);
    return spots;
  }

  /** @param {number} state */
  #spots(state) {
    const { cursor } = this;
    const { camera, space } = this.surface;
    const { places, groundAxes } = cursor.recording;
    const [xs, ys] = groundAxes.map((axis) => places.floats[axis]);
    const spots = [];
    for (const object of cursor.byState[state]) {
      const row = cursor.placeRows[object];
      if (row < 0 || places.integers[3][row] >>> 0 !== space) continue;
      const across = camera.across(xs[row]);
      const down = camera.down(ys[row]);
      if (camera.shows(across, down)) spots.push({ object, across, down });
    }
    return spots;
  }

  /** Returns the distance between its lines. */
  #grid() {
    const { pen, camera } = this.surface;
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
    const { pen, camera } = this.surface;
    const spacing = Math.sqrt((camera.width * camera.height) / total);
    const radius = Math.min(5, Math.ceil(0.44 * spacing) / 2);
    const sheet = new Sheet(pen);
    for (let state = layers.length - 1; state >= 0; state--) {
      const least = layers[state].length > total / 4 ? 1 : 1.5;
      sheet.stamp(state, Math.max(least, radius), layers[state]);
    }
    sheet.print();
  }

  /**
   * A mark such as "t1" beside each object that is at a coarser tier than 0.
   * @param {Spot[]} spots
   */
  #tiers(spots) {
    const { pen } = this.surface;
    const tierOf = (/** @type {Spot} */ { object }) => this.cursor.answer(object)?.tier ?? 0;
    const coarse = spots.filter((spot) => tierOf(spot) > 0);
    if (coarse.length > MAX_TIER_MARKS) return;
    pen.fillStyle = TIER_COLOUR;
    for (const spot of coarse) pen.fillText(`t${tierOf(spot)}`, spot.across + 7, spot.down + 13);
  }

  /** @param {Spot[]} spots */
  #names(spots) {
    const { selected, recording } = this.cursor;
    for (const { object, across, down } of spots) {
      if (object !== selected)
        this.surface.label(recording.objectNames[object], across + 10, down - 7);
    }
  }

  #selection() {
    const { surface, cursor } = this;
    if (cursor.selected === null) return;
    const centre = surface.project(cursor.place(cursor.selected));
    if (!centre) return;
    const { pen } = surface;
    pen.strokeStyle = INK;
    pen.lineWidth = 2;
    pen.beginPath();
    pen.arc(...centre, 10, 0, 2 * Math.PI);
    pen.stroke();
    pen.lineWidth = 1;
    const name = cursor.recording.objectNames[cursor.selected];
    surface.label(name, centre[0] + 13, centre[1] - 9, INK);
  }
}
