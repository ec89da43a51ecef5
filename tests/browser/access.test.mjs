import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { shown, visit } from "../support/browser.mjs";
import { healthy } from "../support/servers.mjs";
import { start } from "./setup.mjs";

// Each state, and what shows that it has been reached.
const STATES = [
  ["", ".demos"],
  ["?demo=pypi", "[data-verdict]"],
  ["?demo=poisoned", "[data-verdict]"],
  ["?demo=outage", "[data-verdict]"],
  ["?demo=config", "tbody:last-child[data-verdict]"],
  ["?target=invented/weather", "[data-verdict]"],
  ["?target=no+target+at+all", "[role=alert]"],
  ["?view=history", "table"],
  ["?view=method", "table"],
  ["?view=sources", "main button"],
];

for (const [colorScheme, width, locale] of [
  ["light", 1100, "en-GB"],
  ["dark", 360, "de-DE"],
]) {
  test(`no axe violation and no sideways scrolling: ${colorScheme}, ${width} px, ${locale}`, async (t) => {
    const { page, host } = await start(t, {
      servers: [healthy()],
      context: { colorScheme, locale, reducedMotion: "reduce", viewport: { width, height: 800 } },
    });
    for (const [query, ready] of STATES) {
      await visit(page, host.url + query);
      await page.locator(ready).first().waitFor();
      await page.evaluate(() =>
        document.querySelectorAll("details").forEach((details) => (details.open = true)),
      );
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
        query,
      );
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        `${query} is too wide`,
      );
    }
  });
}

test("the language follows the browser and the switch, findings included", async (t) => {
  const { page } = await start(t, { context: { locale: "de-AT" }, query: "?demo=typosquat" });
  const finding = () => page.locator("[data-verdict] [data-check=package_name] .reason");
  assert.match(await finding().innerText(), /bekannten? Paket @playwright\/mcp/);
  assert.equal(await page.locator("html").getAttribute("lang"), "de");
  await page.getByRole("button", { name: "English" }).click();
  await finding().getByText("popular package @playwright/mcp").waitFor();
  await page.reload();
  assert.match(await finding().innerText(), /popular package/);
});

test("a demo can be run and its evidence opened by keyboard alone", async (t) => {
  const { page } = await start(t);
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 40, `${selector} cannot be reached`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("a[href='?demo=npm']");
  await page.keyboard.press("Enter");
  await shown(page);
  await page.locator("#results:focus").waitFor();
  await tabTo("[data-check=license] summary");
  await page.keyboard.press("Enter");
  await page.getByText("Read from mcp-vet-demo/almanac").waitFor();
});

test("the method page lists the engine's weights and the site's contact", async (t) => {
  const { page } = await start(t, {
    settings: { report_url: "https://issues.example/new" },
    query: "?view=method",
  });
  const weights = (await page.locator("td[data-label=Weight]").allInnerTexts()).map(Number);
  assert.deepEqual(weights, [10, 5, 10, 5, 5, 15, 10, 15, 15, 5, 5]);
  assert.equal(
    await page.getByRole("link", { name: "Report a wrong result" }).getAttribute("href"),
    "https://issues.example/new",
  );
});
