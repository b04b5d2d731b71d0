// Helpers for elements. Text only ever goes into text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Replaces an element's children, unless they would read the same. A button that is replaced while
 * it is pressed gets no click.
 * @param {HTMLElement} element
 * @param {(Node | string)[]} children
 */
export function rewrite(element, ...children) {
  const fresh = make("div", {}, ...children);
  if (fresh.textContent !== element.textContent) element.replaceChildren(...fresh.childNodes);
}

/**
 * A button that reads as part of a sentence.
 * @param {string} text
 * @param {() => void} onclick
 */
export function inlineButton(text, onclick) {
  return make("button", { className: "inline", onclick }, text);
}

/**
 * A class's name that loses its start if it does not fit, since paths differ at the end.
 * @param {string} text
 */
export function tail(text) {
  return make("span", { className: "tail", title: text }, make("bdi", {}, text));
}

/**
 * Clears a canvas, and makes it sharp at a size in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return pen;
}

/** Formats a number with separators between the thousands. */
export const count = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

export const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 })
  .format;
