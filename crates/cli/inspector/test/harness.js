// Runs the command, and opens its pages in the system's browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import puppeteer from "puppeteer-core";
import { Inspector } from "./inspector.js";

/**
 * @import { Browser, Page } from "puppeteer-core"
 *
 * @typedef {object} Input What a page is made from.
 * @property {object[]} [log] Ops for the command's standard input.
 * @property {string[]} [args] They name the input, if there is no log.
 * @property {string} [fragment] The end of the address that is opened.
 * @property {boolean} [oneDriver] Set for a test of controls or layout, which no driver affects.
 * @property {object} [fields] They replace those of the recording in the page.
 *
 * @typedef {(page: Inspector, driver: string) => Promise<void>} Check
 */

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));

/** A driver changes only the recording, and a browser only the page, so not every pair is run. */
const BROWSERS = /** @type {const} */ ([
  {
    browser: "chrome",
    setting: "CHROMIUM",
    programs: ["chromium"],
    drivers: ["iris", "repgraph", "legacy"],
  },
  {
    browser: "firefox",
    setting: "FIREFOX",
    programs: ["firefox-esr", "firefox"],
    drivers: ["iris"],
  },
]);

const command = process.env.RELEVANCY ?? join(ROOT, "target/debug/relevancy");
/** @type {{ name: string, input: Input, check: Check }[]} */
const scenarios = [];
let pageCount = 0;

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
 * Adds a test of one page. It also fails on a script error, a dialog or a request.
 * @param {string} name
 * @param {Input} input
 * @param {Check} check
 */
export function scenario(name, input, check) {
  scenarios.push({ name, input, check });
}

/** Runs every scenario under each driver and in each browser. One tab serves each browser. */
export function runScenarios() {
  for (const kind of BROWSERS) {
    describe(kind.programs[0], () => {
      const folder = mkdtempSync(join(tmpdir(), "relevancy-"));
      /** @type {string[]} */
      const faults = [];
      /** @type {Browser | undefined} */
      let browser;
      /** @type {Page} */
      let tab;
      before(async () => {
        browser = await launch(kind);
        tab = await browser.newPage();
        collectFaults(tab, faults);
      });
      after(async () => {
        await browser?.close();
        rmSync(folder, { recursive: true });
      });
      for (const driver of kind.drivers) {
        for (const { name, input, check } of scenarios) {
          if (input.oneDriver && driver !== kind.drivers[0]) continue;
          test(`${driver}: ${name}`, async () => {
            faults.length = 0;
            const page = new Inspector(tab);
            await page.open(writePage(folder, input, driver) + (input.fragment ?? ""));
            await check(page, driver);
            assert.deepEqual(faults, []);
          });
        }
      }
    });
  }
}

/** @param {(typeof BROWSERS)[number]} kind */
function launch({ browser, setting, programs }) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const executablePath = process.env[setting] ?? onPath.find(existsSync);
  assert(executablePath, `Put ${programs[0]} on PATH, or name a browser in ${setting}.`);
  // Emulating a GPU costs more than drawing without one.
  const args = browser === "chrome" ? ["--disable-gpu"] : [];
  // Chromium refuses to start its sandbox as root.
  if (browser === "chrome" && process.getuid?.() === 0) args.push("--no-sandbox");
  const defaultViewport = { width: 1024, height: 640 };
  // Firefox animates its own toolbar and keeps spare processes, even with no window.
  const extraPrefsFirefox = {
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": false,
    "browser.sessionhistory.max_total_viewers": 0,
  };
  return puppeteer.launch({ browser, executablePath, args, defaultViewport, extraPrefsFirefox });
}

/**
 * @param {Page} tab
 * @param {string[]} faults
 */
function collectFaults(tab, faults) {
  tab.on("pageerror", (error) => faults.push(String(error)));
  tab.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  tab.on("dialog", (dialog) => {
    faults.push(dialog.message());
    return dialog.dismiss();
  });
  tab.on("request", (request) => {
    if (!/^(file|data):/.test(request.url())) faults.push(request.url());
  });
}

/**
 * Returns the page's address.
 * @param {string} folder
 * @param {Input} input
 * @param {string} driver
 */
function writePage(folder, { log, args = [], fields }, driver) {
  const file = join(folder, `${pageCount++}.html`);
  relevancy(["inspect", ...(log ? ["-"] : []), ...args, "--driver", driver, "-o", file], log);
  if (fields) {
    const html = readFileSync(file, "utf8").replace(/(?<=id="recording">)[^<]*/, (packed) => {
      const recording = JSON.parse(String(gunzipSync(Buffer.from(packed, "base64"))));
      for (const field of Object.keys(fields)) assert(field in recording, field);
      return gzipSync(JSON.stringify({ ...recording, ...fields })).toString("base64");
    });
    writeFileSync(file, html);
  }
  return pathToFileURL(file).href;
}
