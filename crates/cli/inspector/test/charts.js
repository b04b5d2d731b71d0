// The legend, the charts and the totals.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { config, join, spawn, tick } from "./ops.js";

const SCENERY = ["Oak", "Rock", "Reed", "Wall", "Lamp", "Cask"];
const ALWAYS = { relevance: "Always" };
/** Scenery fills the scope and is sent once. Two movers are sent on every tick, and one to bob only. */
const PARK = [
  config(Object.fromEntries([...SCENERY, "Boat", "Pawn"].map((name) => [name, ALWAYS]))),
  ...join(),
  ...join("bob"),
  ...SCENERY.flatMap((kind, rank) =>
    Array.from({ length: 9 - rank }, (_, at) => spawn(`${kind} ${at}`, kind, [at, rank])),
  ),
  spawn("boat", "Boat", [5, 5], { bytes: 5 }),
  spawn("hero", "Pawn", [6, 6], { bytes: 3 }),
  { op: "audience", obj: "boat", only: ["bob"] },
  tick(),
  ...Array(19)
    .fill([{ op: "dirty", obj: "boat" }, { op: "dirty", obj: "hero" }, tick()])
    .flat(),
];

scenario(
  "each chart ranks classes by its own measure, for the chosen connection",
  { log: PARK, args: ["--ticks", "2.."] },
  async (page) => {
    const scenery = ["Oak 9", "Rock 8", "Reed 7", "Wall 6", "Lamp 5"];
    await page.lists("#scope-key > *", ["40 in scope", ...scenery, "2 others 5"]);
    await page.lists("#bytes-key > *", ["3 bytes sent", "Pawn 3"]);
    await page.tab.select("#connection", "bob");
    await page.lists("#bytes-key > *", ["8 bytes sent", "Boat 5", "Pawn 3"]);
    const colours = await page.tab.$$eval(".key i", (all) => all.map((it) => it.style.background));
    assert.equal(new Set(colours).size, 8);
    await page.lists("#link", []);
  },
);

scenario(
  "a burst of spawns does not bury what is sent on every tick",
  { log: PARK },
  async (page) => {
    await page.tab.select("#connection", "bob");
    await page.goTo(5);
    await page.lists("#bytes-key > *", [
      "8 bytes sent",
      "Boat 5",
      "Pawn 3",
      "Oak 0",
      "Rock 0",
      "Reed 0",
      "3 others 0",
    ]);
    await page.shows("#bytes-chart", "peak 1,256 · cut off above 32");
  },
);

scenario("the totals have every class", { log: PARK }, async (page) => {
  await page.click("#show-totals");
  const names = [...SCENERY, "Pawn", "All"];
  await page.lists("#totals-rows th", names);
  await page.lists("#totals-rows tr:nth-child(7) td", ["1", "60", "4.6%"]);
  await page.lists("#totals-rows tr:last-child td", ["40", "1,308", "100%"]);
});

scenario(
  "each state is counted, and the legend's sum is the chart's",
  {
    log: [
      config(
        {
          Prop: { cull_distance: 100, linger: 4 },
          Slow: { extends: "Prop", period: 9 },
          Hidden: { relevance: "Manual" },
        },
        { budget: 500 },
      ),
      ...join(),
      spawn("near", "Prop", [30, 40.5]),
      spawn("runner", "Prop", [90, 0]),
      spawn("slow", "Slow", [-50, 0]),
      spawn("chest", "Prop", [0, -50], { dormant: true }),
      spawn("secret", "Prop", [0, 80]),
      { op: "audience", obj: "secret", except: ["ann"] },
      spawn("far", "Prop", [-120, 50]),
      spawn("spare", "Hidden", [50, -50]),
      spawn("arrow", "Prop", [-20, -20]),
      tick(),
      { op: "move", obj: "runner", pos: [120, 0] },
      { op: "dirty", obj: "slow" },
      { op: "emit", obj: "arrow", ttl: 3 },
      tick(),
    ],
  },
  async (page) => {
    await page.lists("#bytes-key > *", ["160 of 500 bytes sent", "Prop 128", "Slow 32"]);
    await page.goTo(2);
    await page.lists("#scope-key > *", ["4 in scope", "Prop 3", "Slow 1"]);
    await page.lists("#states .row", [
      ...["In scope4", "Up to date1", "Lingering1", "Waiting1", "Dormant1"],
      ...["Hidden4", "Forbidden1", "Occluded0", "Out of range1", "Not wanted2"],
    ]);
    for (const [x, y, reason] of /** @type {const} */ ([
      [0.3, 0.4, /^in scope: in range \(50.4 away, cull distance 100\)/],
      [1.2, 0, /^in scope: lingering, 3 ticks left \(120 away/],
      [-0.5, 0, /waiting: not due yet/],
      [0, 0.8, /^hidden: this connection is not in its audience$/],
      [-1.2, 0.5, /^hidden: out of range \(130 away, cull distance 100\)$/],
      [1, -1, /^Click an object/],
    ])) {
      await page.clickMap(x, y);
      await page.shows("#explanation", reason);
    }
    await page.select("arrow");
    await page.shows("#explanation", /; tear-off sent on this tick$/);
  },
);

scenario(
  "the link's round trip, loss and bytes in flight are shown, with the budget that follows it",
  {
    log: [
      config(
        { Prop: {} },
        { delivery: "Acked", tick_rate: 20, budget_control: { min: 50, max: 700 } },
      ),
      ...join(),
      ...["a", "b", "c"].flatMap((obj) => [spawn(obj, "Prop", [1, 1], { bytes: 40 }), tick()]),
      { op: "ack", conn: "ann", tick: 1 },
      { op: "lost", conn: "ann", tick: 2 },
      tick(),
    ],
    fragment: "#tick=3",
  },
  async (page) => {
    await page.lists("#link-key .entry", ["in flight 80 bytes", "round trip –", "loss 0%"]);
    await page.shows("#bytes-key b", "40 of 700 bytes sent");
    await page.goTo(4);
    await page.lists("#link-key .entry", ["in flight 40 bytes", "round trip 150 ms", "loss 50%"]);
  },
);
