import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, inspect, pixelOf, read, relevancy } from "./harness.js";

const DOOR = join(ROOT, "docs/door.jsonl");

/** After its second tick, the connection has an object in each state. */
const EVERY_STATE = [
  {
    op: "config",
    budget: 500,
    classes: {
      Prop: { cull_distance: 100 },
      Slow: { extends: "Prop", period: 9 },
      Hidden: { relevance: "Manual" },
    },
  },
  { op: "connect", conn: "a" },
  { op: "view", conn: "a", pos: [0, 0], dir: [1, 0, 0], fov: 90 },
  { op: "spawn", obj: "near", class: "Prop", pos: [30, 40.5] },
  { op: "spawn", obj: "runner", class: "Prop", pos: [90, 0] },
  { op: "spawn", obj: "slow", class: "Slow", pos: [-50, 0] },
  { op: "spawn", obj: "chest", class: "Prop", pos: [0, -50], dormant: true },
  { op: "spawn", obj: "secret", class: "Prop", pos: [0, 80] },
  { op: "audience", obj: "secret", except: ["a"] },
  { op: "spawn", obj: "far", class: "Prop", pos: [-120, 50] },
  { op: "spawn", obj: "spare", class: "Hidden", pos: [50, -50] },
  { op: "tick" },
  { op: "move", obj: "runner", pos: [120, 0] },
  { op: "dirty", obj: "slow" },
  { op: "tick" },
];

test("the walk in the docs leads from the door to its cause", () =>
  inspect([DOOR], [], async (page) => {
    await page.mouse.click(...(await pixelOf(page, 4 / 15, 3 / 15)));
    assert.equal(await read(page, "#name"), "door");
    assert.match(await read(page, "#explanation"), /^in scope: in range \(5000 away/);
    await page.click("#later");
    assert.match(await read(page, "#explanation"), /connection does not exist/);
    await page.click("#later");
    assert.match(await read(page, "#clock"), /^tick 21 /);
    assert.equal(
      await read(page, "#explanation"),
      'hidden: exclusion group "castle" does not allow this connection',
    );
  }));

test("each state is counted, and a click gives its reason", () =>
  inspect(["-"], EVERY_STATE, async (page) => {
    assert.equal(await read(page, "#bytes-key"), "128 of 500 bytes sentProp 96Slow 32");
    await page.fill("#tick", "2");
    assert.equal(await read(page, "#scope-key"), "4 in scopeProp 3Slow 1");
    assert.equal(
      await read(page, "#legend"),
      "In scope1Lingering1Waiting1Dormant1Forbidden1Occluded0Out of range1Not wanted1",
    );
    for (const [x, y, reason] of /** @type {const} */ ([
      [0.3, 0.4, /^in scope: in range \(50.4 away, cull distance 100\)/],
      [1.2, 0, /^in scope: lingering, 3 ticks left \(120 away/],
      [-0.5, 0, /waiting: not due yet/],
      [0, 0.8, /^hidden: this connection is not in its audience$/],
      [-1.2, 0.5, /^hidden: out of range \(130 away, cull distance 100\)$/],
      [1, 1, /^Click an object/],
    ])) {
      await page.mouse.click(...(await pixelOf(page, x, y)));
      assert.match(await read(page, "#explanation"), reason);
    }
  }));

test("walls are drawn for as long as they stand, and a click names the one that hides", () => {
  const occluded = { radius: 1, below: 0, above: 2, speed: 30, climb: 0 };
  const log = [
    {
      op: "config",
      occlusion: { view_speed: 30, view_climb: 0 },
      classes: { Guard: { cull_distance: 100, occluded } },
    },
    { op: "connect", conn: "a" },
    { op: "view", conn: "a", pos: [0, 0] },
    { op: "spawn", obj: "guard", class: "Guard", pos: [80, 0] },
    { op: "spawn", obj: "scout", class: "Guard", pos: [-30, 0] },
    { op: "occluder", name: "<b>keep", walls: [[50, -60, 50, 60]] },
    { op: "tick" },
    { op: "drop_occluder", name: "<b>keep" },
    { op: "tick" },
  ];
  return inspect(["-"], log, async (page) => {
    const [x, y] = await pixelOf(page, 0.5, 0.4);
    const wall = () => page.screenshot({ clip: { x: x - 3, y: y - 3, width: 6, height: 6 } });
    await page.mouse.click(...(await pixelOf(page, 0.8, 0)));
    assert.equal(await read(page, "#explanation"), 'hidden: behind the occluder "<b>keep"');
    assert.match(await read(page, "#legend"), /Occluded1/);
    const standing = await wall();
    await page.fill("#tick", "2");
    assert.match(await read(page, "#legend"), /Occluded0/);
    assert.notDeepEqual(await wall(), standing);
  });
});

test("the map pans and zooms, and the timeline plays", () =>
  inspect(["-"], EVERY_STATE, async (page) => {
    await page.mouse.move(...(await pixelOf(page, 0, 0)));
    await page.mouse.wheel(0, 300);
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 1, 0)));
    await page.mouse.up();
    assert.equal(await read(page, "#name"), "Why?");
    await page.mouse.click(...(await pixelOf(page, 1 - 1.2 / 2, 0.5 / 2)));
    assert.equal(await read(page, "#name"), "far");
    await page.click("#play");
    await page.locator("#clock", { hasText: "tick 2 " }).waitFor();
    assert.equal(await read(page, "#play"), "Play");
  }));

test("distances read as `relevancy explain` prints them", () => {
  const distances = [0, 0.004, 0.126, 33.335, 99.999, 100, 100.001, 999.996, 1234.5, 1.7e7, 3e21];
  const log = [
    { op: "config", up_axis: "Y", classes: { Prop: { cull_distance: 50 } } },
    { op: "connect", conn: "a" },
    { op: "view", conn: "a", pos: [-7e4, 0, 0] },
    { op: "view", conn: "a", slot: 3, pos: [0.1, 0.2, 0.3], scale: 2 },
    ...distances.map((far, obj) => ({
      op: "spawn",
      obj,
      class: "Prop",
      pos: [0.1 + 0.6 * far, 0.2, 0.3 + 0.8 * far],
    })),
    { op: "tick" },
  ];
  return inspect(["-"], log, async (page) => {
    for (const name of [...distances.keys()].map(String)) {
      await page.fill("#search", name);
      await read(page, "#found");
      await page.click("#found button");
      const shown = await read(page, "#explanation");
      const printed = relevancy(["explain", "-", "--tick", "1", "--conn", "a", "--obj", name], log);
      assert.match(shown, / away, /);
      assert(printed.includes(shown), `${shown} is not in ${printed}`);
    }
  });
});

test("names stay text", () => {
  const [obj, conn, group, kind] = [1, 2, 3, 4].map(
    (n) => `</script><img src=x onerror=alert(${n})><!-- assets -->&amp;`,
  );
  const log = [
    { op: "config", classes: { [kind]: { relevance: "Always" } } },
    { op: "connect", conn },
    { op: "spawn", obj, class: kind, pos: [0, 0] },
    { op: "spawn", obj: "part", class: kind, parent: obj },
    { op: "tick" },
    { op: "group", group, kind: "Exclusion" },
    { op: "add", group, obj },
    { op: "tick" },
  ];
  return inspect(["-"], log, async (page) => {
    assert.equal(await read(page, "#connection"), conn);
    assert.equal(await read(page, "#scope-key"), `2 in scope${kind} 2`);
    await page.click("#found button:has-text('part')");
    assert.equal(await read(page, "#explanation button"), obj);
    await page.click("#explanation button");
    await page.fill("#tick", "2");
    assert.equal(await read(page, "#name"), obj);
    assert((await read(page, "#explanation")).includes(group));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("the page says what was left out", () =>
  inspect(["--scene", "small", "--ticks", "3..5", "--conns", "7,2"], [], async (page) => {
    assert.equal(
      await read(page, "#omissions"),
      "Left out: ticks before 3; ticks after 5; 14 of 16 connections.",
    );
    assert.deepEqual(await page.locator("#connection option").allTextContents(), ["2", "7"]);
    assert.match(await read(page, "#clock"), /^tick 3 /);
  }));
