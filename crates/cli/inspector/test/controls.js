// Moving in time.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { PROPS, join, spawn, tick } from "./ops.js";

const LONG = [PROPS, ...join(), spawn("door", "Prop", [40, 30]), tick(9000)];

scenario(
  "a tick can be typed",
  { oneDriver: true, log: LONG, args: ["--ticks", "100..400"] },
  async (page) => {
    for (const [typed, tick] of /** @type {const} */ ([
      ["250", 250],
      ["", 250],
      ["9999", 400],
      ["3", 100],
    ])) {
      await page.type("#tick-number", typed);
      await page.tab.keyboard.press("Enter");
      assert.deepEqual([await page.tick(), await page.value("#tick")], [tick, String(tick)]);
    }
  },
);

scenario("space plays after any click or drag", { oneDriver: true, log: LONG }, async (page) => {
  const { keyboard, mouse } = page.tab;
  const playsAndPauses = async () => {
    await keyboard.press(" ");
    await page.shows("#play", "Pause");
    await keyboard.press(" ");
    await page.shows("#play", "Play");
  };
  for (const clicked of ["#states button", "#tick-number", "#fit"]) {
    await page.click(clicked);
    await keyboard.press(" ");
    await page.shows("#play", "Pause");
    // The key must not have clicked the legend's button again.
    await page.lists("#states [aria-pressed=false] .label", ["Up to date"]);
    await keyboard.press(" ");
  }
  await page.tab.focus("#speed");
  await playsAndPauses();
  for (const dragged of ["#tick", "#scope-chart", "#map"]) {
    await page.click("#search");
    const { x, y, width, height } = await page.measure(dragged);
    await mouse.move(x + width / 4, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.up();
    await playsAndPauses();
  }
  await page.type("#search", "a b");
  await page.shows("#play", "Play");
  assert.equal(await page.value("#search"), "a b");
});

scenario(
  "play stops at the end, and arrows step",
  { oneDriver: true, log: LONG, args: ["--ticks", "4"] },
  async (page) => {
    await page.click("#play");
    await page.tab.waitForFunction(() => location.hash.includes("tick=4"));
    await page.shows("#play", "Play");
    await page.tab.keyboard.press("ArrowLeft");
    assert.equal(await page.tick(), 3);
  },
);
