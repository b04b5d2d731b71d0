// Play, scrub, and go to a tick.

import { find, inlineButton } from "#dom";

/** @import { Cursor } from "#cursor" */

/** @param {Cursor} cursor */
export function showTimeline(cursor) {
  const { firstTick, frameCount, tickRate } = cursor.recording;
  const slider = find("tick", HTMLInputElement);
  const field = find("tick-number", HTMLInputElement);
  const clock = find("clock", HTMLElement);
  const lastTick = firstTick + frameCount - 1;
  for (const input of [slider, field]) Object.assign(input, { min: firstTick, max: lastTick });
  slider.oninput = () => cursor.set({ frame: slider.valueAsNumber - firstTick });

  let isTyping = false;
  field.oninput = () => (isTyping = true);
  field.onchange = field.onblur = () => {
    const tick = Math.round(field.valueAsNumber);
    cursor.set(isTyping && Number.isFinite(tick) ? { frame: tick - firstTick } : {});
    isTyping = false;
  };
  cursor.watch(() => {
    const tick = firstTick + cursor.frame;
    slider.valueAsNumber = tick;
    if (!isTyping) field.valueAsNumber = tick;
    clock.textContent = `of ${lastTick} · ${((tick - 1) / tickRate).toFixed(1)} s`;
  });

  const togglePlay = player(cursor);
  find("play", HTMLButtonElement).onclick = togglePlay;
  listenToKeys(cursor, togglePlay);
}

/**
 * The words "tick N", which lead there.
 * @param {Cursor} cursor
 * @param {number} frame
 */
export function tickLink(cursor, frame) {
  return inlineButton(`tick ${cursor.recording.firstTick + frame}`, () => cursor.set({ frame }));
}

/**
 * @param {Cursor} cursor
 * @param {() => void} togglePlay
 */
function listenToKeys(cursor, togglePlay) {
  const search = find("search", HTMLInputElement);
  document.onkeydown = document.onkeyup = (event) => {
    const { key, target } = event;
    if (target === search || event.altKey || event.ctrlKey || event.metaKey) return;
    const isDown = event.type === "keydown";
    if (key === " ") {
      // Whatever was last clicked has the focus, and would take the key as another click.
      event.preventDefault();
      if (isDown && !event.repeat) togglePlay();
    }
    if (!isDown || target instanceof HTMLInputElement || target instanceof HTMLSelectElement)
      return;
    if (key === "ArrowLeft") cursor.set({ frame: cursor.frame - 1 });
    if (key === "ArrowRight") cursor.set({ frame: cursor.frame + 1 });
  };
}

/**
 * Returns a function that starts or stops play.
 * @param {Cursor} cursor
 */
function player(cursor) {
  const button = find("play", HTMLButtonElement);
  const speed = find("speed", HTMLSelectElement);
  const lastFrame = cursor.recording.frameCount - 1;
  /** @type {number | null} */
  let request = null;

  /**
   * @param {number} before
   * @param {number} fraction Of a tick, left over from before.
   */
  function run(before, fraction) {
    request = requestAnimationFrame((now) => {
      const seconds = Math.max(0, now - before) / 1000;
      const ticks = fraction + seconds * cursor.recording.tickRate * Number(speed.value);
      if (ticks >= 1) cursor.set({ frame: cursor.frame + Math.floor(ticks) });
      if (cursor.frame === lastFrame) toggle();
      else run(now, ticks % 1);
    });
  }

  function toggle() {
    if (request === null) {
      if (cursor.frame === lastFrame) cursor.set({ frame: 0 });
      run(performance.now(), 0);
    } else {
      cancelAnimationFrame(request);
      request = null;
    }
    button.textContent = request === null ? "Play" : "Pause";
  }
  return toggle;
}
