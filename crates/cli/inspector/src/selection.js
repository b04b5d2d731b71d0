// The selected object, and the library's explanation of it.

import { count, find, inlineButton, make, rewrite, tail } from "#dom";
import { around, changesOfReason } from "#history";
import { classOf, distanceText, isConnected, lifeOf } from "#recording";
import { describeRelations } from "#relations";
import { STATES } from "#states";
import { tickLink } from "#timeline";

/**
 * @import { Cursor } from "#cursor"
 * @import { Part } from "#recording"
 */

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
export function showSelection(cursor, select) {
  const [name, className, place, explanation, facts] = [
    "name",
    "class",
    "place",
    "explanation",
    "facts",
  ].map((id) => find(id, HTMLElement));
  const [earlier, later] = ["earlier", "later"].map((id) => find(id, HTMLButtonElement));
  cursor.watch(() => {
    const { selected: object, frame, recording } = cursor;
    const answer = object === null ? null : cursor.answer(object);
    rewrite(explanation, ...sentence(cursor, select));
    explanation.style.setProperty("--state", answer && STATES[answer.state].colour);
    if (object === null) {
      name.textContent = name.title = "Why?";
      for (const element of [className, place, facts]) element.replaceChildren();
    } else {
      name.textContent = name.title = recording.objectNames[object];
      className.replaceChildren(tail(recording.classes[classOf(recording, object, frame)].name));
      place.textContent = place.title = describePlace(cursor, object);
      rewrite(
        facts,
        ...describeRelations(cursor, object, select),
        make("p", {}, ...describeLife(cursor, object)),
      );
    }

    const changes = object === null ? [] : changesOfReason(cursor, object);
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
function describePlace(cursor, object) {
  if (lifeOf(cursor.recording, object, cursor.frame) === 0) return "";
  const place = cursor.place(object);
  if (!place) return "no position";
  return `at ${place.position.map(count).join(" / ")}${place.space ? ` in space ${place.space}` : ""}`;
}

/**
 * When an object of this name was last spawned or destroyed, and when that happens next.
 * @param {Cursor} cursor
 * @param {number} object
 */
function describeLife(cursor, object) {
  const { recording } = cursor;
  const { last, next } = around(recording.lives.changes(object), cursor.frame);
  return [last, next].flatMap((frame) => {
    if (frame === undefined) return [];
    const event = ["Destroyed", "Spawned"][lifeOf(recording, object, frame)] ?? "Spawned again";
    return [`${event} on `, tickLink(cursor, frame), ". "];
  });
}

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
function sentence(cursor, select) {
  const object = cursor.selected;
  if (!isConnected(cursor.connection, cursor.frame))
    return ["This connection does not exist on this tick."];
  if (object === null) return ["Click an object to see why this connection has it, or does not."];
  const spell = (/** @type {Part} */ part) => {
    if ("text" in part) return part.text;
    if ("object" in part)
      return inlineButton(cursor.recording.objectNames[part.object], () => select(part.object));
    const view = cursor.view(part.distance);
    const place = cursor.place(object);
    return view && place ? distanceText(view.position, place.position) : "?";
  };
  return cursor.answer(object)?.parts.map(spell) ?? ["This object does not exist on this tick."];
}
