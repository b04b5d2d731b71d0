// The links between objects: parents, carriers and dependencies.

import { count, inlineButton, make } from "#dom";

/**
 * @import { Cursor } from "#cursor"
 * @import { Spot, Surface } from "#surface"
 */

/** What each kind of link is called from the end that follows, and from the end that leads. */
const WORDS = {
  parent: { follows: "Subobject of", leads: "Parent of" },
  carrier: { follows: "Attached to", leads: "Carries" },
  dependency: { follows: "Depends on", leads: "Brings in" },
};
const MAX_NAMED = 12;
/** With more objects than this in sight, only the selected one's links are drawn. */
const MAX_LINKED_SPOTS = 2000;

/**
 * Every link from or to an object on this tick.
 * @param {Cursor} cursor
 * @param {number} object
 */
function relationsOf(cursor, object) {
  const relations = cursor
    .links(object)
    .map(({ kind, to }) => ({ kind, other: to, words: WORDS[kind].follows }));
  for (let other = 0; other < cursor.recording.links.keyCount; other++) {
    for (const { kind, to } of cursor.links(other)) {
      if (to === object) relations.push({ kind, other, words: WORDS[kind].leads });
    }
  }
  return relations;
}

/**
 * A line for each way in which others are linked to an object, with their names to click.
 * @param {Cursor} cursor
 * @param {number} object
 * @param {(object: number) => void} select
 */
export function describeRelations(cursor, object, select) {
  const relations = relationsOf(cursor, object);
  return [...new Set(relations.map(({ words }) => words))].map((phrase) => {
    const others = relations.filter(({ words }) => words === phrase);
    const names = others
      .slice(0, MAX_NAMED)
      .flatMap(({ other }, at) => [
        at === 0 ? " " : ", ",
        inlineButton(cursor.recording.objectNames[other], () => select(other)),
      ]);
    const more = others.length > MAX_NAMED ? ` and ${count(others.length - MAX_NAMED)} more` : "";
    return make("p", {}, phrase, ...names, more);
  });
}

/**
 * Joins linked objects with a line, which is dashed for a dependency.
 * @param {Surface} surface
 * @param {Cursor} cursor
 * @param {Spot[]} spots
 */
export function drawRelations(surface, cursor, spots) {
  const { pen } = surface;
  /** @type {(from: number, to: number, kind: keyof typeof WORDS) => void} */
  const join = (from, to, kind) => {
    const [start, end] = [from, to].map((object) => surface.project(cursor.place(object)));
    if (!start || !end) return;
    pen.setLineDash(kind === "dependency" ? [5, 3] : []);
    pen.beginPath();
    pen.moveTo(...start);
    pen.lineTo(...end);
    pen.stroke();
  };
  pen.save();
  pen.strokeStyle = "#b392f080";
  for (const { object } of spots.length <= MAX_LINKED_SPOTS ? spots : []) {
    for (const { kind, to } of cursor.links(object)) join(object, to, kind);
  }
  if (cursor.selected !== null) {
    pen.strokeStyle = "#b392f0";
    pen.lineWidth = 2;
    for (const { kind, other } of relationsOf(cursor, cursor.selected))
      join(cursor.selected, other, kind);
  }
  pen.restore();
}
