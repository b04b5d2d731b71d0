/**
 * A `Series` as the command writes it. Each list has the changes of key 0, then those of key 1,
 * and so on, and each number is the difference from the one before.
 * @typedef {{ counts: number[], frames: number[], columns: number[][] }} PackedSeries
 */

/** Values that change now and then, for each of many keys. Frames count ticks from 0. */
export class Series {
  /** @param {PackedSeries} packed */
  constructor({ counts, frames, columns }) {
    this.keyCount = counts.length;
    this.starts = runningSums([0].concat(counts));
    this.frames = runningSums(frames);
    this.integers = columns.map(runningSums);
    this.floats = this.integers.map((column) => new Float32Array(column.buffer));
  }

  /**
   * The row of the columns that holds for a key on a frame, or -1 before its first.
   * @param {number} key
   * @param {number} frame
   */
  row(key, frame) {
    if (key >= this.keyCount) return -1;
    let low = this.starts[key];
    let high = this.starts[key + 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.frames[middle] <= frame) low = middle + 1;
      else high = middle;
    }
    return low > this.starts[key] ? low - 1 : -1;
  }

  /**
   * A key's integer on a frame, which is 0 before its first.
   * @param {number} key
   * @param {number} frame
   */
  integer(key, frame, column = 0) {
    const row = this.row(key, frame);
    return row < 0 ? 0 : this.integers[column][row];
  }

  /**
   * The frames on which a key changes.
   * @param {number} key
   */
  changes(key) {
    return key < this.keyCount
      ? [...this.frames.subarray(this.starts[key], this.starts[key + 1])]
      : [];
  }

  /** The first frame on which any key changes, if one ever does. */
  firstChange() {
    return this.frames.length > 0 ? this.frames.reduce((a, b) => Math.min(a, b)) : undefined;
  }

  /**
   * The stretches of frames over which a key's unsigned integer holds. Each ends before `end`.
   * @param {number} key
   * @param {number} column
   * @param {number} frameCount
   */
  runs(key, column, frameCount) {
    return this.changes(key).map((start, at, starts) => ({
      start,
      end: starts[at + 1] ?? frameCount,
      value: this.integers[column][this.starts[key] + at] >>> 0,
    }));
  }

  /**
   * The sum of a key's unsigned integers over all frames.
   * @param {number} key
   * @param {number} column
   * @param {number} frameCount
   */
  sum(key, column, frameCount) {
    const runs = this.runs(key, column, frameCount);
    return runs.reduce((sum, { start, end, value }) => sum + value * (end - start), 0);
  }
}

/** @param {number[]} differences */
function runningSums(differences) {
  const sums = new Int32Array(differences);
  for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
  return sums;
}
