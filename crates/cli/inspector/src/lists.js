// The legend, and the list of objects. The list also reaches those that have no position.

import { count, find, make } from "#dom";
import { STATES, marker } from "#states";

/** @import { Cursor } from "#cursor" */

const MOST_LISTED = 50;

/** @param {Cursor} cursor */
export function showLegend(cursor) {
  STATES.forEach((state, index) => {
    const tally = make("span", { className: "note" });
    const onclick = () =>
      cursor.set({ shownStates: cursor.shownStates.with(index, !cursor.shownStates[index]) });
    const label = make("span", { className: "label" }, state.name);
    const button = make(
      "button",
      { className: "row", title: "Show or hide", onclick },
      marker(state),
      label,
      tally,
    );
    find("legend", HTMLElement).append(button);
    cursor.watch(() => {
      tally.textContent = count(cursor.byState[index].length);
      button.ariaPressed = String(cursor.shownStates[index]);
    });
  });
}

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
export function showFinder(cursor, select) {
  const search = find("search", HTMLInputElement);
  const rest = make("p", {});
  const rows = Array.from({ length: MOST_LISTED }, () => new Row(cursor, select));
  find("found", HTMLElement).append(...rows.map((row) => row.button), rest);
  let ranks = rankNames(cursor, "");
  search.oninput = () => {
    ranks = rankNames(cursor, search.value);
    cursor.set({});
  };
  cursor.watch(() => {
    const { listed, total } = matches(cursor, ranks);
    rows.forEach((row, at) => row.show(listed[at]));
    const more = total - listed.length;
    rest.textContent =
      total === 0 ? "Nothing matches on this tick." : more > 0 ? `and ${count(more)} more` : "";
  });
}

/**
 * For each object, 2 if the query is its name, 1 if it is part of its name or class, or else 0.
 * @param {Cursor} cursor
 * @param {string} query
 */
function rankNames({ recording }, query) {
  const sought = query.toLowerCase();
  const classes = recording.classNames.map((name) => name.toLowerCase().includes(sought));
  return recording.objectNames.map((name, object) =>
    name === query
      ? 2
      : Number(classes[recording.objectClasses[object]] || name.toLowerCase().includes(sought)),
  );
}

/**
 * @param {Cursor} cursor
 * @param {number[]} ranks
 */
function matches(cursor, ranks) {
  const listed = [];
  let total = 0;
  for (const objects of cursor.byState.filter((_, state) => cursor.shownStates[state])) {
    for (const object of objects) {
      if (ranks[object] === 2) listed.unshift(object);
      else if (ranks[object] === 1 && listed.length < MOST_LISTED) listed.push(object);
      total += Math.sign(ranks[object]);
    }
  }
  return { listed: listed.slice(0, MOST_LISTED), total };
}

/** A line of the list. It is kept from tick to tick, so that it can be clicked during play. */
class Row {
  #icon = make("span", {});
  #label = make("span", { className: "label" });
  #note = make("span", { className: "note" });
  #object = -1;
  #state = -1;
  #cursor;

  /**
   * @param {Cursor} cursor
   * @param {(object: number) => void} select
   */
  constructor(cursor, select) {
    this.#cursor = cursor;
    const onclick = () => select(this.#object);
    this.button = make(
      "button",
      { className: "row", onclick },
      this.#icon,
      this.#label,
      this.#note,
    );
  }

  /** @param {number | undefined} object */
  show(object) {
    const answer = object === undefined ? null : this.#cursor.answer(object);
    this.button.hidden = !answer;
    if (object === undefined || !answer) return;
    this.button.ariaCurrent = String(object === this.#cursor.selected);
    if (answer.state !== this.#state) this.#icon.replaceChildren(marker(STATES[answer.state]));
    if (object !== this.#object) {
      const { objectNames, objectClasses, classNames } = this.#cursor.recording;
      this.#label.textContent = objectNames[object];
      this.#note.textContent = classNames[objectClasses[object]];
    }
    [this.#object, this.#state] = [object, answer.state];
  }
}
