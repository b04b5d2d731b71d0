// The choice of connection, and when that one joins and leaves.

import { find, rewrite } from "#dom";
import { around } from "#history";
import { isConnected } from "#recording";
import { tickLink } from "#timeline";

/** @import { Cursor } from "#cursor" */

/** @param {Cursor} cursor */
export function showConnections(cursor) {
  const { connections } = cursor.recording;
  const picker = find("connection", HTMLSelectElement);
  const presence = find("presence", HTMLElement);
  for (const { name } of connections) picker.add(new Option(name));
  picker.onchange = () => cursor.set({ connection: connections[picker.selectedIndex] });
  cursor.watch(() => {
    const index = connections.indexOf(cursor.connection);
    if (picker.selectedIndex !== index) picker.selectedIndex = index;
    rewrite(presence, ...describe(cursor));
  });
}

/** @param {Cursor} cursor */
function describe(cursor) {
  const { connection, frame } = cursor;
  const { last, next } = around(connection.presence.changes(0), frame);
  const connected = isConnected(connection, frame);
  /** @type {(Node | string)[]} */
  const words = connected ? [] : ["Not connected. "];
  if (last !== undefined)
    words.push(connected ? "Joined on " : "Left on ", tickLink(cursor, last), ". ");
  if (next !== undefined)
    words.push(connected ? "Leaves on " : "Joins on ", tickLink(cursor, next), ".");
  return words;
}
