// Draws the circles around views: cull distances, and the bounds of detail tiers.

import { count } from "#dom";
import { classOf } from "#recording";
import { INK } from "#surface";
import { shapeOf } from "#views";

/**
 * @import { Cursor } from "#cursor"
 * @import { View } from "#recording"
 * @import { Surface } from "#surface"
 */

export const TIER_COLOUR = "#f0a8d0";
const RING_COLOUR = "#56b4e9b0";
const MAX_RINGS = 6;
/** A smaller circle has no room for a label. In pixels. */
const MIN_LABELLED_RADIUS = 30;

/**
 * The ranges that most objects of this space were held against, and that of the selected object,
 * with the bounds of its class's tiers.
 * @param {Surface} surface
 * @param {Cursor} cursor
 */
export function drawRanges(surface, cursor) {
  const own = cursor.selected === null ? null : cursor.answer(cursor.selected)?.ring;
  for (const { view, radius } of cursor.ringsIn(surface.space).slice(0, MAX_RINGS)) {
    if (view === own?.view && radius === own.radius) continue;
    circle(surface, cursor.view(view), radius, RING_COLOUR, count(radius));
  }
  const view = own && cursor.view(own.view);
  if (!view || cursor.selected === null) return;
  if (own.radius !== null) circle(surface, view, own.radius, INK, count(own.radius));

  const { recording, frame } = cursor;
  const { tierBounds, ignoresViewScale } =
    recording.classes[classOf(recording, cursor.selected, frame)];
  surface.pen.setLineDash([4, 4]);
  tierBounds.forEach((bound, finer) => {
    const radius = ignoresViewScale ? bound : bound * view.scale;
    circle(surface, view, radius, TIER_COLOUR, `tier ${finer + 1} beyond ${count(radius)}`);
  });
  surface.pen.setLineDash([]);
}

/**
 * Draws the part of a circle that is inside the view's shape.
 * @param {Surface} surface
 * @param {View | null} view
 * @param {number} radius
 * @param {string} colour
 * @param {string} label
 */
function circle(surface, view, radius, colour, label) {
  const { pen, camera } = surface;
  const centre = surface.project(view);
  if (!view || !centre) return;
  const pixels = radius * camera.zoom;
  const shape = shapeOf(surface, view, centre);
  pen.save();
  if (shape) pen.clip(shape);
  pen.strokeStyle = colour;
  pen.beginPath();
  pen.arc(...centre, pixels, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
  if (pixels <= MIN_LABELLED_RADIUS) return;

  // The label goes below the circle, or where a shaped view looks.
  const angle = shape && !Number.isNaN(view.heading) ? -view.heading : Math.PI / 2;
  const across = centre[0] + pixels * Math.cos(angle);
  const down = centre[1] + pixels * Math.sin(angle);
  surface.label(label, across - pen.measureText(label).width / 2, down + 13);
}
