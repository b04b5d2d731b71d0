// Whatever a user wrote stays text.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { config, join, spawn, tick } from "./ops.js";

const [obj, conn, group, kind, notice, unknown] = [1, 2, 3, 4, 5, 6].map(
  (n) => `</script><img src=x onerror=alert(${n})><!-- assets -->&amp;`,
);

scenario(
  "names, notices and the address stay text",
  {
    log: [
      config({ [kind]: { relevance: "Always" } }),
      ...join(conn),
      spawn(obj, kind, [0, 0]),
      spawn("part", kind, undefined, { parent: obj }),
      tick(),
      { op: "group", group, kind: "Exclusion" },
      { op: "add", group, obj },
      tick(),
    ],
    fields: { notices: [notice, "A second notice."] },
    fragment: `#obj=${encodeURIComponent(unknown)}`,
  },
  async (page) => {
    const hasNoImage = async () => assert.equal(await page.tab.$("img"), null);
    await page.shows("#address-faults", `This page has no object "${unknown}".`);
    await hasNoImage();
    await page.leadTo("#obj=part");
    await page.lists("#notices li", [notice, "A second notice."]);
    await page.shows("#connection", conn);
    await page.shows("#class", kind);
    await page.lists("#scope-key > *", ["2 in scope", `${kind} 2`]);
    await page.lists("#found .label", [obj, "part"]);
    await page.lists("#story button", [obj, obj]);
    await page.click("#show-totals");
    await page.lists("#totals-rows th", [kind, "All"]);
    await hasNoImage();

    await page.click("#explanation button");
    await page.goTo(2);
    await page.shows("#name", obj);
    assert((await page.text("#explanation")).includes(group));
    await page.lists("#notices li", [notice, "A second notice."]);
    await hasNoImage();
  },
);
