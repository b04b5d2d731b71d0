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
   * The sum of a key's unsigned integers over all frames.
   * @param {number} key
   * @param {number} column
   * @param {number} frameCount
   */
  sum(key, column, frameCount) {
    return this.changes(key).reduce((sum, frame, at, frames) => {
      const value = this.integers[column][this.starts[key] + at] >>> 0;
      return sum + value * ((frames[at + 1] ?? frameCount) - frame);
    }, 0);
  }
}

/** @param {number[]} differences */
function runningSums(differences) {
  const sums = new Int32Array(differences);
  for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
  return sums;
}
