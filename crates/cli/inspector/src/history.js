// Questions about other ticks than the present one.

import { isConnected, lifeOf } from "#recording";

/**
 * @import { Cursor } from "#cursor"
 * @import { Connection } from "#recording"
 */

/**
 * The first frame on which a connection has something to show: it has joined, and has a view and an
 * object to ask about, if it ever does.
 * @param {Connection} connection
 */
export function openingFrame({ presence, views, answers }) {
  return Math.max(...[presence, views, answers].map((series) => series.firstChange() ?? 0));
}

/**
 * The frames on which an object's reason or tier changes, or it is spawned or destroyed, or the
 * connection joins or leaves. The page's first frame is none, since nothing is known before it.
 * @param {Cursor} cursor
 * @param {number} object
 */
export function changesOfReason(cursor, object) {
  const { connection, recording } = cursor;
  const reason = (/** @type {number} */ frame) => {
    if (!isConnected(connection, frame)) return "not connected";
    const life = lifeOf(recording, object, frame);
    return life === 0 ? "no object" : `${life} ${cursor.answer(object, frame)?.cause}`;
  };
  return connection.answers
    .changes(object)
    .concat(recording.lives.changes(object), connection.presence.changes(0))
    .filter((frame) => frame > 0 && reason(frame) !== reason(frame - 1))
    .sort((a, b) => a - b);
}

/**
 * The last change up to a frame and the first after it, not counting the page's first frame.
 * @param {number[]} changes In order.
 * @param {number} frame
 */
export function around(changes, frame) {
  return {
    last: changes.findLast((at) => at > 0 && at <= frame),
    next: changes.find((at) => at > frame),
  };
}
