// Reads the recording, and starts each part of the page.

import { followAddress } from "#address";
import { Cursor } from "#cursor";
import { find, make } from "#dom";
import { showFinder } from "#finder";
import { showLegend } from "#legend";
import { showLink } from "#link";
import { MapView } from "#map";
import { showConnections } from "#presence";
import { unpack } from "#recording";
import { showSelection } from "#selection";
import { showTimeline } from "#timeline";
import { showTraffic } from "#traffic";

/** @param {import("#recording").Recording} recording */
function start(recording) {
  const { title, driver, omissions, notices } = recording;
  document.title = `${title} · Relevancy inspector`;
  find("title", HTMLElement).textContent = `${title} · ${driver}`;
  find("omissions", HTMLElement).textContent = omissions;
  find("notices", HTMLElement).append(...notices.map((notice) => make("li", {}, notice)));

  const cursor = new Cursor(recording);
  const map = new MapView(cursor);
  const select = (/** @type {number} */ object) => {
    cursor.set({ selected: object });
    map.reveal(object);
  };
  followAddress(cursor, () => map.reveal(cursor.selected));
  showConnections(cursor);
  showSelection(cursor, select);
  showLegend(cursor);
  showFinder(cursor, select);
  showTimeline(cursor);
  showTraffic(cursor);
  showLink(cursor);
}

try {
  start(await unpack(find("recording", HTMLScriptElement).text));
} catch (error) {
  find("title", HTMLElement).textContent = `This page cannot be shown. ${error}`;
  throw error;
}
