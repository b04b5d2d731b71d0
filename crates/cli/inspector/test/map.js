// What the map draws, and where.

import assert from "node:assert/strict";
import { ROOT, scenario } from "./harness.js";
import { PROPS, config, join, spawn, tick, view } from "./ops.js";

const RING = "#56b4e9";
const SHAPE = "#7ee787";
const TIER = "#f0a8d0";
const WHITE = "#e6edf3";

scenario(
  "a range is drawn in the space of its view",
  {
    log: [
      PROPS,
      ...join(),
      view({ slot: 1, space: 1, scale: 1.3 }),
      spawn("a", "Prop", [150, 0]),
      ...[110, -120].map((y) => spawn(`b${y}`, "Prop", [0, y], { space: 1 })),
      tick(),
    ],
  },
  async (page) => {
    await page.draws(RING, [-1, 0]);
    await page.draws(null, [-1.3, 0]);
    // The map keeps its zoom as it goes to an object, which is then in the middle.
    await page.select("b110");
    assert.equal(await page.value("#space"), "1");
    await page.draws(WHITE, [-1.3, -1.1]);
    await page.draws(null, [-1, -1.1]);
  },
);

scenario(
  "Whole world leaves out what has been destroyed",
  {
    log: [
      PROPS,
      ...join(),
      ...[-40, 40].map((y) => spawn(`door ${y}`, "Prop", [0, y])),
      spawn("rocket", "Prop", [3e6, 0]),
      tick(2),
      { op: "destroy", obj: "rocket" },
      tick(2),
    ],
    fragment: "#tick=3",
  },
  async (page) => {
    await page.click("#fit");
    // The two doors span 85% of the map's height.
    await page.clickMap(0, -0.85 / 2 / 0.36);
    await page.shows("#name", "door -40");
  },
);

scenario(
  "boxes and cones are outlined, and cut their view's range",
  {
    log: [
      PROPS,
      { op: "connect", conn: "ann" },
      view({ box: [60, 30] }),
      ...[1, 2, 3, 4, 5].map((at) => spawn(at, "Prop", [-at, 10])),
      spawn("aside", "Prop", [0, -70]),
      tick(),
      view(),
      view({ slot: 1, dir: [1, 0, 0], cone: 60, scale: 1.5 }),
      spawn("mark", "Prop", [130, 20]),
      tick(),
    ],
    fragment: "#obj=aside",
  },
  async (page) => {
    await page.shows("#explanation", /outside the box or the cone/);
    await page.shows("#states div:last-child button:nth-of-type(3)", "Out of range1");
    await page.draws(SHAPE, [0.6, -0.15], [0.3, -0.3]);
    await page.draws(null, [-1, 0]);
    await page.goTo(2);
    await page.draws(null, [0.3, -0.3], [-1.5, 0]);
    await page.draws(SHAPE, [1.2 * Math.cos(Math.PI / 6), -0.6]);
    await page.draws(WHITE, [-1, 0]);
    await page.draws(RING, [1.5 * Math.cos(0.3), -1.5 * Math.sin(0.3)]);
  },
);

scenario(
  "a group's view is drawn, with its range",
  {
    log: [
      PROPS,
      ...join(),
      { op: "group", group: "team", kind: null },
      { op: "group_view", group: "team", pos: [130, 0], scale: 0.4 },
      ...[1, 2, 3, 4, 5].map((at) => spawn(at, "Prop", [-at, 10])),
      spawn("spy", "Prop", [130, 30]),
      tick(),
      { op: "allow", group: "team", conn: "ann", value: true },
      tick(),
    ],
  },
  async (page) => {
    await page.draws(null, [1.7, 0]);
    await page.goTo(2);
    await page.draws(RING, [1.7, 0]);
    await page.clickMap(1.3, 0.3);
    await page.shows("#explanation", /^in scope: in range \(30 away, cull distance 40\)/);
  },
);

scenario(
  "tiers are counted, listed, drawn and stepped through",
  {
    log: [
      config({ Pawn: { cull_distance: 100, tiers: [{ beyond: 30 }, { beyond: 60 }] } }),
      ...join(),
      ...[10, 45, 80, 90].map((x) => spawn(`at ${x}`, "Pawn", [x, 0])),
      tick(3),
      { op: "move", obj: "at 80", pos: [50, 0] },
      tick(2),
    ],
    fragment: "#obj=at 80",
  },
  async (page) => {
    await page.lists("#tiers span", ["Tier 0: 1", "Tier 1: 1", "Tier 2: 2"]);
    await page.lists("#found .remark", ["", "tier 1", "tier 2", "tier 2"]);
    await page.shows("#explanation", /^in scope at tier 2: /);
    await page.draws(TIER, [-0.3, 0], [-0.6, 0]);
    await page.click("#later");
    assert.equal(await page.tick(), 4);
    await page.lists("#tiers span", ["Tier 0: 1", "Tier 1: 2", "Tier 2: 1"]);
  },
);

scenario(
  "walls are drawn for as long as they stand, and the one that hides is marked",
  {
    log: [
      config(
        {
          Guard: {
            cull_distance: 100,
            occluded: { radius: 1, below: 0, above: 2, speed: 30, climb: 0 },
          },
        },
        { occlusion: { view_speed: 30, view_climb: 0 } },
      ),
      ...join(),
      spawn("guard", "Guard", [80, 0]),
      spawn("scout", "Guard", [-30, 0]),
      { op: "occluder", name: "<b>keep", walls: [[50, -60, 50, 60]] },
      { op: "occluder", name: "shed", walls: [[-60, -60, -60, 60]] },
      tick(),
      { op: "drop_occluder", name: "<b>keep" },
      tick(),
    ],
  },
  async (page) => {
    await page.draws("#d9c7a1", [0.5, -0.4]);
    await page.clickMap(0.8, 0);
    await page.shows("#explanation", 'hidden: behind the occluder "<b>keep"');
    await page.shows("#states", /Occluded1/);
    await page.draws("#ffd33d", [0.5, -0.4]);
    await page.draws("#d9c7a1", [-0.6, -0.4]);
    await page.goTo(2);
    await page.shows("#states", /Occluded0/);
    await page.draws(null, [0.5, -0.4]);
  },
);

scenario(
  "the map zooms out to an object that is just out of sight, and keeps following",
  {
    oneDriver: true,
    log: [PROPS, ...join(), spawn("far", "Prop", [0, -200]), tick()],
    fragment: "#obj=far",
  },
  async (page) => {
    await page.draws("#626c79", [0, -1]);
    await page.lists("#follow[aria-pressed=true]", ["Follow view"]);
  },
);

scenario(
  "the map pans and zooms",
  { oneDriver: true, log: [PROPS, ...join(), spawn("far", "Prop", [-120, 50]), tick()] },
  async (page) => {
    const { mouse } = page.tab;
    await mouse.move(...(await page.pixelOf(0, 0)));
    await page.draws(RING, [-1, 0]);
    await mouse.wheel({ deltaY: 300 });
    // A wheel event may arrive after the call returns.
    for (let tries = 0; tries < 50; tries++) if (!(await page.inkAt(-1, 0))) break;
    await mouse.down();
    await mouse.move(...(await page.pixelOf(1, 0)));
    await mouse.up();
    await page.shows("#name", "Why?");
    await page.clickMap(1 - 1.2 / 2, 0.5 / 2);
    await page.shows("#name", "far");
  },
);

scenario(
  "the shooter opens with its whole team, and says what was left out",
  {
    args: [
      ...["--scene", "shooter", "--config", `${ROOT}/configs/tactical-shooter.ron`],
      ...["--ticks", "3..5", "--conns", "7,2"],
    ],
  },
  async (page) => {
    await page.shows("#omissions", "Left out: ticks before 3; ticks after 5; 8 of 10 connections.");
    await page.lists("#connection option", ["2", "7"]);
    assert.equal(await page.tick(), 3);
    const [inScope, hidden] = (await page.texts("#states h3 :last-child")).map(Number);
    assert(inScope >= 5 && inScope + hidden === 10, `${inScope} and ${hidden}`);
    await page.shows("#scope-key b", `${inScope} in scope`);
  },
);
