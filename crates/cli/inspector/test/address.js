// Where the page opens, and the address that leads back to a finding.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { PROPS, join, spawn, tick, view } from "./ops.js";

const LATE = [
  PROPS,
  spawn("door", "Prop", [40, 30]),
  spawn("far door", "Prop", [9000, 9000]),
  tick(40),
  { op: "connect", conn: "ann" },
  tick(2),
  view(),
  tick(18),
  ...join("bob"),
  tick(20),
];

scenario("the page opens where a late player can first see", { log: LATE }, async (page) => {
  assert.equal(await page.tick(), 43);
  await page.shows("#presence", "Joined on tick 41.");
  await page.clickMap(0.4, 0.3);
  await page.shows("#name", "door");
  await page.tab.select("#connection", "bob");
  await page.shows("#presence", "Not connected. Joins on tick 61.");
  await page.click("#presence button");
  assert.equal(await page.tick(), 61);
});

scenario(
  "the map zooms in once the player has a view",
  { log: LATE, fragment: "#tick=5" },
  async (page) => {
    await page.shows("#presence", "Not connected. Joins on tick 41.");
    await page.goTo(50);
    await page.clickMap(0.4, 0.3);
    await page.shows("#name", "door");
  },
);

const ODD = "a&b=c #d%+é";
const NAMES = [
  PROPS,
  ...join(),
  ...join(ODD),
  spawn(ODD, "Prop", [2000, 0]),
  spawn(7, "Prop", [10, 0]),
  spawn("7", "Prop", [20, 0]),
  tick(30),
];

scenario("the address leads back to a finding", { oneDriver: true, log: NAMES }, async (page) => {
  await page.tab.select("#connection", ODD);
  await page.select("a&b");
  await page.goTo(17);
  await page.tab.waitForFunction(() => location.hash.includes("tick=17"));
  const address = await page.tab.evaluate(() => location.href);
  await page.tab.goto("about:blank");
  await page.open(address);
  assert.equal(await page.tick(), 17);
  assert.equal(await page.value("#connection"), ODD);
  await page.shows("#name", ODD);
  // The object is far from the view, so the map has gone to it.
  await page.draws("#626c79", [0, 0]);

  await page.leadTo("#obj=7");
  await page.shows("#place", "at 10 / 0 / 0");
  await page.leadTo('#obj="7"');
  await page.shows("#place", "at 20 / 0 / 0");
});

scenario(
  "an address that names what the page lacks says so",
  { oneDriver: true, log: NAMES, fragment: "#tick=31&conn=eve&obj=%ZZ" },
  async (page) => {
    await page.shows(
      "#address-faults",
      'This page has no tick "31", no connection "eve", no object "%ZZ".',
    );
    assert.equal(await page.tick(), 1);
    await page.leadTo("#tick=2.5");
    await page.shows("#address-faults", 'This page has no tick "2.5".');
    await page.leadTo("#tick=30");
    await page.shows("#address-faults", "");
  },
);
