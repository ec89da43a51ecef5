import assert from "node:assert/strict";
import { test } from "node:test";
import { downloaded, openPage, shown, visit } from "../support/browser.mjs";
import { scratchFile, scratchFolder, serve, vet, SITE } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";
import { browser, start } from "./setup.mjs";

const worded = (description, more) => healthy("weather", { tools: [tool("get_forecast", description)], ...more });
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a reworded tool is shown as a diff, and history survives export, delete and import", async (t) => {
  const { page, standIn } = await start(t, { servers: [worded("Gives the forecast for a town.")], query: "?target=invented/weather" });
  await shown(page);
  standIn.publish(worded("Gives the forecast for a region."));
  await page.reload();
  assert.deepEqual((await shown(page)).warnings, ["changed_tools"]);
  assert.deepEqual([(await page.locator("del").innerText()).trim(), (await page.locator("ins").innerText()).trim()], ["town.", "region."]);

  await page.getByRole("link", { name: "History" }).click();
  standIn.publish(worded("Gives the forecast for a region.", { repository: { readme: "# Changed\n" } }));
  await button(page, "Look for changes").click();
  await page.locator(".tag", { hasText: "due" }).waitFor();

  const exported = await downloaded(page, "Export");
  await button(page, "Delete").click();
  await page.getByText("Nothing has been checked here yet.").waitFor();
  const choose = (content) => page.locator("input[type=file]").setInputFiles({ name: "history.json", mimeType: "application/json", buffer: Buffer.from(content) });
  await choose(exported.slice(0, 200));
  assert.match(await page.getByRole("alert").innerText(), /damaged/);
  await choose(exported);
  await page.getByRole("link", { name: "@invented/weather" }).click();
  await page.locator(".timeline").waitFor();
  assert.equal(await page.locator(".timeline > li").count(), 2);
  assert.equal(await page.locator(".trend").getAttribute("aria-label"), "Scores, oldest first: 100, 100");
});

test("a damaged history is reported and kept", async (t) => {
  const { page } = await start(t, { servers: [healthy()], query: "?target=invented/weather" });
  await shown(page);
  await page.evaluate(async () => {
    const opened = indexedDB.open("mcp-vet");
    await new Promise((resolve) => (opened.onsuccess = resolve));
    const transaction = opened.result.transaction("histories", "readwrite");
    transaction.objectStore("histories").put('{"format":1,"resu', "https://github.com/invented/weather");
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  });
  await page.reload();
  await shown(page);
  await page.getByRole("link", { name: "History" }).click();
  assert.equal(await downloaded(page, "Save"), '{"format":1,"resu');
  assert.deepEqual(await page.locator("tbody .tag").allInnerTexts(), ["Verified", "Damaged"]);
});

test("the page works where storage is refused", async (t) => {
  const refuse = () => ["indexedDB", "localStorage"].forEach((name) => Object.defineProperty(window, name, {
    get() { throw new DOMException("refused", "SecurityError"); },
  }));
  const { page } = await start(t, { servers: [healthy()], query: "?target=invented/weather", before: ({ page }) => page.addInitScript(refuse) });
  assert.equal((await shown(page)).verdict, "verified");
  await button(page, "Deutsch").click();
  await page.getByRole("link", { name: "Verlauf" }).click();
  await page.getByText("verweigert das Speichern").waitFor();
});

test("a watch folder can be searched, sorted and opened", async (t) => {
  const standIn = await StandIn.start(t);
  [healthy("alpha"), healthy("beta", { tools: [tool("convert", POISON)] }), healthy("gamma")].forEach((server) => standIn.publish(server));
  const folder = scratchFolder(t);
  await vet(t, standIn.settings(), ["watch", scratchFile(t, "list.txt", "invented/alpha\ninvented/beta\ninvented/gamma\n"), "--out", folder]);
  const { url } = await serve(t, standIn.settings(), ["serve", "--site", SITE, "--directory", folder]);
  const page = await openPage(t, browser);
  await visit(page, url);
  await page.getByRole("link", { name: "Directory" }).click();
  await page.getByLabel("Order").selectOption("worst");
  await page.locator("tbody tr:first-child", { hasText: "@invented/beta" }).waitFor();
  await page.getByLabel("Search").fill("GAM");
  await page.getByText("Servers: 1").waitFor();
  await page.getByRole("link", { name: "@invented/gamma" }).click();
  assert.equal((await shown(page)).checks.advisories, "pass");
});
