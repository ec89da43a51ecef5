// Nothing that the browser keeps is lost, or lost in silence.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, drop, paste, shown, visit } from "../support/browser.mjs";
import { ROOT } from "../support/programs.mjs";
import { healthy } from "../support/servers.mjs";
import { hold } from "../support/watch-folder.mjs";
import { button, check, historyRows, importFile, link, putRows, timeline } from "./kept.mjs";
import { start } from "./setup.mjs";

// What the page of release 0.1 exported. Two results of the second server share a second.
const RELEASED = readFileSync(
  join(ROOT, "crates/engine/tests/fixtures/page-export-1.json"),
  "utf8",
);
const { histories } = JSON.parse(RELEASED);
const BOTH = ["@acme/stale-mcp", "@acme/flawed-mcp"];

// History, with the rows that release 0.1 stored.
async function startWithReleased(t, more = {}) {
  const started = await start(t, { servers: [healthy()] });
  const rows = histories.map((history) => [history.results[0].target, JSON.stringify(history)]);
  await putRows(started.page, { ...Object.fromEntries(rows), ...more });
  await historyRows(started.page);
  return started;
}

// A later release may add keys anywhere.
function keysOf(stored, present) {
  if (Array.isArray(present)) return present.map((item, index) => keysOf(stored[index], item));
  if (typeof stored !== "object" || !stored || !present) return present;
  return Object.fromEntries(
    Object.keys(stored).map((key) => [key, keysOf(stored[key], present[key])]),
  );
}

async function assertWhole(page) {
  const exported = JSON.parse(await downloaded(page, "Export")).histories;
  for (const { results } of histories) {
    const kept = exported.find((own) => own.results[0].target === results[0].target);
    assert.deepEqual(keysOf(results, kept.results), results);
  }
}

test("what release 0.1 stored opens whole, before and after the next check, and by its old link", async (t) => {
  const { page, host } = await startWithReleased(t);
  await assertWhole(page);
  await link(page, "Check").click();
  await check(page, "invented/weather");
  assert.equal((await historyRows(page)).length, 3);
  await assertWhole(page);
  await visit(
    page,
    `${host.url}?view=history&server=${encodeURIComponent("https://github.com/acme/flawed")}`,
  );
  await shown(page);
  assert.equal(await page.locator(".timeline > li").count(), 3);
});

test("a double click deletes one server, and every deletion can be undone", async (t) => {
  const { page } = await startWithReleased(t);
  const place = await button(page, "Delete").first().boundingBox();
  const click = (clickCount) =>
    page.mouse.down({ clickCount }).then(() => page.mouse.up({ clickCount }));
  await page.mouse.move(place.x + place.width / 2, place.y + place.height / 2);
  await click(1);
  await link(page, BOTH[0]).waitFor({ state: "detached" });
  await button(page, "Delete").hover();
  await click(2);
  await link(page, "Method").click();
  assert.deepEqual(await historyRows(page), [BOTH[1]]);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete all").click();
  await page.getByText("Nothing has been checked here yet.").waitFor();
  for (const name of BOTH.toReversed()) {
    await button(page, "Undo").click();
    await link(page, name).waitFor();
  }
  await assertWhole(page);
});

test("importing an export at once changes nothing", async (t) => {
  const { page } = await startWithReleased(t);
  await importFile(page, await downloaded(page, "Export"));
  await page.getByText("Servers imported: 2").waitFor();
  await page.reload();
  await assertWhole(page);
});

test("an export that is dropped on any view is imported, in any encoding", async (t) => {
  const indented = JSON.stringify(JSON.parse(RELEASED), null, 2);
  for (const [query, content] of [
    ["", RELEASED],
    ["?view=method", Buffer.from(`\ufeff${indented}`, "utf16le")],
  ]) {
    const { page } = await start(t, { query });
    await drop(page, "anything.json", content);
    await link(page, BOTH[1]).waitFor();
    await assertWhole(page);
  }
});

test("a wrong character costs one server, which is named", async (t) => {
  for (const damaged of [
    RELEASED.replace('"verdict"', '"verdikt"'),
    RELEASED.replace('"verdict"', '"verdict'),
  ]) {
    const { page } = await start(t, { query: "?view=history" });
    await importFile(page, damaged);
    await page.getByText("Servers imported: 1").waitFor();
    assert.match(
      await page.getByRole("alert").innerText(),
      /The history of @acme\/stale-mcp is damaged/,
    );
    assert.equal((await timeline(page, BOTH[1])).length, 3);
  }
});

test("an import that is cut short says so, and zero bytes cost one server", async (t) => {
  const { page } = await start(t, { query: "?view=history" });
  await importFile(page, RELEASED.slice(0, RELEASED.lastIndexOf('{"format"')));
  await page.getByText("Servers imported: 1").waitFor();
  assert.match(await page.getByRole("alert").innerText(), /cut short/);

  await importFile(page, Buffer.from(RELEASED).fill(0, 600, 1100));
  await link(page, BOTH[1]).waitFor();
  assert.match(await page.getByRole("alert").innerText(), /@acme\/stale-mcp is damaged/);
});

test("results that arrive while History is open are listed and exported", async (t) => {
  const names = ["weather", "tides", "winds"];
  const { page, standIn } = await start(t, { servers: names.map((name) => healthy(name)) });
  await check(page, "npm:@invented/weather");
  const held = hold(standIn, "osv");
  await paste(page, "npm:@invented/tides\nnpm:@invented/winds");
  await held.arrived;
  assert.deepEqual(await historyRows(page), ["@invented/weather"]);
  held.release();
  for (const name of names) await link(page, `@invented/${name}`).waitFor();
  await putRows(page, { elsewhere: JSON.stringify(histories[0]) });
  assert.equal(JSON.parse(await downloaded(page, "Export")).histories.length, 4);
});

test("a damaged row is shown, kept through a check, and exported", async (t) => {
  const [key, text] = ["https://github.com/invented/weather", '{"format":1,"resu'];
  const { page } = await startWithReleased(t, { [key]: text });
  await link(page, "Check").click();
  await check(page, "invented/weather");
  assert.deepEqual(await historyRows(page), ["@invented/weather", ...BOTH, key]);
  assert.equal(await downloaded(page, "Save"), text);
  assert.deepEqual(JSON.parse(await downloaded(page, "Export")).unreadable, [{ key, text }]);
  assert.match(await page.getByRole("alert").innerText(), /damaged.*invented\/weather/);
});

test("with the storage full, a check and an import say that nothing was stored", async (t) => {
  const { page } = await start(t, {
    servers: [healthy()],
    async before({ page, host }) {
      const session = await page.context().newCDPSession(page);
      await session.send("Storage.overrideQuotaForOrigin", { origin: host.origin, quotaSize: 100 });
    },
  });
  assert.equal((await check(page, "invented/weather")).verdict, "verified");
  assert.match(await page.getByRole("alert").innerText(), /not stored.*storage is full/);
  await link(page, "History").click();
  await importFile(page, RELEASED.replace("get_item", randomBytes(100_000).toString("hex")));
  assert.match(await page.getByRole("alert").innerText(), /Nothing was imported.*storage is full/);
  assert.equal(await page.locator(".notice.good").count(), 0);
});

test("the page works where storage is refused", async (t) => {
  const refuse = () =>
    ["indexedDB", "localStorage"].forEach((name) =>
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      }),
    );
  const { page } = await start(t, {
    servers: [healthy()],
    query: "?target=invented/weather",
    before: ({ page }) => page.addInitScript(refuse),
  });
  assert.equal((await shown(page)).verdict, "verified");
  await button(page, "Deutsch").click();
  await link(page, "Verlauf").click();
  await page.getByRole("heading", { name: "Verlauf" }).waitFor();
  await page.getByText("verweigert das Speichern").waitFor();
});
