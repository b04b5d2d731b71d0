// Draws the occluders. `src/commands/inspect/occluders.rs` is the other side.

/**
 * @import { Cursor } from "#cursor"
 * @import { Surface } from "#surface"
 *
 * @typedef {object} Outline
 * @property {number} space
 * @property {boolean} soft
 * @property {number[][]} lines Two ends on the ground, and the heights between which each blocks.
 */

const ABSENT = 0;
const ENABLED = 1;

/**
 * What is at the height of the connection's first view is bright, and the rest is faint. A soft
 * occluder is dashed, and a disabled one dotted. The one that hides the selected object is yellow.
 * @param {Surface} surface
 * @param {Cursor} cursor
 */
export function drawOccluders({ pen, camera, space }, cursor) {
  const { occluders, groundAxes } = cursor.recording;
  const [view] = cursor.views();
  const height = view?.position[3 - groundAxes[0] - groundAxes[1]];
  const hiding = cursor.selected === null ? null : cursor.answer(cursor.selected)?.occluder;
  pen.save();
  occluders.outlines.forEach((outline, number) => {
    const state = occluders.states.integer(number, cursor.frame);
    if (state === ABSENT || outline.space !== space) return;
    const [bright, faint] = [new Path2D(), new Path2D()];
    for (const [x1, y1, x2, y2, low, high] of outline.lines) {
      const blocks = state === ENABLED && !(height < low || height > high);
      const path = blocks ? bright : faint;
      path.moveTo(camera.across(x1), camera.down(y1));
      path.lineTo(camera.across(x2), camera.down(y2));
    }
    pen.setLineDash(state !== ENABLED ? [1, 3] : outline.soft ? [6, 4] : []);
    pen.strokeStyle = "#d9c7a126";
    pen.stroke(faint);
    pen.strokeStyle = number === hiding ? "#ffd33d" : "#d9c7a1";
    pen.stroke(bright);
  });
  pen.restore();
}

/**
 * The ends of the lines of every occluder that a space has on this tick.
 * @param {Cursor} cursor
 * @param {number} space
 */
export function occluderCorners({ recording: { occluders }, frame }, space) {
  const standing = occluders.outlines.filter(
    (outline, number) =>
      outline.space === space && occluders.states.integer(number, frame) !== ABSENT,
  );
  return standing.flatMap(({ lines }) =>
    lines.flatMap((line) => [line.slice(0, 2), line.slice(2, 4)]),
  );
}
