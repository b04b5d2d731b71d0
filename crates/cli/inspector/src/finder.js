// The list of objects, and its search. It also reaches those that have no position.

import { count, find, make, tail } from "#dom";
import { classOf, isConnected } from "#recording";
import { STATES, marker } from "#states";

/** @import { Cursor } from "#cursor" */

const PAGE_SIZE = 50;

/** How well an object matches a search. */
const NO_MATCH = 0;
const PARTIAL = 1;
const EXACT = 2;

/**
 * @param {Cursor} cursor
 * @param {(object: number) => void} select
 */
export function showFinder(cursor, select) {
  const search = find("search", HTMLInputElement);
  const list = find("found", HTMLElement);
  const summary = find("found-summary", HTMLElement);
  const previous = find("previous-page", HTMLButtonElement);
  const next = find("next-page", HTMLButtonElement);
  const rows = Array.from({ length: PAGE_SIZE }, () => new Row(cursor, select));
  list.append(...rows.map((row) => row.button));

  /** @type {number[] | null} */
  let ranks = null;
  let page = 0;
  const turnTo = (/** @type {number} */ wanted) => {
    page = wanted;
    list.scrollTop = 0;
    cursor.set({});
  };
  previous.onclick = () => turnTo(page - 1);
  next.onclick = () => turnTo(page + 1);
  search.oninput = () => {
    ranks = search.value.trim() === "" ? null : rankNames(cursor, search.value);
    turnTo(0);
  };

  cursor.watch(() => {
    const found = ranks ? matches(cursor, ranks) : inStates(cursor, true);
    const lastPage = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
    page = Math.max(0, Math.min(page, lastPage));
    const first = page * PAGE_SIZE;
    rows.forEach((row, at) => row.show(found[first + at]));
    previous.hidden = next.hidden = lastPage === 0;
    previous.disabled = page === 0;
    next.disabled = page === lastPage;

    const last = Math.min(first + PAGE_SIZE, found.length);
    const nothing = ranks ? "No match on any tick" : "No objects";
    const span = `${count(first + 1)}–${count(last)} of ${count(found.length)}`;
    const hidden = ranks ? 0 : inStates(cursor, false).length;
    summary.textContent =
      (found.length === 0 ? nothing : span) +
      (hidden > 0 ? ` · the legend hides ${count(hidden)}` : "");
  });
}

/**
 * The objects of this tick that the legend shows, or those that it hides.
 * @param {Cursor} cursor
 * @param {boolean} shown
 */
function inStates({ byState, shownStates }, shown) {
  const lists = byState.filter((_, state) => shownStates[state] === shown);
  return /** @type {number[]} */ ([]).concat(...lists);
}

/**
 * How well each object matches: by its name, or by a class that it has on any tick.
 * @param {Cursor} cursor
 * @param {string} query
 */
function rankNames({ recording }, query) {
  const trimmed = query.trim();
  const sought = trimmed.toLowerCase();
  const classes = recording.classes.map(({ name }) => name.toLowerCase().includes(sought));
  return recording.objectNames.map((name, object) => {
    if (name === query || name === trimmed) return EXACT;
    const hasClass = (/** @type {number} */ frame) => classes[classOf(recording, object, frame)];
    const isPart =
      name.toLowerCase().includes(sought) || recording.lives.changes(object).some(hasClass);
    return isPart ? PARTIAL : NO_MATCH;
  });
}

/**
 * Every match. An exact one leads, and those that the legend hides or this tick lacks come last.
 * @param {Cursor} cursor
 * @param {number[]} ranks
 */
function matches(cursor, ranks) {
  const absent = [...ranks.keys()].filter((object) => ranks[object] && !cursor.answer(object));
  const all = inStates(cursor, true).concat(inStates(cursor, false), absent);
  const ranked = (/** @type {number} */ rank) => all.filter((object) => ranks[object] === rank);
  return ranked(EXACT).concat(ranked(PARTIAL));
}

/** A line of the list. It is kept from tick to tick, so that it can be clicked during play. */
class Row {
  #icon = make("span", { className: "icon" });
  #label = make("span", { className: "label" });
  #remark = make("span", { className: "remark" });
  #class = make("span", { className: "note" });
  #object = -1;
  /** What it shows, so that it is written only when that changes. */
  #shown = "";
  #cursor;

  /**
   * @param {Cursor} cursor
   * @param {(object: number) => void} select
   */
  constructor(cursor, select) {
    this.#cursor = cursor;
    const onclick = () => select(this.#object);
    const cells = [this.#icon, this.#label, this.#remark, this.#class];
    this.button = make("button", { className: "row", onclick }, ...cells);
  }

  /** @param {number | undefined} object */
  show(object) {
    this.button.hidden = object === undefined;
    if (object === undefined) return;
    const { recording, frame, selected } = this.#cursor;
    this.#object = object;
    this.button.ariaCurrent = String(object === selected);

    const answer = this.#cursor.answer(object);
    const classIndex = classOf(recording, object, frame);
    const remark = this.#remarkOn(answer);
    const shown = `${object} ${answer?.state} ${classIndex} ${remark}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#icon.replaceChildren(answer ? marker(STATES[answer.state]) : "");
    this.#label.textContent = this.#label.title = recording.objectNames[object];
    this.#remark.textContent = remark;
    this.#class.replaceChildren(tail(recording.classes[classIndex].name));
  }

  /** @param {import("#recording").Answer | null} answer */
  #remarkOn(answer) {
    const { connection, frame, shownStates } = this.#cursor;
    if (!answer) return isConnected(connection, frame) ? "on other ticks" : "not connected";
    if (!shownStates[answer.state]) return "legend hides it";
    return answer.tier > 0 ? `tier ${answer.tier}` : "";
  }
}
