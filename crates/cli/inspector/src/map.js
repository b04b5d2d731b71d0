// The map's controls: pan, zoom, follow and click.

import { Camera } from "#camera";
import { find } from "#dom";
import { occluderCorners } from "#occluders";
import { Painter } from "#painter";
import { Surface } from "#surface";

/**
 * @import { Cursor } from "#cursor"
 * @import { Spot } from "#surface"
 */

/** How far a click may miss, and how far a pointer may slip before it drags. In pixels. */
const REACH = 12;
const SLIP = 4;
/** To show an object that is farther off than this many maps, the map leaves the view behind. */
const MAX_ZOOM_OUT = 4;
/** The share of the map between its middle and what it frames. The rest is for labels and buttons. */
const FRAMING = 0.36;

export class MapView {
  #canvas = find("map", HTMLCanvasElement);
  #follow = find("follow", HTMLButtonElement);
  #space = find("space", HTMLSelectElement);
  #camera = new Camera();
  #following = true;
  /** Whether the zoom is still to be chosen, which waits until the connection has a view. */
  #needsZoom = true;
  /** An object to bring into sight on the next paint. @type {number | null} */
  #sought = null;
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
    new ResizeObserver(() => cursor.set({})).observe(this.#canvas);
    // The first paint waits for a change, by when the rest of the page has taken its room.
    cursor.addEventListener("change", () => this.#paint());
  }

  /** Keeps the connection's first view in the middle, with its usual ranges in sight. */
  follow() {
    this.#following = this.#needsZoom = true;
    this.#cursor.set({});
  }

  /**
   * Brings an object into sight, if it is not.
   * @param {number | null} object
   */
  reveal(object) {
    this.#sought = object;
    this.#cursor.set({});
  }

  #keepUp() {
    const [view] = this.#cursor.views();
    if (view) this.#space.value = String(view.space);
    if (this.#needsZoom) this.#fit();
    if (!view) return;
    const camera = this.#camera;
    const middle = [camera.x, camera.y];
    this.#centreOn(view);
    if (!this.#needsZoom) return;
    this.#needsZoom = false;

    const rings = this.#cursor.ringsIn(view.space);
    const usual = rings.filter(({ objects }) => objects >= rings[0].objects / 4);
    const radius = usual.reduce((widest, ring) => Math.max(widest, ring.radius), 0);
    if (radius > 0) {
      camera.zoom = (FRAMING * Math.min(camera.width, camera.height)) / radius;
    } else {
      // The whole world stays in sight, though the view is off its middle by this share of the map.
      const across = Math.abs(camera.x - middle[0]) / camera.width;
      const down = Math.abs(camera.y - middle[1]) / camera.height;
      camera.zoom /= 1 + 2 * Math.max(across, down) * camera.zoom;
    }
  }

  /** @param {number} object */
  #bringIntoSight(object) {
    const camera = this.#camera;
    const place = this.#cursor.place(object);
    if (!place) return;
    const [x, y] = this.#ground(place.position);
    const inSpace = place.space === Number(this.#space.value);
    if (inSpace && camera.shows(camera.across(x), camera.down(y), 0)) return;
    const offset = Math.max(
      Math.abs(x - camera.x) / camera.width,
      Math.abs(y - camera.y) / camera.height,
    );
    const zoomOut = (offset * camera.zoom) / FRAMING;
    if (this.#following && inSpace && zoomOut <= MAX_ZOOM_OUT) {
      camera.zoom /= zoomOut;
    } else {
      this.#centreOn(place);
      this.#following = false;
    }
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
    this.#fit();
    this.#letGo();
  }

  /** Frames all that the chosen space has on this tick. */
  #fit() {
    const cursor = this.#cursor;
    const places = [
      ...cursor.views(),
      ...cursor.recording.objectNames.map((_, object) => cursor.place(object)),
    ];
    const space = Number(this.#space.value);
    const points = places.flatMap((place) =>
      place?.space === space ? [this.#ground(place.position)] : [],
    );
    this.#camera.fit(points.concat(occluderCorners(cursor, space)));
  }

  #listSpaces() {
    const { places, connections, occluders } = this.#cursor.recording;
    const spaces = new Set();
    for (const { floats, integers } of [places, ...connections.map(({ views }) => views)]) {
      integers[3].forEach((space, row) => Number.isNaN(floats[0][row]) || spaces.add(space >>> 0));
    }
    for (const { space } of occluders.outlines) spaces.add(space);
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
      this.#needsZoom = false;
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

  #paint() {
    const cursor = this.#cursor;
    this.#camera.width = this.#canvas.clientWidth;
    this.#camera.height = this.#canvas.clientHeight;
    if (this.#following) this.#keepUp();
    if (this.#sought !== null) this.#bringIntoSight(this.#sought);
    this.#sought = null;
    this.#follow.ariaPressed = String(this.#following);
    const space = Number(this.#space.value);
    const surface = new Surface(this.#canvas, this.#camera, cursor.recording.groundAxes, space);
    this.#spots = new Painter(surface, cursor).paint();
  }
}
