import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, drop, openPage, shown, visit } from "../support/browser.mjs";
import { SITE, serve } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { watchFolder } from "../support/watch-folder.mjs";
import { link, nextReport } from "./kept.mjs";
import { browser } from "./setup.mjs";

const poisoned = (name) => healthy(name, { tools: [tool("convert", POISON)] });

// The Directory of three servers, of which beta is poisoned and gamma was checked long ago.
async function startDirectory(t) {
  const { standIn, out, run, index } = await watchFolder(t, ["alpha", "beta", "gamma"]);
  standIn.publish(poisoned("beta"));
  await run();
  const aged = index().map((entry) =>
    entry.title.endsWith("gamma") ? { ...entry, checked_at: "2020-01-01T00:00:00Z" } : entry,
  );
  const path = join(out, "index.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), servers: aged }));
  const { url } = await serve(t, standIn.settings(), ["serve", "--site", SITE, "--directory", out]);
  const page = await openPage(t, browser);
  await visit(page, url);
  await link(page, "Directory").click();
  await page.getByText("Servers: 3").waitFor();
  return { page, standIn };
}

test("the search takes what the Check box takes, and survives Back with its order", async (t) => {
  const { page } = await startDirectory(t);
  assert.deepEqual(await page.locator("tr:has(.tag:text-is('stale')) th").allInnerTexts(), [
    "@invented/gamma",
  ]);
  await page.getByLabel("Order").selectOption("worst");
  await page.locator("tbody tr:first-child", { hasText: "@invented/beta" }).waitFor();
  const command = "npx -y @invented/alpha@latest --key abc";
  for (const [text, name] of [
    ["GAM", "gamma"],
    ["npm:@invented/beta", "beta"],
    [command, "alpha"],
  ]) {
    await page.getByLabel("Search").fill(text);
    await page.locator("tbody tr:only-child", { hasText: name }).waitFor();
  }
  await link(page, "@invented/alpha").click();
  await page.getByRole("heading", { level: 1, name: "@invented/alpha" }).waitFor();
  await page.goBack();
  await page.getByText("Servers: 1").waitFor();
  assert.deepEqual(
    [await page.getByLabel("Search").inputValue(), await page.getByLabel("Order").inputValue()],
    [command, "worst"],
  );
  assert.doesNotMatch(page.url(), /abc/);
});

test("Check it now checks anew each time", async (t) => {
  const { page, standIn } = await startDirectory(t);
  await link(page, "@invented/alpha").click();
  await shown(page);
  const checkNow = async () =>
    (await nextReport(page, () => link(page, "Check it now").click())).verdict;
  assert.equal(await checkNow(), "verified");
  standIn.publish(poisoned("alpha"));
  await page.goBack();
  await link(page, "Check it now").waitFor();
  assert.equal(await checkNow(), "not_verified");
});

test("a result that is saved from the Directory opens in the page", async (t) => {
  const { page } = await startDirectory(t);
  await link(page, "@invented/beta").click();
  const stored = await shown(page);
  const saved = await downloaded(page, "Save as JSON");
  assert.deepEqual(await nextReport(page, () => drop(page, "report.json", saved)), stored);
});
