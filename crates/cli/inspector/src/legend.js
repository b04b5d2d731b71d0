// Counts the objects in each state and tier. A click shows or hides a state.

import { count, find, make } from "#dom";
import { STATES, marker } from "#states";

/** @import { Cursor } from "#cursor" */

/** @param {Cursor} cursor */
export function showLegend(cursor) {
  find("states", HTMLElement).append(
    column(cursor, "In scope", true),
    column(cursor, "Hidden", false),
  );
  if (cursor.byTier.length === 1) return;
  const tiers = find("tiers", HTMLElement);
  cursor.watch(() =>
    tiers.replaceChildren(
      ...cursor.byTier.map((objects, tier) => make("span", {}, `Tier ${tier}: ${count(objects)}`)),
    ),
  );
}

/**
 * The states on one side of the scope's edge, under their sum.
 * @param {Cursor} cursor
 * @param {string} title
 * @param {boolean} inScope
 */
function column(cursor, title, inScope) {
  const states = [...STATES.keys()].filter((state) => STATES[state].inScope === inScope);
  const tally = make("span", {});
  cursor.watch(() => {
    tally.textContent = count(states.reduce((sum, at) => sum + cursor.byState[at].length, 0));
  });
  const heading = make("h3", { className: "row" }, make("span", {}, title), tally);
  return make("div", {}, heading, ...states.map((state) => toggle(cursor, state)));
}

/**
 * @param {Cursor} cursor
 * @param {number} state
 */
function toggle(cursor, state) {
  const tally = make("span", { className: "note" });
  const onclick = () =>
    cursor.set({ shownStates: cursor.shownStates.with(state, !cursor.shownStates[state]) });
  const button = make(
    "button",
    { className: "row", title: "Show or hide", onclick },
    marker(STATES[state]),
    make("span", { className: "label" }, STATES[state].name),
    tally,
  );
  cursor.watch(() => {
    tally.textContent = count(cursor.byState[state].length);
    button.ariaPressed = String(cursor.shownStates[state]);
  });
  return button;
}
