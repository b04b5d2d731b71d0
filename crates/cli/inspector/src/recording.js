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
 * @property {number} cause It is the same for answers that have the same reason and tier.
 * @property {number} tier
 * @property {Part[]} parts
 * @property {{ view: number, radius: number | null } | null} ring The range that it was held
 *   against. An infinite one has no radius.
 * @property {number | null} occluder The outline that hides it.
 *
 * @typedef {{ kind: "parent" | "carrier" | "dependency", to: number }} ObjectLink
 * @typedef {{ name: string, tierBounds: number[], ignoresViewScale: boolean }} Class
 * @typedef {NonNullable<ReturnType<typeof viewOf>>} View
 * @typedef {Contents<Series> & { connections: Connection[] }} Recording
 * @typedef {Timelines<Series> & { name: string }} Connection
 */

/**
 * @template S
 * @typedef {object} Contents
 * @property {string} title
 * @property {string} driver
 * @property {string} omissions
 * @property {string[]} notices
 * @property {boolean} isAcked
 * @property {number} tickRate
 * @property {number} firstTick
 * @property {number} frameCount
 * @property {[number, number]} groundAxes
 * @property {Class[]} classes
 * @property {string[]} connectionNames
 * @property {string[]} objectNames
 * @property {S} lives The life and the class, by object.
 * @property {S} places x, y, z and space, by object.
 * @property {S} links An index into `linkLists`, by object.
 * @property {ObjectLink[][]} linkLists
 * @property {{ outlines: Outline[], states: S }} occluders `states` is by outline.
 * @property {(Answer | null)[]} answers The first is null, and stands for no answer.
 */

/**
 * @template S
 * @typedef {object} Timelines Those of one connection.
 * @property {S} presence Whether it is connected, under key 0.
 * @property {S} answers An index into the recording's answers, by object.
 * @property {S} views Read it with `viewOf`.
 * @property {S} viewSettings Read it with `viewOf`.
 * @property {S} traffic Objects in scope and bytes sent, by class.
 * @property {S} link Read it with `linkOf`.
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
  /** @type {Contents<PackedSeries> & { connections: Timelines<PackedSeries>[] }} */
  const packed = await new Response(json).json();
  return {
    ...packed,
    lives: new Series(packed.lives),
    places: new Series(packed.places),
    links: new Series(packed.links),
    occluders: { ...packed.occluders, states: new Series(packed.occluders.states) },
    connections: packed.connections.map((connection, number) => ({
      name: packed.connectionNames[number],
      presence: new Series(connection.presence),
      answers: new Series(connection.answers),
      views: new Series(connection.views),
      viewSettings: new Series(connection.viewSettings),
      traffic: new Series(connection.traffic),
      link: new Series(connection.link),
    })),
  };
}

/**
 * Which of the objects that have had a name has it on a frame, from 1. It is 0 if none does.
 * @param {Recording} recording
 * @param {number} object
 * @param {number} frame
 */
export function lifeOf({ lives }, object, frame) {
  return lives.integer(object, frame);
}

/**
 * The index of an object's class. Before it is spawned, that is the class that it will have.
 * @param {Recording} recording
 * @param {number} object
 * @param {number} frame
 */
export function classOf({ lives }, object, frame) {
  return lives.integers[1][Math.max(lives.row(object, frame), lives.starts[object])];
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
 * One of a connection's views on a frame, if it has it. Angles are in radians.
 * @param {Connection} connection
 * @param {number} view
 * @param {number} frame
 */
export function viewOf({ views, viewSettings }, view, frame) {
  const place = placeOf(views, view, frame);
  if (!place) return null;
  const row = viewSettings.row(view, frame);
  const { floats, integers } = viewSettings;
  return {
    ...place,
    heading: views.floats[4][place.row],
    fov: floats[0][row],
    scale: floats[1][row],
    borrowed: integers[2][row] === 1,
    shape: integers[3][row],
    sizes: [floats[4][row], floats[5][row]],
  };
}

/**
 * @param {Connection} connection
 * @param {number} frame
 */
export function isConnected({ presence }, frame) {
  return presence.integer(0, frame) === 1;
}

/**
 * A connection's network link on a frame, if it is connected. The round trip is in ticks.
 * @param {Connection} connection
 * @param {number} frame
 */
export function linkOf(connection, frame) {
  if (!isConnected(connection, frame)) return null;
  const { integers, floats } = connection.link;
  const row = connection.link.row(0, frame);
  if (row < 0) return { budget: null, roundTrip: null, loss: 0, bytesInFlight: 0, stalled: false };
  return {
    budget: integers[0][row] === -1 ? null : integers[0][row] >>> 0,
    roundTrip: floats[1][row] || null,
    loss: floats[2][row],
    bytesInFlight: integers[3][row] >>> 0,
    stalled: integers[4][row] === 1,
  };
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
