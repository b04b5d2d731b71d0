// The chart of a connection's network link.

import { Chart } from "#chart";
import { count, find, percent } from "#dom";
import { linkOf } from "#recording";

/**
 * @import { Plot } from "#chart"
 * @import { Cursor } from "#cursor"
 */

/** @param {Cursor} cursor */
export function showLink(cursor) {
  if (!cursor.recording.isAcked) return;
  find("link", HTMLElement).hidden = false;
  new Chart(cursor, "link", () => linkPlot(cursor));
}

/**
 * @param {Cursor} cursor
 * @returns {Plot}
 */
function linkPlot({ connection, recording }) {
  const at = (/** @type {number} */ frame) => linkOf(connection, frame);
  return {
    heading: (frame) => (at(frame)?.stalled ? "Link stalled" : "Link"),
    bands: [
      {
        name: "in flight",
        colour: "#3d5570",
        value: (frame) => at(frame)?.bytesInFlight ?? null,
        format: (bytes) => `${count(bytes)} bytes`,
      },
    ],
    lines: [
      {
        name: "round trip",
        colour: "#e8c468",
        value: (frame) => at(frame)?.roundTrip ?? null,
        format: (ticks) => `${count(Math.round((1000 * ticks) / recording.tickRate))} ms`,
      },
      {
        name: "loss",
        colour: "#ff7b72",
        value: (frame) => at(frame)?.loss ?? null,
        format: percent,
      },
    ],
  };
}
