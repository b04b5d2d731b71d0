// How each state looks. Shape alone tells them apart, and the colours suit colour-blind eyes.

import { freshPen, make } from "#dom";

/**
 * @typedef {object} State
 * @property {string} name
 * @property {boolean} inScope
 * @property {string} colour
 * @property {boolean} filled
 * @property {number} size Relative to other states.
 * @property {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} trace
 */

/** @type {State["trace"]} */
function circle(pen, x, y, radius) {
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {...[number, number]} corners
 * @returns {State["trace"]}
 */
function polygon(...corners) {
  return (pen, x, y, radius) => {
    for (const [across, down] of corners) pen.lineTo(x + across * radius, y + down * radius);
    pen.closePath();
  };
}

const diamond = polygon([0, -1], [1, 0], [0, 1], [-1, 0]);
const triangle = polygon([0, -1], [1, 0.8], [-1, 0.8]);
const square = polygon([-1, -1], [1, -1], [1, 1], [-1, 1]);
const cross = polygon([-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1], [0, 0]);
const dash = polygon([-1, 0], [1, 0]);

/**
 * In the order of `State` in `src/commands/inspect/finding.rs`.
 * @type {State[]}
 */
export const STATES = [
  { name: "Up to date", inScope: true, colour: "#56b4e9", filled: true, size: 1, trace: circle },
  { name: "Lingering", inScope: true, colour: "#f0e442", filled: true, size: 1.4, trace: diamond },
  { name: "Waiting", inScope: true, colour: "#e69f00", filled: true, size: 1.3, trace: triangle },
  { name: "Dormant", inScope: true, colour: "#009e73", filled: true, size: 0.8, trace: square },
  { name: "Forbidden", inScope: false, colour: "#cc79a7", filled: false, size: 0.85, trace: cross },
  { name: "Occluded", inScope: false, colour: "#d55e00", filled: false, size: 0.9, trace: square },
  {
    name: "Out of range",
    inScope: false,
    colour: "#626c79",
    filled: false,
    size: 0.7,
    trace: circle,
  },
  { name: "Not wanted", inScope: false, colour: "#9aa4b0", filled: false, size: 0.9, trace: dash },
];

/**
 * A state's marker, centred on a small canvas.
 * @param {State} state
 */
export function marker(state, radius = 4.5, side = 14) {
  const canvas = make("canvas", { title: state.name });
  const pen = freshPen(canvas, side, side);
  pen.fillStyle = pen.strokeStyle = state.colour;
  pen.lineWidth = Math.min(1.5, radius / 2.5);
  pen.lineJoin = "round";
  state.trace(pen, side / 2, side / 2, radius * state.size);
  if (state.filled) pen.fill();
  else pen.stroke();
  return canvas;
}
