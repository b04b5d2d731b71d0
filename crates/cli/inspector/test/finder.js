// The list of objects, and its search.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { PROPS, config, join, spawn, tick } from "./ops.js";

const CRATES = Array.from({ length: 120 }, (_, at) => `crate ${at}`);
const YARD = [
  PROPS,
  ...join(),
  ...CRATES.map((name) => spawn(name, "Prop", [10, 0])),
  spawn("far door", "Prop", [500, 0]),
  tick(3),
  spawn("door", "Prop", [20, 0]),
  tick(),
];

scenario("the list goes on to its last object", { oneDriver: true, log: YARD }, async (page) => {
  const listed = [];
  for (const span of ["1–50", "51–100", "101–121"]) {
    await page.shows("#found-summary", `${span} of 121`);
    listed.push(...(await page.texts("#found .label")));
    await page.click("#next-page");
  }
  assert.deepEqual(listed.sort(), [...CRATES, "far door"].sort());
  await page.click("#previous-page");
  await page.shows("#found-summary", "51–100 of 121");
});

scenario("a search finds what the legend hides, and other ticks", { log: YARD }, async (page) => {
  await page.click("#states div:last-child button:nth-of-type(3)");
  await page.shows("#found-summary", "1–50 of 120 · the legend hides 1");
  await page.type("#search", " door ");
  await page.lists("#found .label", ["door", "far door"]);
  await page.lists("#found .remark", ["on other ticks", "legend hides it"]);
  await page.click("#found button");
  await page.shows("#explanation", "This object does not exist on this tick.");
  await page.shows("#facts", "Spawned on tick 4.");
  // Leaving the field redraws the page while the button is down.
  await page.goTo(2);
  await page.click("#facts button", 100);
  await page.shows("#explanation", /^in scope/);
  await page.type("#search", "dor");
  await page.shows("#found-summary", "No match on any tick");
});

const PATH = "/Game/Levels/Harbour/Props/Blueprints/Lighting/BP_HarbourLantern.BP_HarbourLantern_C";

scenario(
  "a long class name leaves room for names and numbers",
  {
    log: [
      config({ [PATH]: {}, [`${PATH}2`]: {} }),
      ...join(),
      spawn("the north lantern", PATH, [0, 4000]),
      spawn("x".repeat(200), `${PATH}2`, [0, 10]),
      tick(),
    ],
    fragment: "#obj=the north lantern",
    oneDriver: true,
  },
  async (page) => {
    await page.click("#show-totals");
    const whole = ["#found .label", "#found", "#name", "#place", "#scope-key", "#totals", "html"];
    for (const selector of whole) assert((await page.measure(selector)).fits, selector);
    assert((await page.measure("#found .row:nth-child(2) .note")).width > 30);
  },
);
