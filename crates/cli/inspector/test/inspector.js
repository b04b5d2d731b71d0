// What a user can do with the page, and see on it.

import assert from "node:assert/strict";

/** @import { Page } from "puppeteer-core" */

/**
 * A point of the map is given from its middle, in units of the cull distance that it opened on.
 * Whatever reads the page first waits for it to catch up with what was done to it.
 */
export class Inspector {
  /** @param {Page} tab */
  constructor(tab) {
    this.tab = tab;
  }

  /** @param {string} address */
  async open(address) {
    await this.tab.goto(address);
    await this.tab.waitForFunction(() => document.title.includes("·"));
  }

  /**
   * Changes the address of the open page.
   * @param {string} fragment
   */
  async leadTo(fragment) {
    await this.tab.evaluate((hash) => {
      location.hash = hash;
      return new Promise((done) => addEventListener("hashchange", () => done(null)));
    }, fragment);
  }

  #caughtUp() {
    return this.tab.evaluate(() => new Promise(requestAnimationFrame));
  }

  /**
   * The text of each visible element that a selector finds.
   * @param {string} selector
   */
  texts(selector) {
    return this.tab.evaluate(async (sought) => {
      await new Promise(requestAnimationFrame);
      const shown = [...document.querySelectorAll(sought)].filter((it) => !it.closest("[hidden]"));
      return shown.map((it) => it.textContent ?? "");
    }, selector);
  }

  /** @param {string} selector */
  async text(selector) {
    const texts = await this.texts(selector);
    assert.equal(texts.length, 1, `${selector} finds ${texts.length} elements`);
    return texts[0];
  }

  /**
   * @param {string} selector
   * @param {string | RegExp} expected
   */
  async shows(selector, expected) {
    const text = (await this.text(selector)).trim();
    if (typeof expected === "string") assert.equal(text, expected);
    else assert.match(text, expected);
  }

  /**
   * @param {string} selector
   * @param {string[]} expected
   */
  async lists(selector, expected) {
    assert.deepEqual(await this.texts(selector), expected);
  }

  /**
   * An element's size, and whether its text fits.
   * @param {string} selector
   */
  measure(selector) {
    return this.tab.evaluate(async (sought) => {
      await new Promise(requestAnimationFrame);
      const element = document.querySelector(sought);
      if (!element) throw new Error(`There is no ${sought}.`);
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, width, height, fits: width > 0 && element.scrollWidth <= element.clientWidth };
    }, selector);
  }

  /** @param {string} selector */
  async value(selector) {
    await this.#caughtUp();
    return this.tab.$eval(selector, (input) => /** @type {HTMLInputElement} */ (input).value);
  }

  async tick() {
    return Number(await this.value("#tick-number"));
  }

  /**
   * @param {string} selector
   * @param {number} delay How long the button stays down, in milliseconds.
   */
  async click(selector, delay = 0) {
    const { x, y, width, height } = await this.measure(selector);
    await this.tab.mouse.click(x + width / 2, y + height / 2, { delay });
  }

  /**
   * Types over what a field holds.
   * @param {string} selector
   * @param {string} text
   */
  async type(selector, text) {
    await this.#caughtUp();
    await this.tab.$eval(selector, (element) => {
      const input = /** @type {HTMLInputElement} */ (element);
      input.focus();
      input.select();
    });
    if (text === "") await this.tab.keyboard.press("Backspace");
    else await this.tab.keyboard.type(text);
  }

  /** @param {number} tick */
  async goTo(tick) {
    await this.type("#tick-number", `${tick}\n`);
  }

  /**
   * Selects the first match of a search.
   * @param {string} name
   */
  async select(name) {
    await this.type("#search", name);
    await this.click("#found button");
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Promise<[number, number]>}
   */
  async pixelOf(x, y) {
    const map = await this.measure("#map");
    const radius = 0.36 * Math.min(map.width, map.height);
    return [map.x + map.width / 2 + x * radius, map.y + map.height / 2 - y * radius];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async clickMap(x, y) {
    await this.tab.mouse.click(...(await this.pixelOf(x, y)));
  }

  /**
   * The red, green and blue of what is drawn most strongly around a point of the map. It is null
   * where there is nothing stronger than the grid.
   * @param {number} x
   * @param {number} y
   */
  async inkAt(x, y) {
    const pixel = await this.pixelOf(x, y);
    return this.tab.$eval(
      "canvas#map",
      (map, [across, down]) => {
        const { left, top } = map.getBoundingClientRect();
        const area = map.getContext("2d")?.getImageData(across - left - 3, down - top - 3, 7, 7);
        const bytes = [...(area?.data ?? [])];
        const pixels = Array.from({ length: 49 }, (_, at) => bytes.slice(4 * at, 4 * at + 4));
        const [red, green, blue, opacity] = pixels.sort((a, b) => b[3] - a[3])[0];
        return opacity > 64 ? [red, green, blue] : null;
      },
      pixel,
    );
  }

  /**
   * Checks that each point has a colour, or is bare if that is null.
   * @param {string | null} colour As `#rrggbb`.
   * @param {...[number, number]} points
   */
  async draws(colour, ...points) {
    const wanted = colour?.match(/\w\w/g)?.map((digits) => parseInt(digits, 16));
    for (const point of points) {
      const ink = await this.inkAt(...point);
      const isNear = wanted ? ink?.every((part, at) => Math.abs(part - wanted[at]) < 24) : !ink;
      assert(isNear, `At ${point} there is ${ink}, and not ${colour}.`);
    }
  }
}
