// Reads the recording, and starts each part of the page.

import { showCharts } from "#charts";
import { Cursor } from "#cursor";
import { find } from "#dom";
import { showFinder, showLegend } from "#lists";
import { MapView } from "#map";
import { unpack } from "#recording";
import { showSelection } from "#selection";
import { showTimeline } from "#timeline";

/** @param {import("#recording").Recording} recording */
function start(recording) {
  const { title, driver, omissions, connections } = recording;
  document.title = `${title} · Relevancy inspector`;
  find("title", HTMLElement).textContent = `${title} · ${driver}`;
  find("omissions", HTMLElement).textContent = omissions;

  const cursor = new Cursor(recording);
  const map = new MapView(cursor);
  const select = (/** @type {number} */ object) => {
    cursor.set({ selected: object });
    map.reveal(object);
  };
  showSelection(cursor, select);
  showLegend(cursor);
  showFinder(cursor, select);
  showTimeline(cursor);
  showCharts(cursor);

  const picker = find("connection", HTMLSelectElement);
  for (const { name } of connections) picker.add(new Option(name));
  picker.onchange = () => cursor.set({ connection: connections[picker.selectedIndex] });
}

try {
  start(await unpack(find("recording", HTMLScriptElement).text));
} catch (error) {
  find("title", HTMLElement).textContent = `This page cannot be shown. ${error}`;
  throw error;
}
