// A connection's scope and bytes over time, stacked by class.

import { count, find, freshPen, make } from "#dom";
import { budgetOf } from "#recording";

/**
 * @import { Cursor } from "#cursor"
 * @import { Connection } from "#recording"
 *
 * @typedef {{ name: string, colour: string, classes: number[] }} Band
 */

/** Neighbours differ in lightness, so the bands stay apart without colour. */
const COLOURS = ["#3b7fc4", "#e8c468", "#2a8c7a", "#d9a6c9", "#b85c2e", "#b8c0ca"];
const [SCOPE, BYTES] = [0, 1];

/** @param {Cursor} cursor */
export function showCharts(cursor) {
  const bands = chooseBands(cursor);
  new Chart(cursor, bands, "scope", SCOPE);
  new Chart(cursor, bands, "bytes", BYTES);
}

/**
 * The busiest classes, and one band for all the others.
 * @param {Cursor} cursor
 * @returns {Band[]}
 */
function chooseBands({ recording: { classNames, connections, frameCount } }) {
  const weights = classNames.map(() => 0);
  for (const { traffic } of connections) {
    for (let key = 0; key < traffic.keyCount; key++) {
      for (let row = traffic.starts[key]; row < traffic.starts[key + 1]; row++) {
        const end = row + 1 < traffic.starts[key + 1] ? traffic.frames[row + 1] : frameCount;
        const load = traffic.integers[SCOPE][row] + (traffic.integers[BYTES][row] >>> 0);
        weights[key] += load * (end - traffic.frames[row]);
      }
    }
  }
  const used = [...weights.keys()]
    .filter((key) => weights[key] > 0)
    .sort((a, b) => weights[b] - weights[a]);
  return used.slice(0, COLOURS.length).map((key, rank) => {
    const classes = rank === COLOURS.length - 1 ? used.slice(rank) : [key];
    const name = classes.length > 1 ? `${classes.length} others` : classNames[key];
    return { name, classes, colour: COLOURS[rank] };
  });
}

class Chart {
  #canvas = make("canvas", {});
  #needle = make("div", {});
  /** @type {Connection | null} */
  #drawn = null;
  #cursor;
  #bands;
  #column;
  #key;

  /**
   * @param {Cursor} cursor
   * @param {Band[]} bands
   * @param {string} id
   * @param {number} column
   */
  constructor(cursor, bands, id, column) {
    this.#cursor = cursor;
    this.#bands = bands;
    this.#column = column;
    this.#key = find(`${id}-key`, HTMLElement);
    const box = find(`${id}-chart`, HTMLElement);
    box.append(this.#canvas, this.#needle);
    box.onpointerdown = box.onpointermove = ({ buttons, x, pointerId }) => {
      if (buttons !== 1) return;
      box.setPointerCapture(pointerId);
      const { left, width } = box.getBoundingClientRect();
      cursor.set({ frame: Math.floor(((x - left) / width) * cursor.recording.frameCount) });
    };
    new ResizeObserver(() => this.#draw()).observe(box);
    cursor.watch(() => {
      if (this.#drawn !== cursor.connection) this.#draw();
      this.#needle.style.left = `${(100 * (cursor.frame + 0.5)) / cursor.recording.frameCount}%`;
      this.#writeKey();
    });
  }

  /** @param {number} frame */
  #sample(frame) {
    const { connection } = this.#cursor;
    const values = this.#bands.map(({ classes }) =>
      sum(classes.map((key) => connection.traffic.integer(key, frame, this.#column) >>> 0)),
    );
    return {
      values,
      total: sum(values),
      budget: this.#column === BYTES ? budgetOf(connection, frame) : null,
    };
  }

  #writeKey() {
    const { values, total, budget } = this.#sample(this.#cursor.frame);
    const limit = budget === null ? "" : ` of ${count(budget)}`;
    const heading = `${count(total)}${limit} ${this.#column === SCOPE ? "in scope" : "bytes sent"}`;
    const entries = this.#bands.map(({ name, colour }, band) => {
      const swatch = make("i", {});
      swatch.style.background = colour;
      return make("span", {}, swatch, `${name} ${count(values[band])}`);
    });
    this.#key.replaceChildren(make("b", {}, heading), ...entries);
  }

  /**
   * Where several ticks share a bar, it shows the highest, so that no spike is lost.
   * @param {number} barCount
   */
  #bars(barCount) {
    const start = (/** @type {number} */ bar) =>
      Math.floor((bar * this.#cursor.recording.frameCount) / barCount);
    return Array.from({ length: barCount }, (_, bar) => {
      let highest = this.#sample(start(bar));
      for (let frame = start(bar) + 1; frame < start(bar + 1); frame++) {
        const sample = this.#sample(frame);
        if (sample.total > highest.total) highest = sample;
      }
      return highest;
    });
  }

  #draw() {
    this.#drawn = this.#cursor.connection;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const pen = freshPen(this.#canvas);
    const bars = this.#bars(Math.min(width, this.#cursor.recording.frameCount));
    const peak = Math.max(0, ...bars.map(({ total }) => total));
    const top = Math.max(1, peak, ...bars.map(({ budget }) => budget ?? 0));
    const level = (/** @type {number} */ value) =>
      Math.round(height - (value / top) * (height - 18));
    bars.forEach(({ values, budget }, bar) => {
      const [left, right] = [bar, bar + 1].map((edge) => Math.round((edge * width) / bars.length));
      let below = 0;
      values.forEach((value, band) => {
        pen.fillStyle = this.#bands[band].colour;
        pen.fillRect(left, level(below), right - left, level(below + value) - level(below));
        below += value;
      });
      pen.fillStyle = "#fff";
      if (budget !== null) pen.fillRect(left, level(budget) - 1, right - left, 1);
    });
    const note = bars.some(({ budget }) => budget !== null)
      ? " · the white line is the budget"
      : "";
    pen.fillStyle = "#9aa4b0";
    pen.textAlign = "right";
    pen.fillText(`peak ${count(peak)}${note}`, width - 6, 12);
  }
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
