// A connection's scope and bytes by class: two charts, and a table of totals.

import { Chart, total } from "#chart";
import { count, find, make, percent, tail } from "#dom";
import { linkOf } from "#recording";

/**
 * @import { Plot, Trace } from "#chart"
 * @import { Cursor } from "#cursor"
 */

/** Enough for both charts to name other classes. Neighbours differ in lightness. */
const COLOURS = [
  ...["#3b7fc4", "#e8c468", "#2a8c7a", "#d9a6c9", "#b85c2e", "#9fd8f0"],
  ...["#8a63c9", "#b5d96b", "#c4476b", "#f2b28c", "#7d8a2e", "#8ee0c4"],
];
const OTHERS_COLOUR = "#8b949e";
const MAX_BANDS = 6;
/** The columns of a connection's `traffic`. */
const SCOPE = 0;
const BYTES = 1;

/** @param {Cursor} cursor */
export function showTraffic(cursor) {
  new Chart(cursor, "scope", () => {
    const bands = bandsOf(cursor, SCOPE);
    return { bands, lines: [], heading: (frame) => `${count(total(bands, frame))} in scope` };
  });
  new Chart(cursor, "bytes", () => bytesPlot(cursor));

  const table = find("totals", HTMLElement);
  const button = find("show-totals", HTMLButtonElement);
  button.onclick = () => {
    table.hidden = !table.hidden;
    button.ariaPressed = String(!table.hidden);
  };
  /** @type {Cursor["connection"] | null} */
  let tabled = null;
  cursor.watch(() => {
    if (tabled === cursor.connection) return;
    tabled = cursor.connection;
    find("totals-rows", HTMLElement).replaceChildren(...totalRows(cursor));
  });
}

/**
 * @param {Cursor} cursor
 * @returns {Plot}
 */
function bytesPlot(cursor) {
  const { connection } = cursor;
  const bands = bandsOf(cursor, BYTES);
  const budget = (/** @type {number} */ frame) => linkOf(connection, frame)?.budget ?? null;
  const heading = (/** @type {number} */ frame) => {
    const limit = budget(frame);
    return `${count(total(bands, frame))}${limit === null ? "" : ` of ${count(limit)}`} bytes sent`;
  };
  const limit = { name: "budget", colour: "#fff", value: budget, format: count };
  return { bands, limit, lines: [], heading };
}

/**
 * Each class's sum of one measure over all ticks, for the chosen connection.
 * @param {Cursor} cursor
 * @param {number} column
 */
function sumsOf({ connection, recording }, column) {
  return recording.classes.map((_, key) =>
    connection.traffic.sum(key, column, recording.frameCount),
  );
}

/**
 * Each class's share of a measure on each tick, summed over the ticks.
 *
 * By plain sums, scenery that is spawned once would outrank what is sent on every tick, and the
 * chart would name nothing that most of it shows.
 * @param {Cursor} cursor
 * @param {number} column
 */
function sharesOf({ connection, recording: { classes, frameCount } }, column) {
  const byClass = classes.map((_, key) => connection.traffic.runs(key, column, frameCount));
  const steps = new Float64Array(frameCount + 1);
  for (const { start, end, value } of byClass.flat()) {
    steps[start] += value;
    steps[end] -= value;
  }
  // The running sum of 1 / total, from which a whole run's share is one subtraction.
  const weights = new Float64Array(frameCount + 1);
  let sum = 0;
  for (let frame = 0; frame < frameCount; frame++) {
    sum += steps[frame];
    weights[frame + 1] = weights[frame] + (sum > 0 ? 1 / sum : 0);
  }
  return byClass.map((runs) =>
    runs.reduce((all, { start, end, value }) => all + value * (weights[end] - weights[start]), 0),
  );
}

/**
 * The classes that have any of a measure, the most first: those with a band each, and the rest.
 * @param {Cursor} cursor
 * @param {number} column
 */
function rank(cursor, column) {
  const shares = sharesOf(cursor, column);
  const used = [...shares.keys()].filter((key) => shares[key] > 0);
  used.sort((a, b) => shares[b] - shares[a]);
  const namedCount = used.length > MAX_BANDS ? MAX_BANDS - 1 : used.length;
  return { named: used.slice(0, namedCount), others: used.slice(namedCount) };
}

/**
 * @param {Cursor} cursor
 * @param {number} column
 * @returns {Trace[]}
 */
function bandsOf(cursor, column) {
  const { traffic } = cursor.connection;
  /** @type {(name: string, colour: string, keys: number[]) => Trace} */
  const band = (name, colour, keys) => ({
    name,
    colour,
    value: (frame) =>
      keys.reduce((sum, key) => sum + (traffic.integer(key, frame, column) >>> 0), 0),
    format: count,
  });
  // A class has the same colour in both charts, and no other has that colour.
  const ranks = [SCOPE, BYTES].map((measure) => rank(cursor, measure));
  const coloured = [...new Set(ranks.flatMap(({ named }) => named))];
  const { named, others } = ranks[column];
  const bands = named.map((key) =>
    band(cursor.recording.classes[key].name, COLOURS[coloured.indexOf(key)], [key]),
  );
  if (others.length > 0) bands.push(band(`${others.length} others`, OTHERS_COLOUR, others));
  return bands;
}

/**
 * A row for each class that was ever in scope or sent, the most bytes first, and one for all.
 * @param {Cursor} cursor
 */
function totalRows(cursor) {
  const { classes, frameCount } = cursor.recording;
  const connectedTicks = cursor.connection.presence.sum(0, 0, frameCount);
  const scopes = sumsOf(cursor, SCOPE);
  const bytes = sumsOf(cursor, BYTES);
  const [allScopes, allBytes] = [scopes, bytes].map((sums) => sums.reduce((a, b) => a + b, 0));
  /** @type {(name: string, scope: number, sent: number) => HTMLElement} */
  const row = (name, scope, sent) => {
    const cells = [count(scope / connectedTicks), count(sent), percent(sent / (allBytes || 1))];
    return make("tr", {}, make("th", {}, tail(name)), ...cells.map((cell) => make("td", {}, cell)));
  };
  const rows = [...classes.keys()]
    .filter((key) => scopes[key] + bytes[key] > 0)
    .sort((a, b) => bytes[b] - bytes[a] || scopes[b] - scopes[a])
    .map((key) => row(classes[key].name, scopes[key], bytes[key]));
  return [...rows, row("All", allScopes, allBytes)];
}
