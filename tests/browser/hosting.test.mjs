// What an operator needs: a Sources panel that finds faults, and deployments that break nobody.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  readFileSync,
  readdirSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, drop, listen, shown, visit } from "../support/browser.mjs";
import { startProxy } from "../support/endpoints.mjs";
import { ROOT, SITE, scratchFolder } from "../support/programs.mjs";
import { healthy } from "../support/servers.mjs";
import { failWith } from "../support/watch-folder.mjs";
import { button, check, historyRows, link, nextReport } from "./kept.mjs";
import { start } from "./setup.mjs";

const OFFLINE_READY = { serviceWorkers: "allow" };

// Asks the sources under other settings, and gives a function from a row's name to its text.
async function askSources({ page, host }, settings) {
  host.edit = (file, content) => (file === "config.json" ? JSON.stringify(settings) : content);
  await visit(page, `${host.url}?view=sources`);
  await button(page, "Ask the sources").click();
  await page.locator("table").waitFor();
  const rows = await page.locator("tbody tr").allInnerTexts();
  return (name) => rows.find((row) => row.startsWith(`${name}\t`))?.replaceAll(/\s+/g, " ");
}

// A loopback address that takes connections and hangs up.
async function deadAddress(t) {
  return (await listen(t, (request) => request.socket.destroy())).origin;
}

test("Sources tells a working proxy from one that is dead, refuses the site, or is none", async (t) => {
  const site = await start(t);
  const { standIn, host } = site;
  const proxyRow = async (proxy) => (await askSources(site, standIn.settings({ proxy })))("Proxy");
  const allowing = async (origin) =>
    (await startProxy(t, standIn.settings(), "--allow-origin", origin)).url;
  assert.match(await proxyRow(await allowing(host.origin)), /^Proxy yes yes yes .*as expected/);
  assert.match(
    await proxyRow(await allowing("https://other.example")),
    /^Proxy yes no .*--allow-origin/,
  );
  assert.match(await proxyRow(await deadAddress(t)), /^Proxy no .*does not answer/);
  assert.match(await proxyRow("."), /^Proxy yes no .*HTTP 404/);
  assert.equal(await proxyRow(""), undefined);
  await site.page.getByText("This site has no proxy, so").waitFor();
});

test("Sources sums up, puts the broken first, and asks image registries", async (t) => {
  const site = await start(t, { servers: [{ repository: { name: "ossf/scorecard" } }] });
  const { standIn, host, page } = site;
  const proxy = (await startProxy(t, standIn.settings(), "--allow-origin", host.origin)).url;
  const url = `${standIn.settings().mirrors["ghcr.io"]}/v2/github/github-mcp-server/manifests/latest`;
  standIn.reply({ url, json: { manifests: [] } });
  const row = await askSources(site, standIn.settings({ proxy }));
  assert.match(row("Images (ghcr.io)"), /as expected/);
  assert.match(await page.locator("main .notice.bad").innerText(), /^\d+ of \d+ .*: GitLab, /);
  const rows = await page.locator("tbody tr").allInnerTexts();
  const works = rows.map((text) => text.includes("as expected"));
  assert.deepEqual([works[0], works.at(-1), works], [false, true, works.toSorted()]);
});

test("a dead proxy costs an npm server nothing", async (t) => {
  const settings = { proxy: await deadAddress(t) };
  const { page } = await start(t, { servers: [healthy()], settings });
  assert.equal((await check(page, "npm:@invented/weather")).verdict, "verified");
});

test("Sources blames no proxy for a source that is down", async (t) => {
  const site = await start(t);
  site.standIn.faults.npm = failWith(503);
  const sources = { ...site.standIn.bases, osv: await deadAddress(t) };
  for (const proxy of [undefined, await deadAddress(t)]) {
    const row = await askSources(site, site.standIn.settings({ sources, proxy }));
    assert.match(row("OSV"), /^OSV no .*does not answer/);
    assert.match(row("npm"), /^npm yes no .*is failing/);
    assert.doesNotMatch(row("OSV") + row("npm"), /proxy/i);
  }
});

test("a saved report opens offline on a site without settings", async (t) => {
  const sender = await start(t, { servers: [healthy()], query: "?target=invented/weather" });
  const sent = await shown(sender.page);
  const saved = await downloaded(sender.page, "Save as JSON");
  const withoutSettings = ({ host }) =>
    (host.edit = (file, content) => (file === "config.json" ? undefined : content));
  const { page, host } = await start(t, { context: OFFLINE_READY, before: withoutSettings });
  await page.evaluate(() => navigator.serviceWorker.ready);
  host.stop();
  await visit(page, host.url);
  assert.deepEqual(await nextReport(page, () => drop(page, "report.json", saved)), sent);
});

// Stages the built site as Trunk does, with changed code, and runs the build's last step on it.
function rebuiltSite(t) {
  const site = scratchFolder(t);
  cpSync(SITE, site, { recursive: true, filter: (path) => !path.endsWith(".br") });
  const app = readdirSync(site).find((name) => name.startsWith("app-"));
  renameSync(join(site, app), join(site, "app"));
  for (const page of ["index.html", "embed.html"]) {
    writeFileSync(
      join(site, page),
      readFileSync(join(site, page), "utf8").replaceAll(`"${app}/`, '"app/'),
    );
  }
  cpSync(join(ROOT, "www/sw.js"), join(site, "sw.js"));
  appendFileSync(join(site, "app/boot.js"), 'document.documentElement.dataset.release = "next";\n');
  execFileSync(process.execPath, ["scripts/finish-site.mjs"], {
    cwd: ROOT,
    env: { ...process.env, TRUNK_STAGING_DIR: site },
  });
  assert.ok(!readdirSync(site).includes(app));
  return site;
}

test("a rebuilt site replaces the old one: an open tab goes on, and the history stays", async (t) => {
  const { page, host } = await start(t, {
    servers: [healthy("alpha"), healthy("beta")],
    context: OFFLINE_READY,
  });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const rebuilt = rebuiltSite(t);
  host.edit = (file, old) =>
    file === "config.json" ? old : readFile(join(rebuilt, file)).catch(() => undefined);

  const newTab = await page.context().newPage();
  await newTab.goto(`${host.url}?target=invented/alpha`);
  assert.equal((await shown(newTab)).verdict, "verified");
  await newTab.locator("html[data-release=next]").waitFor();
  await newTab.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    while (
      registration.installing ||
      registration.waiting ||
      registration.active.state !== "activated"
    ) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  });

  // The old tab has yet to load its engine and its parser, which the host no longer has.
  assert.equal((await check(page, "invented/beta")).verdict, "verified");
  assert.equal(await page.locator("html[data-release]").count(), 0);

  host.stop();
  await visit(page, host.url);
  await page.locator("html[data-release=next]").waitFor();
  assert.deepEqual((await historyRows(page)).sort(), ["@invented/alpha", "@invented/beta"]);
  await link(page, "Check").click();
  assert.equal(
    (await nextReport(page, () => link(page, "Healthy npm package").click())).verdict,
    "verified",
  );
});

test("settings with comments reach the page too", async (t) => {
  const { page, host, standIn } = await start(t);
  const settings = JSON.stringify(standIn.settings({ directory: "watched" }));
  host.edit = (file, content) => (file === "config.json" ? `// Ours.\n${settings}` : content);
  await visit(page, host.url);
  await link(page, "Directory").waitFor();
  assert.equal(await link(page, "Directory").count(), 1);
});
