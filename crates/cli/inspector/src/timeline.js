// Play and scrub.

import { find } from "#dom";

/** @import { Cursor } from "#cursor" */

/** @param {Cursor} cursor */
export function showTimeline(cursor) {
  const { firstTick, frameCount, tickRate } = cursor.recording;
  const slider = find("tick", HTMLInputElement);
  const clock = find("clock", HTMLElement);
  Object.assign(slider, { min: firstTick, max: firstTick + frameCount - 1 });
  slider.oninput = () => cursor.set({ frame: slider.valueAsNumber - firstTick });
  cursor.watch(() => {
    const tick = firstTick + cursor.frame;
    slider.valueAsNumber = tick;
    clock.textContent = `tick ${tick} · ${((tick - 1) / tickRate).toFixed(1)} s`;
  });

  const togglePlay = player(cursor);
  find("play", HTMLButtonElement).onclick = togglePlay;
  document.onkeydown = ({ key, target }) => {
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
    if (key === "ArrowLeft") cursor.set({ frame: cursor.frame - 1 });
    if (key === "ArrowRight") cursor.set({ frame: cursor.frame + 1 });
    if (key === " " && target === document.body) togglePlay();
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
