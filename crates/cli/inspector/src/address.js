// Keeps the tick, the connection and the object in the URL's fragment, so that it can be shared.

import { find } from "#dom";
import { openingFrame } from "#history";

/** @import { Cursor } from "#cursor" */

/** Browsers refuse a page that rewrites its address on every frame. In milliseconds. */
const WRITE_DELAY = 150;

/**
 * @param {Cursor} cursor
 * @param {() => void} arrived Called when the cursor has gone to where an address leads.
 */
export function followAddress(cursor, arrived) {
  const faults = find("address-faults", HTMLElement);
  let written = "";
  let timer = 0;

  function read() {
    clearTimeout(timer);
    const missing = go(cursor, new URLSearchParams(location.hash.slice(1)));
    faults.textContent = missing.length > 0 ? `This page has no ${missing.join(", no ")}.` : "";
    written = fragment(cursor);
    arrived();
  }

  function write() {
    if (fragment(cursor) === written) return;
    written = fragment(cursor);
    history.replaceState(null, "", `#${written}`);
    faults.textContent = "";
  }

  read();
  addEventListener("hashchange", read);
  cursor.watch(() => {
    clearTimeout(timer);
    timer = window.setTimeout(write, WRITE_DELAY);
  });
}

/** @param {Cursor} cursor */
function fragment({ recording, frame, connection, selected }) {
  const fields = new URLSearchParams({
    tick: String(recording.firstTick + frame),
    conn: connection.name,
  });
  if (selected !== null) fields.set("obj", recording.objectNames[selected]);
  return String(fields);
}

/**
 * Moves the cursor. Returns what the fields name and the page lacks, in words.
 * @param {Cursor} cursor
 * @param {URLSearchParams} fields
 */
function go(cursor, fields) {
  const { connections, objectNames, firstTick, frameCount } = cursor.recording;
  const [tick, conn, obj] = ["tick", "conn", "obj"].map((field) => fields.get(field));
  const missing = [];

  const frame = Number(tick) - firstTick;
  const hasTick = tick !== null && Number.isInteger(frame) && frame >= 0 && frame < frameCount;
  if (tick !== null && !hasTick) missing.push(`tick "${tick}"`);

  const named = connections.find(({ name }) => name === conn);
  if (conn !== null && !named) missing.push(`connection "${conn}"`);

  const object = obj === null ? -1 : objectNames.indexOf(obj);
  if (obj !== null && object < 0) missing.push(`object "${obj}"`);

  const connection = named ?? connections[0];
  cursor.set({
    connection,
    frame: hasTick ? frame : openingFrame(connection),
    selected: object < 0 ? null : object,
  });
  return missing;
}
