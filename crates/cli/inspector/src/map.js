// The map's controls: pan, zoom, follow and click.

import { Camera } from "#camera";
import { find } from "#dom";
import { Painter } from "#painter";

/**
 * @import { Cursor } from "#cursor"
 * @import { Spot } from "#painter"
 */

/** How far a click may miss, and how far a pointer may slip before it drags. In pixels. */
const REACH = 12;
const SLIP = 4;

export class MapView {
  #canvas = find("map", HTMLCanvasElement);
  #follow = find("follow", HTMLButtonElement);
  #space = find("space", HTMLSelectElement);
  #camera = new Camera();
  #following = true;
  /** @type {Spot[]} */
  #spots = [];
  #cursor;

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#listSpaces();
    this.#listenToPointer();
    this.#follow.onclick = () => this.follow();
    find("fit", HTMLButtonElement).onclick = () => this.#fitWorld();
    this.#space.onchange = () => this.#fitWorld();
    this.#measure();
    this.follow();
    new ResizeObserver(() => cursor.set({})).observe(this.#canvas);
    cursor.watch(() => this.#paint());
  }

  /** Keeps the connection's first view in the middle, with its usual ranges in sight. */
  follow() {
    this.#fitWorld();
    this.#following = true;
    const { rings } = this.#cursor;
    const usual = rings.filter(({ objects }) => objects >= rings[0].objects / 4);
    const radius = usual.reduce((widest, ring) => Math.max(widest, ring.radius), 0);
    const { width, height } = this.#camera;
    if (radius > 0) this.#camera.zoom = (0.36 * Math.min(width, height)) / radius;
    // The view goes to the middle, and may be at the very edge of the world.
    else this.#camera.zoom /= 2;
  }

  /**
   * Brings an object into sight, if it is not.
   * @param {number} object
   */
  reveal(object) {
    const camera = this.#camera;
    const place = this.#cursor.place(object);
    if (!place) return;
    const [x, y] = this.#ground(place.position);
    const inSpace = place.space === Number(this.#space.value);
    if (inSpace && camera.shows(camera.across(x), camera.down(y), 0)) return;
    this.#centreOn(place);
    this.#letGo();
  }

  /** @param {number[]} position */
  #ground(position) {
    return this.#cursor.recording.groundAxes.map((axis) => position[axis]);
  }

  /** @param {{ position: number[], space: number }} place */
  #centreOn({ position, space }) {
    [this.#camera.x, this.#camera.y] = this.#ground(position);
    this.#space.value = String(space);
  }

  #letGo() {
    this.#following = false;
    this.#cursor.set({});
  }

  #fitWorld() {
    const cursor = this.#cursor;
    const places = [
      ...cursor.views(),
      ...cursor.recording.objectNames.map((_, object) => cursor.place(object)),
    ];
    const space = Number(this.#space.value);
    this.#camera.fit(
      places.flatMap((place) => (place?.space === space ? [this.#ground(place.position)] : [])),
    );
    this.#letGo();
  }

  #listSpaces() {
    const { places, connections } = this.#cursor.recording;
    const spaces = new Set();
    for (const { floats, integers } of [places, ...connections.map(({ views }) => views)]) {
      integers[3].forEach((space, row) => Number.isNaN(floats[0][row]) || spaces.add(space >>> 0));
    }
    for (const space of [...spaces].sort((a, b) => a - b))
      this.#space.add(new Option(String(space)));
    this.#space.parentElement?.toggleAttribute("hidden", spaces.size < 2);
  }

  #listenToPointer() {
    const canvas = this.#canvas;
    /** @type {{ x: number, y: number, dragged: boolean } | null} */
    let grip = null;
    canvas.onpointerdown = ({ pointerId, x, y }) => {
      canvas.setPointerCapture(pointerId);
      grip = { x, y, dragged: false };
    };
    canvas.onpointermove = ({ x, y }) => {
      if (!grip || (!grip.dragged && Math.hypot(x - grip.x, y - grip.y) < SLIP)) return;
      this.#camera.pan(x - grip.x, y - grip.y);
      grip = { x, y, dragged: true };
      this.#letGo();
    };
    canvas.onpointerup = ({ offsetX, offsetY }) => {
      if (grip && !grip.dragged) this.#cursor.set({ selected: this.#objectAt(offsetX, offsetY) });
    };
    canvas.onlostpointercapture = () => (grip = null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      this.#camera.zoomAt(2 ** (-pixels / 300), event.offsetX, event.offsetY);
      this.#cursor.set({});
    };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #objectAt(x, y) {
    /** @type {number | null} */
    let nearest = null;
    let least = REACH;
    for (const { object, across, down } of this.#spots) {
      const distance = Math.hypot(across - x, down - y);
      if (distance < least) [nearest, least] = [object, distance];
    }
    return nearest;
  }

  #measure() {
    this.#camera.width = this.#canvas.clientWidth;
    this.#camera.height = this.#canvas.clientHeight;
  }

  #paint() {
    const [view] = this.#cursor.views();
    if (this.#following && view) this.#centreOn(view);
    this.#follow.ariaPressed = String(this.#following);
    this.#measure();
    this.#spots = new Painter(
      this.#canvas,
      this.#cursor,
      this.#camera,
      Number(this.#space.value),
    ).paint();
  }
}
