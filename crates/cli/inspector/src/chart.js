// A chart of one connection over all ticks, with a key that gives the present tick's values.

import { find, freshPen, make, tail } from "#dom";

/**
 * @import { Cursor } from "#cursor"
 *
 * @typedef {object} Trace One measure over time.
 * @property {string} name
 * @property {string} colour
 * @property {(frame: number) => number | null} value Null where there is none.
 * @property {(value: number) => string} format
 *
 * @typedef {object} Plot
 * @property {(frame: number) => string} heading
 * @property {Trace[]} bands Stacked bars.
 * @property {Trace} [limit] A line on the scale of the bands.
 * @property {Trace[]} lines Each is on a scale of its own.
 */

/** The room for the note above the highest bar, in pixels. */
const HEADROOM = 15;
/** A bar that is this many times the usual height is cut off, or it would flatten all others. */
const SPIKE = 4;

export class Chart {
  #canvas = make("canvas", {});
  #needle = make("div", {});
  #note = make("span", {});
  #cursor;
  #plot;
  #key;

  /**
   * @param {Cursor} cursor
   * @param {string} id
   * @param {() => Plot} plotOf Called again whenever another connection is chosen.
   */
  constructor(cursor, id, plotOf) {
    this.#cursor = cursor;
    this.#plot = plotOf();
    this.#key = find(`${id}-key`, HTMLElement);
    const box = find(`${id}-chart`, HTMLElement);
    box.append(this.#canvas, this.#needle, this.#note);
    box.onpointerdown = box.onpointermove = ({ buttons, x, pointerId }) => {
      if (buttons !== 1) return;
      box.setPointerCapture(pointerId);
      const { left, width } = box.getBoundingClientRect();
      cursor.set({ frame: Math.floor(((x - left) / width) * cursor.recording.frameCount) });
    };
    new ResizeObserver(() => this.#draw()).observe(box);
    let plotted = cursor.connection;
    cursor.watch(() => {
      if (plotted !== cursor.connection) {
        plotted = cursor.connection;
        this.#plot = plotOf();
        this.#draw();
      }
      this.#needle.style.left = `${(100 * (cursor.frame + 0.5)) / cursor.recording.frameCount}%`;
      this.#writeKey();
    });
  }

  #writeKey() {
    const { frame } = this.#cursor;
    const { heading, bands, lines } = this.#plot;
    const entries = [...bands, ...lines].map((trace) => {
      const swatch = make("i", { className: lines.includes(trace) ? "line" : "" });
      swatch.style.background = trace.colour;
      const value = trace.value(frame);
      const amount = make("span", {}, ` ${value === null ? "–" : trace.format(value)}`);
      const className = value ? "entry" : "entry idle";
      return make("span", { className }, swatch, tail(trace.name), amount);
    });
    this.#key.replaceChildren(make("b", {}, heading(frame)), ...entries);
  }

  /**
   * The frame that each bar shows. Of the frames that share a bar it is the highest, so that no
   * spike is lost.
   * @param {number} barCount
   * @param {(frame: number) => number | null} height
   */
  #highestFrames(barCount, height) {
    const start = (/** @type {number} */ bar) =>
      Math.floor((bar * this.#cursor.recording.frameCount) / barCount);
    return Array.from({ length: barCount }, (_, bar) => {
      let highest = start(bar);
      let most = -1;
      for (let frame = start(bar); frame < start(bar + 1); frame++) {
        const value = height(frame) ?? -1;
        if (value <= most) continue;
        highest = frame;
        most = value;
      }
      return highest;
    });
  }

  #draw() {
    const { bands, limit, lines } = this.#plot;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const pen = freshPen(this.#canvas);
    const barCount = Math.min(width, this.#cursor.recording.frameCount);
    const edge = (/** @type {number} */ bar) => Math.round((bar * width) / barCount);
    const level = (/** @type {number} */ share) => Math.round(height - share * (height - HEADROOM));
    /** @type {(colour: string, values: (number | null)[], top: number) => void} */
    const drawLine = (colour, values, top) => {
      pen.fillStyle = colour;
      values.forEach((value, bar) => {
        if (value === null) return;
        pen.fillRect(edge(bar), level(value / top) - 1, edge(bar + 1) - edge(bar), 1.5);
      });
    };

    const frames = this.#highestFrames(barCount, (frame) => total(bands, frame));
    const limits = frames.map((frame) => limit?.value(frame) ?? null);
    const totals = frames.map((frame) => total(bands, frame));
    const peak = highest(totals);
    const top = Math.max(1, Math.min(peak, SPIKE * usual(totals)), highest(limits));
    frames.forEach((frame, bar) => {
      // A bar that is cut off keeps its proportions.
      const whole = Math.max(top, totals[bar]);
      let below = 0;
      for (const { colour, value } of bands) {
        const base = level(below / whole);
        below += value(frame) ?? 0;
        pen.fillStyle = colour;
        pen.fillRect(edge(bar), base, edge(bar + 1) - edge(bar), level(below / whole) - base);
      }
    });

    const peaks = [bands[0]?.format(peak) ?? "0"];
    for (const { colour, value, format } of lines) {
      const values = this.#highestFrames(barCount, value).map(value);
      drawLine(colour, values, highest(values) || 1);
      peaks.push(format(highest(values)));
    }
    const notes = [`peak ${peaks.join(" · ")}`];
    if (peak > top) notes.push(`cut off above ${bands[0].format(top)}`);
    if (limit && limits.some((value) => value !== null)) {
      drawLine(limit.colour, limits, top);
      notes.push(`the line is the ${limit.name}`);
    }
    this.#note.textContent = notes.join(" · ");
  }
}

/**
 * @param {Trace[]} bands
 * @param {number} frame
 */
export function total(bands, frame) {
  return bands.reduce((sum, { value }) => sum + (value(frame) ?? 0), 0);
}

/**
 * What nine in ten of the values above 0 stay within.
 * @param {number[]} values
 */
function usual(values) {
  const sorted = values.filter((value) => value > 0).sort((a, b) => a - b);
  return sorted[Math.floor(0.9 * sorted.length)] ?? 0;
}

/** @param {(number | null)[]} values */
function highest(values) {
  return Math.max(0, ...values.map((value) => value ?? 0));
}
