import { placeOf, viewOf } from "#recording";
import { STATES } from "#states";

/** @import { Answer, Recording } from "#recording" */

/** What the user is looking at, and every object as it is there. */
export class Cursor extends EventTarget {
  frame = 0;
  /** @type {number | null} */
  selected = null;
  shownStates = STATES.map(() => true);
  /** The objects in each state. @type {number[][]} */
  byState = [];
  /** How many objects in scope are at each tier. @type {number[]} */
  byTier = [];
  /** @type {{ view: number, radius: number, objects: number }[]} */
  #rings = [];
  #stale = false;
  #scheduled = false;

  /** @param {Recording} recording */
  constructor(recording) {
    super();
    this.recording = recording;
    this.connection = recording.connections[0];
    /** Each object's row in the recording's places, or -1. */
    this.placeRows = new Int32Array(recording.objectNames.length);
    const coarsest = recording.answers.reduce((most, it) => Math.max(most, it?.tier ?? 0), 0);
    this.byTier = Array.from({ length: coarsest + 1 }, () => 0);
    this.#read();
  }

  /**
   * Fires `change` before the next paint, once however often it is called.
   * @param {Partial<Pick<Cursor, "frame" | "connection" | "selected" | "shownStates">>} changes
   */
  set(changes) {
    Object.assign(this, changes);
    this.#stale ||= "frame" in changes || "connection" in changes;
    this.frame = Math.max(0, Math.min(this.frame, this.recording.frameCount - 1));
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      if (this.#stale) this.#read();
      this.#scheduled = this.#stale = false;
      this.dispatchEvent(new Event("change"));
    });
  }

  /** @param {() => void} show Called now, and after each change. */
  watch(show) {
    this.addEventListener("change", show);
    show();
  }

  /** @param {number} object */
  answer(object, frame = this.frame) {
    return this.recording.answers[this.connection.answers.integer(object, frame)];
  }

  /** @param {number} object */
  place(object) {
    return placeOf(this.recording.places, object, this.frame);
  }

  /**
   * The links by which an object follows others.
   * @param {number} object
   */
  links(object) {
    return this.recording.linkLists[this.recording.links.integer(object, this.frame)];
  }

  /**
   * The ranges that a space's objects were held against, the commonest first.
   * @param {number} space
   */
  ringsIn(space) {
    return this.#rings.filter(({ view }) => this.view(view)?.space === space);
  }

  /** @param {number} view */
  view(view) {
    return viewOf(this.connection, view, this.frame);
  }

  /** The views that the connection uses now. */
  views() {
    const all = Array.from({ length: this.connection.views.keyCount }, (_, view) =>
      this.view(view),
    );
    return all.filter((view) => view !== null);
  }

  #read() {
    const { answers, places } = this.recording;
    const counts = new Uint32Array(answers.length);
    this.byState = STATES.map(() => []);
    this.byTier = this.byTier.map(() => 0);
    for (let object = 0; object < this.placeRows.length; object++) {
      const index = this.connection.answers.integer(object, this.frame);
      const answer = answers[index];
      if (!answer) continue;
      counts[index]++;
      this.byState[answer.state].push(object);
      if (STATES[answer.state].inScope) this.byTier[answer.tier]++;
      this.placeRows[object] = places.row(object, this.frame);
    }
    this.#rings = tallyRings(answers, counts);
  }
}

/**
 * @param {(Answer | null)[]} answers
 * @param {Uint32Array} counts How many objects have each.
 */
function tallyRings(answers, counts) {
  /** @type {Map<string, { view: number, radius: number, objects: number }>} */
  const rings = new Map();
  counts.forEach((count, at) => {
    const ring = count > 0 && answers[at]?.ring;
    if (!ring || ring.radius === null) return;
    const key = `${ring.view} ${ring.radius}`;
    const objects = count + (rings.get(key)?.objects ?? 0);
    rings.set(key, { view: ring.view, radius: ring.radius, objects });
  });
  return [...rings.values()].sort((a, b) => b.objects - a.objects);
}
