// Runs the command, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));

const command = process.env.RELEVANCY ?? join(ROOT, "target/debug/relevancy");
const folder = mkdtempSync(join(tmpdir(), "relevancy-"));
const browser = await chromium.launch({ executablePath: findChromium() });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(found, "Put chromium on PATH, or name a browser in CHROMIUM.");
  return found;
}

/**
 * Runs `relevancy`, and returns what it printed.
 * @param {string[]} args
 * @param {object[]} log The ops for its standard input.
 */
export function relevancy(args, log = []) {
  const input = log.map((op) => `${JSON.stringify(op)}\n`).join("");
  return execFileSync(command, args, { input, encoding: "utf8", stdio: "pipe" });
}

/**
 * Hands the page of `relevancy inspect` to `use`. Fails on a script error, a dialog or a request.
 * @param {string[]} args
 * @param {object[]} log
 * @param {(page: Page) => Promise<void>} use
 */
export async function inspect(args, log, use) {
  const file = join(folder, "page.html");
  relevancy(["inspect", ...args, "-o", file], log);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on(
    "request",
    (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()),
  );
  await page.goto(pathToFileURL(file).href);
  await page.locator("#title", { hasNotText: "Loading" }).waitFor();
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/**
 * An element's text, once the page has caught up with what was done to it.
 * @param {Page} page
 * @param {string} selector
 */
export async function read(page, selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return (await page.textContent(selector)) ?? "";
}

/**
 * The pixel of a point, given from the view in cull distances, while the map is as it opened.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 * @returns {Promise<[number, number]>}
 */
export async function pixelOf(page, x, y) {
  const map = await page.locator("#map").boundingBox();
  assert(map);
  const radius = 0.36 * Math.min(map.width, map.height);
  return [map.x + map.width / 2 + x * radius, map.y + map.height / 2 - y * radius];
}
