// The selected object, and the library's explanation of it.

import { count, find, make } from "#dom";
import { distanceText } from "#recording";
import { STATES } from "#states";

/**
 * @import { Cursor } from "#cursor"
 * @import { Part } from "#recording"
 */

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
export function showSelection(cursor, select) {
  const [name, facts, explanation] = ["name", "facts", "explanation"].map((id) =>
    find(id, HTMLElement),
  );
  const [earlier, later] = ["earlier", "later"].map((id) => find(id, HTMLButtonElement));
  cursor.watch(() => {
    const { selected: object, frame } = cursor;
    const answer = object === null ? null : cursor.answer(object);
    name.textContent = name.title = object === null ? "Why?" : cursor.recording.objectNames[object];
    facts.textContent = facts.title = object === null ? "" : describe(cursor, object);
    explanation.replaceChildren(...sentence(cursor, select));
    explanation.style.setProperty("--state", answer && STATES[answer.state].colour);

    const changes = object === null ? [] : changesOfState(cursor, object);
    const targets = [changes.findLast((at) => at < frame), changes.find((at) => at > frame)];
    [earlier, later].forEach((button, which) => {
      button.disabled = targets[which] === undefined;
      button.onclick = () => cursor.set({ frame: targets[which] });
    });
  });
}

/**
 * @param {Cursor} cursor
 * @param {number} object
 */
function describe(cursor, object) {
  const { classNames, objectClasses } = cursor.recording;
  const place = cursor.place(object);
  const where = place ? `at ${place.position.map(count).join(" / ")}` : "with no position";
  return `${classNames[objectClasses[object]]} ${where}${place?.space ? ` in space ${place.space}` : ""}`;
}

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
function sentence(cursor, select) {
  const object = cursor.selected;
  if (!cursor.connection.link.integer(0, cursor.frame))
    return ["This connection does not exist on this tick."];
  if (object === null) return ["Click an object to see why this connection has it, or does not."];
  const spell = (/** @type {Part} */ part) => {
    if ("text" in part) return part.text;
    if ("object" in part)
      return make(
        "button",
        { onclick: () => select(part.object) },
        cursor.recording.objectNames[part.object],
      );
    const [view, place] = [cursor.view(part.distance), cursor.place(object)];
    return view && place ? distanceText(view.position, place.position) : "?";
  };
  return cursor.answer(object)?.parts.map(spell) ?? ["This object does not exist on this tick."];
}

/**
 * @param {Cursor} cursor
 * @param {number} object
 */
function changesOfState(cursor, object) {
  const state = (/** @type {number} */ frame) => cursor.answer(object, frame)?.state;
  return cursor.connection.answers
    .changes(object)
    .filter((frame) => state(frame) !== state(frame - 1));
}
