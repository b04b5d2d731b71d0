// What the command wrote into the page. `src/commands/inspect/recording.rs` is the other side.

import { Series } from "#series";

/**
 * @import { Outline } from "#occluders"
 * @import { PackedSeries } from "#series"
 *
 * @typedef {{ text: string } | { object: number } | { distance: number }} Part
 *   A piece of a sentence. `distance` names the view from which it is measured.
 *
 * @typedef {object} Answer One of the library's explanations.
 * @property {number} state An index into `STATES`.
 * @property {Part[]} parts
 * @property {{ view: number, radius: number } | null} ring The range that it was held against.
 *
 * @typedef {object} Header
 * @property {string} title
 * @property {string} driver
 * @property {string} omissions
 * @property {number} tickRate
 * @property {number} firstTick
 * @property {number} frameCount
 * @property {[number, number]} groundAxes
 * @property {string[]} classNames
 * @property {string[]} objectNames
 * @property {number[]} objectClasses
 * @property {(Answer | null)[]} answers The first is null, and stands for no answer.
 *
 * @typedef {Header & { places: Series, occluders: Occluders, connections: Connection[] }} Recording
 *   `places` has x, y, z and space, by object.
 */

/**
 * @template [S=Series]
 * @typedef {{ outlines: Outline[], states: S }} Occluders `states` is by outline.
 */

/**
 * @template [S=Series]
 * @typedef {object} Connection
 * @property {string} name
 * @property {S} answers An index into the recording's answers, by object.
 * @property {S} views x, y, z, space, heading and field of view in radians, by view.
 * @property {S} traffic Objects in scope and bytes sent, by class.
 * @property {S} link Whether it is connected, and its budget or -1, under key 0.
 */

/**
 * @param {string} base64 JSON, compressed with gzip.
 * @returns {Promise<Recording>}
 */
export async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /**
   * @type {Header & {
   *   places: PackedSeries,
   *   occluders: Occluders<PackedSeries>,
   *   connections: Connection<PackedSeries>[],
   * }}
   */
  const packed = await new Response(json).json();
  const connections = packed.connections.map(({ name, answers, views, traffic, link }) => ({
    name,
    answers: new Series(answers),
    views: new Series(views),
    traffic: new Series(traffic),
    link: new Series(link),
  }));
  const occluders = { ...packed.occluders, states: new Series(packed.occluders.states) };
  return { ...packed, places: new Series(packed.places), occluders, connections };
}

/**
 * An object's or a view's place on a frame, if it has one.
 * @param {Series} series
 * @param {number} key
 * @param {number} frame
 */
export function placeOf(series, key, frame) {
  const row = series.row(key, frame);
  if (row < 0 || Number.isNaN(series.floats[0][row])) return null;
  const position = [0, 1, 2].map((axis) => series.floats[axis][row]);
  return { row, position, space: series.integers[3][row] >>> 0 };
}

/**
 * A connection's bytes a tick, if it has a limit.
 * @param {Connection} connection
 * @param {number} frame
 */
export function budgetOf({ link }, frame) {
  const budget = link.integer(0, frame, 1);
  return link.integer(0, frame) && budget !== -1 ? budget >>> 0 : null;
}

/**
 * A distance as the library prints it. The command leaves one out of a sentence only where this
 * very arithmetic, in 32 bits, gives it back.
 * @param {number[]} from
 * @param {number[]} to
 */
export function distanceText(from, to) {
  const single = Math.fround;
  const [x, y, z] = to.map((coordinate, axis) => single(coordinate - from[axis]));
  const distance = single(Math.sqrt(single(single(single(x * x) + single(y * y)) + single(z * z))));
  return String(distance >= 1000 ? Math.round(distance) : Math.round(single(distance * 100)) / 100);
}
