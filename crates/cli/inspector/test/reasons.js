// The selected object: its sentence, its history and its links.

import assert from "node:assert/strict";
import { ROOT, relevancy, scenario } from "./harness.js";
import { PROPS, config, join, spawn, tick, view } from "./ops.js";

/** @import { Inspector } from "./inspector.js" */

/** The hatch is forbidden by one rule, then by another, then by a second group. The gate respawns. */
const KEEP = [
  config({ Prop: { cull_distance: 100 }, Ruin: { cull_distance: 100 } }),
  ...["keep", "vault"].map((group) => ({ op: "group", group, kind: "Exclusion" })),
  ...join(),
  spawn("hatch", "Prop", [40, 30]),
  spawn("gate", "Prop", [-40, 30]),
  tick(2),
  { op: "move", obj: "hatch", pos: [50, 30] },
  tick(2),
  { op: "audience", obj: "hatch", except: ["ann"] },
  tick(6),
  { op: "destroy", obj: "gate" },
  spawn("gate", "Ruin", [-40, -30]),
  tick(10),
  { op: "audience", obj: "hatch" },
  { op: "add", group: "keep", obj: "hatch" },
  tick(6),
  { op: "remove", group: "keep", obj: "hatch" },
  { op: "add", group: "vault", obj: "hatch" },
  { op: "destroy", obj: "gate" },
  tick(4),
];

/**
 * The ticks that a button leads to, one after another, until it is disabled.
 * @param {Inspector} page
 * @param {string} button
 */
async function steps(page, button) {
  const ticks = [];
  while (ticks.length < 9 && (await page.texts(`${button}:enabled`)).length > 0) {
    await page.click(button);
    ticks.push(await page.tick());
  }
  return ticks;
}

scenario(
  "the walk in the docs leads from the door to its cause",
  { args: [`${ROOT}/docs/door.jsonl`] },
  async (page) => {
    await page.clickMap(4 / 15, 3 / 15);
    await page.shows("#name", "door");
    await page.shows("#explanation", /^in scope: in range \(5000 away/);
    assert.deepEqual(await steps(page, "#later"), [11, 21]);
    await page.shows(
      "#explanation",
      'hidden: exclusion group "castle" does not allow this connection',
    );
    await page.click("#earlier");
    await page.shows("#explanation", /connection does not exist/);
    await page.shows("#presence", "Not connected. Left on tick 11. Joins on tick 21.");
  },
);

scenario(
  "steps go by reason, and not by state or distance",
  { log: KEEP, fragment: "#tick=25&obj=hatch" },
  async (page) => {
    assert.deepEqual(await steps(page, "#earlier"), [21, 5]);
    await page.goTo(1);
    assert.deepEqual(await steps(page, "#later"), [5, 21, 27]);
  },
);

scenario(
  "the first tick of a range is no change",
  { log: KEEP, args: ["--ticks", "8..26"], fragment: "#tick=25&obj=hatch" },
  async (page) => {
    assert.deepEqual(await steps(page, "#earlier"), [21]);
    await page.shows("#facts", "");
    await page.shows("#presence", "");
  },
);

scenario(
  "a respawned object continues under its name",
  { log: KEEP, fragment: "#obj=gate" },
  async (page) => {
    await page.shows("#class", "Prop");
    await page.goTo(15);
    await page.shows("#explanation", /^in scope: in range \(50 away/);
    await page.shows("#class", "Ruin");
    await page.shows("#place", "at -40 / -30 / 0");
    await page.shows("#facts", "Spawned again on tick 11. Destroyed on tick 27.");
    await page.lists("#found .row:not([hidden]) .label", ["gate", "hatch"]);
    await page.goTo(1);
    assert.deepEqual(await steps(page, "#later"), [11, 27]);
    await page.shows("#explanation", "hidden: it has been destroyed; despawn sent on this tick");
    await page.shows("#place", "");
    await page.draws(null, [-0.4, -0.3], [-0.4, 0.3]);
  },
);

scenario(
  "a sentence names the item that was sent",
  {
    log: [
      config({ Prop: { cull_distance: 100, linger: 0 } }, { delivery: "Acked" }),
      ...join(),
      spawn("runner", "Prop", [90, 0]),
      tick(),
      { op: "ack", conn: "ann", tick: 1 },
      { op: "move", obj: "runner", pos: [130, 0] },
      tick(2),
    ],
    fragment: "#obj=runner",
  },
  async (page) => {
    const hidden = "hidden: out of range (130 away, cull distance 100)";
    await page.shows("#explanation", /; spawn sent on this tick$/);
    await page.goTo(2);
    await page.shows("#explanation", `${hidden}; despawn sent on this tick`);
    await page.goTo(3);
    await page.shows("#explanation", `${hidden}; removal sent, and waiting for an ack`);
  },
);

scenario(
  "links between objects are named from both ends, and drawn while they last",
  {
    log: [
      PROPS,
      ...join(),
      spawn("rider", "Prop", [-60, 40]),
      spawn("cart", "Prop", [60, 40]),
      spawn("wheel", "Prop", undefined, { parent: "cart" }),
      spawn("flag", "Prop", [60, -40]),
      { op: "attach", obj: "rider", to: "cart" },
      { op: "depend", obj: "flag", on: "cart" },
      tick(),
      { op: "attach", obj: "rider", to: null },
      tick(),
    ],
    fragment: "#obj=cart",
  },
  async (page) => {
    await page.shows("#facts", "Carries riderParent of wheelBrings in flag");
    await page.draws("#b392f0", [-0.2, 0.4], [0.6, 0.1]);
    await page.click("#facts button");
    await page.shows("#name", "rider");
    await page.shows("#facts", "Attached to cart");
    await page.goTo(2);
    await page.shows("#facts", "");
    await page.draws(null, [-0.2, 0.4]);
  },
);

scenario(
  "a sentence has names where the library has handles",
  {
    log: [
      config({ Prop: { cull_distance: 100 } }, { delivery: "Acked" }),
      ...join(),
      { op: "connect", conn: "bob" },
      { op: "spectate", conn: "bob", player: "ann" },
      spawn("cart", "Prop", [60, 40]),
      tick(),
      spawn("rider", "Prop", [60, 40]),
      { op: "attach", obj: "rider", to: "cart" },
      tick(),
    ],
    fragment: "#tick=2&obj=rider",
  },
  async (page) => {
    await page.shows("#explanation", /; waiting: cart has to reach the client first$/);
    await page.tab.select("#connection", "bob");
    await page.shows("#explanation", /^in scope: this connection spectates connection "ann"/);
  },
);

const DISTANCES = [0, 0.004, 0.126, 33.335, 99.999, 100, 100.001, 999.996, 1234.5, 1.7e7, 3e21];
const SPREAD = [
  config({ Prop: { cull_distance: 50 }, Ship: { cull_distance: 50, radius: 7 } }, { up_axis: "Y" }),
  { op: "connect", conn: "ann" },
  view({ pos: [-7e4, 0, 0] }),
  view({ slot: 3, pos: [0.1, 0.2, 0.3], scale: 2 }),
  ...DISTANCES.map((far, obj) => spawn(obj, "Prop", [0.1 + 0.6 * far, 0.2, 0.3 + 0.8 * far])),
  spawn(DISTANCES.length, "Ship", [300, 0, 0]),
  tick(2),
];

scenario(
  "distances read as `relevancy explain` prints them",
  { log: SPREAD },
  async (page, driver) => {
    for (let obj = 0; obj <= DISTANCES.length; obj++) {
      await page.leadTo(`#tick=2&obj=${obj}`);
      const shown = await page.text("#explanation");
      const question = `explain - --driver ${driver} --tick 2 --conn ann --obj ${obj}`;
      assert.match(shown, / away, /);
      assert.equal(shown, relevancy(question.split(" "), SPREAD).split("\n")[1]);
    }
  },
);
