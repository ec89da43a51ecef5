// The page keeps what it was given, and says so where it cannot.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drop, paste, rowVerdicts, shown } from "../support/browser.mjs";
import { scratchFolder, vet } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { button, check, historyRows, nextReport } from "./kept.mjs";
import { start } from "./setup.mjs";

const npx = (name, ...more) => ({ command: "npx", args: ["-y", `@invented/${name}`, ...more] });
const config = (mcpServers) => JSON.stringify({ mcpServers });
const TWO = config({ weather: npx("weather", "/"), tides: npx("tides") });
const both = () => [healthy(), healthy("tides")];
const count = (page, warning) => page.locator(`[data-warning=${warning}]`).count();

test("a file stays, visibly, until it is removed", async (t) => {
  const { page } = await start(t, { servers: [healthy()] });
  await check(page, "npm:@invented/weather");
  const tools = JSON.stringify({ tools: [tool("add", POISON)] });
  await nextReport(page, () => drop(page, "tools.json", tools));
  const again = await nextReport(page, () => page.locator("#check").click());
  assert.equal(again.verdict, "not_verified");
  const without = await nextReport(page, () => button(page, "Remove tools.json").click());
  assert.deepEqual([without.verdict, await page.locator("#files").count()], ["verified", 0]);
});

test("a lock file stays, and what it refuses stands first and is not green", async (t) => {
  const { page, standIn } = await start(t, { servers: both() });
  const cwd = scratchFolder(t);
  const input = config({ weather: npx("weather", "/") });
  await vet(t, standIn.settings({ cache_dir: cwd }), ["approve", "-"], { input, cwd });
  await drop(page, "mcp.json", TWO);
  await rowVerdicts(page, 2);
  await drop(page, "mcp-vet.lock", readFileSync(join(cwd, "mcp-vet.lock")));
  const heading = page.getByRole("heading", { name: "2 of 2 verified, 1 not approved" });
  await heading.waitFor();
  await page.locator("#check").click();
  await heading.waitFor();
  assert.deepEqual(await page.locator("tbody th").allInnerTexts(), ["tides", "weather"]);
  const [refused, approved] = await page
    .locator("tbody td:first-of-type .tag")
    .evaluateAll((tags) => tags.map((tag) => getComputedStyle(tag).color));
  assert.notEqual(refused, approved);
  await page.getByText("holds the lock file's rulings").waitFor();
});

test("Back keeps a config's warnings, and a reload says that they are missing", async (t) => {
  const { page } = await start(t, { servers: both() });
  await paste(page, TWO);
  await rowVerdicts(page, 2);
  assert.deepEqual(
    [await count(page, "broad_access"), await count(page, "unpinned_version")],
    [1, 1],
  );
  await page.getByText("without the warnings about your configuration").waitFor();
  await check(page, "npm:@invented/tides");
  await page.goBack();
  await rowVerdicts(page, 2);
  assert.deepEqual([await count(page, "broad_access"), await page.inputValue("#target")], [1, TWO]);

  await page.reload();
  await rowVerdicts(page, 2);
  await page.getByText("This address carries only the servers").waitFor();
  assert.equal(await page.inputValue("#target"), "npm:@invented/weather\nnpm:@invented/tides");
});

test("Try again keeps name clashes", async (t) => {
  const { page, standIn } = await start(t, { servers: both() });
  standIn.faults.deps_dev = (request, response) =>
    request.url.includes("tides") && response.writeHead(503).end();
  await paste(page, TWO);
  await rowVerdicts(page, 2);
  standIn.faults = {};
  await button(page, "Try again").click();
  await page.getByRole("heading", { name: "2 of 2 verified" }).waitFor();
  assert.equal(await count(page, "tool_name_clash"), 2);
});

test("a package under More options does not carry over to a dropped config", async (t) => {
  const poisoned = healthy("poisoned", { tools: [tool("add", POISON)] });
  const { page } = await start(t, { servers: [healthy(), poisoned] });
  await page.getByText("More options").click();
  await page.getByLabel("Add its package").fill("npm:@invented/poisoned");
  assert.equal((await check(page, "invented/poisoned")).verdict, "not_verified");
  const dropped = () => drop(page, "mcp.json", config({ sky: npx("weather") }));
  assert.equal((await nextReport(page, dropped)).verdict, "verified");
  assert.equal(await page.getByLabel("Add its package").inputValue(), "");
  // Two checks within one second have no order.
  const names = (await historyRows(page)).sort();
  assert.deepEqual(names, ["@invented/poisoned", "@invented/weather (sky)"]);
});

test("ticking Strict while the next target is typed does not check the last one again", async (t) => {
  const { page, standIn } = await start(t, { servers: both() });
  await check(page, "npm:@invented/weather");
  standIn.requests.length = 0;
  await page.locator("#target").fill("npm:@invented/tides");
  await page.getByLabel("Strict mode").check();
  await nextReport(page, () => page.locator("#check").click());
  assert.ok(standIn.requests.every(({ url }) => !url.includes("weather")));
  assert.match(page.url(), /tides.*strict/);
});

test("without a connection the page says so, and stores nothing", async (t) => {
  const { page } = await start(t, { servers: both(), proxy: true });
  await check(page, "npm:@invented/weather");
  await page.context().setOffline(true);
  await check(page, "npm:@invented/tides");
  assert.match(await page.locator(".summary").innerText(), /^No connection/);
  assert.doesNotMatch(await page.locator("#results").innerText(), /proxy/);
  assert.deepEqual(await historyRows(page), ["@invented/weather"]);
  await page.context().setOffline(false);
  await page.goBack();
  await nextReport(page, () => button(page, "Try again").click());
  assert.equal((await shown(page)).verdict, "verified");
});
