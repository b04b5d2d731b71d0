// Draws views and their shapes. `src/commands/inspect/views.rs` is the other side.

import { INK, MUTED } from "#surface";

/**
 * @import { Cursor } from "#cursor"
 * @import { View } from "#recording"
 * @import { Surface } from "#surface"
 */

const BOX = 1;
const CONE = 2;
/** The length of the wedge that shows a view's direction, in pixels. */
const WEDGE = 56;

/**
 * The part of the screen that a view's box or cone covers, if it has one.
 * @param {Surface} surface
 * @param {View} view
 * @param {readonly [number, number]} centre
 */
export function shapeOf({ camera }, { shape, sizes, heading }, [across, down]) {
  const path = new Path2D();
  // A canvas drops paths that are far larger than itself, so these end just past its edge.
  const reach = Math.hypot(across, down) + Math.hypot(camera.width, camera.height);
  if (shape === BOX) {
    const [width, height] = sizes.map((half) => Math.min(half * camera.zoom, reach));
    path.rect(across - width, down - height, 2 * width, 2 * height);
  } else if (shape === CONE && sizes[0] < Math.PI) {
    path.moveTo(across, down);
    path.arc(across, down, reach, -heading - sizes[0], -heading + sizes[0]);
    path.closePath();
  } else {
    return null;
  }
  return path;
}

/**
 * A sight for each view, with a wedge for its direction and the outline of its shape. One that is
 * borrowed from a group or another player is grey.
 * @param {Surface} surface
 * @param {Cursor} cursor
 */
export function drawViews(surface, cursor) {
  const { pen } = surface;
  // The connection's own go last, since a group often has a view in the same place.
  for (const view of cursor.views().reverse()) {
    const centre = surface.project(view);
    if (!centre) continue;
    const [across, down] = centre;
    const shape = shapeOf(surface, view, centre);
    if (shape) {
      pen.fillStyle = "#7ee7870c";
      pen.fill(shape);
      pen.strokeStyle = "#7ee787";
      pen.stroke(shape);
    }
    pen.fillStyle = "#ffffff24";
    pen.beginPath();
    pen.moveTo(across, down);
    pen.arc(across, down, WEDGE, -view.heading - view.fov / 2, -view.heading + view.fov / 2);
    pen.fill();
    pen.fillStyle = view.borrowed ? MUTED : INK;
    const length = view.borrowed ? 4 : 8;
    for (const offset of [-6 - length, 6]) {
      pen.fillRect(across + offset, down - 1, length, 2);
      pen.fillRect(across - 1, down + offset, 2, length);
    }
  }
}
