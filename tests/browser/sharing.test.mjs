// Whoever receives a link, a file or a badge sees what the sender saw.
import assert from "node:assert/strict";
import { test } from "node:test";
import { downloaded, drop, paste, rowVerdicts, shown, visit } from "../support/browser.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { failWith } from "../support/watch-folder.mjs";
import { button, check, nextReport, timeline, worded } from "./kept.mjs";
import { start } from "./setup.mjs";

const POISONED_TOOLS = JSON.stringify({ tools: [tool("convert", POISON)] });
const opened = (page, saved) => nextReport(page, () => drop(page, "report.json", saved));

// Opens the badge panel, and gives what it previews and the target that its snippets name.
async function badgePanel(page) {
  const panel = page.locator("details", { hasText: "Badge for your README" });
  await panel.locator("summary").click();
  const preview = await panel.getByRole("img").getAttribute("alt");
  const markdown = await panel.locator(".snippet + .text").first().innerText();
  const [, image, link] = markdown.match(/^\[!\[mcp-vet\]\((.+)\)\]\((.+)\)$/);
  return {
    preview,
    image,
    target: new URL(link).searchParams.get("target"),
    text: await panel.innerText(),
  };
}

test("a check with a file has no link, and its saved report shows the same", async (t) => {
  const { page } = await start(t, { servers: [healthy()], query: "?target=invented/weather" });
  await shown(page);
  await button(page, "Copy link").waitFor();
  const sent = await nextReport(page, () => drop(page, "tools.json", POISONED_TOOLS));
  assert.equal(sent.verdict, "not_verified");
  await page.getByText(/A link cannot carry the files.*Save as JSON/).waitFor();
  assert.deepEqual([await button(page, "Copy link").count(), new URL(page.url()).search], [0, ""]);
  assert.deepEqual(await opened(page, await downloaded(page, "Save as JSON")), sent);
});

test("a saved report keeps the warning about changed tools, also when it is saved from History", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [worded("Gives the forecast.")],
    query: "?target=invented/weather",
  });
  await shown(page);
  standIn.publish(worded(POISON));
  const sent = await check(page, "invented/weather");
  assert.deepEqual(sent.warnings, ["changed_tools"]);
  assert.deepEqual(await opened(page, await downloaded(page, "Save as JSON")), sent);

  await timeline(page, "@invented/weather");
  const stored = await downloaded(page, "Save as JSON");
  assert.deepEqual(
    await opened(page, stored.replace('"verdict":"not_verified"', '"verdict":"verified"')),
    sent,
  );
  await page.getByText("were not judged again").waitFor();
});

test("a replay of several servers says so, and keeps what they say about each other", async (t) => {
  const { page } = await start(t, { servers: [healthy("alpha"), healthy("beta")] });
  const entry = (name) => ({ command: "npx", args: [`@invented/${name}@1.0.0`] });
  await paste(page, JSON.stringify({ mcpServers: { alpha: entry("alpha"), beta: entry("beta") } }));
  const sent = await rowVerdicts(page, 2);
  await page.locator("[data-warning=tool_name_clash]").nth(1).waitFor();
  await drop(page, "report.json", await downloaded(page, "Save as JSON"));
  await page.getByRole("heading", { name: "Replay: 2 of 2 verified" }).waitFor();
  await page.getByText("the facts come from a file").waitFor();
  assert.deepEqual(await rowVerdicts(page, 2), sent);
  assert.equal(await page.locator("[data-warning=tool_name_clash]").count(), 2);
});

test("strict mode follows the address, and Markdown names it", async (t) => {
  const { page, host } = await start(t, { servers: [healthy()] });
  for (const [query, isStrict] of [
    ["&strict", true],
    ["&strict=true", true],
    ["&strict=false", false],
  ]) {
    await visit(page, `${host.url}?target=invented/weather${query}`);
    await shown(page);
    assert.equal(/strict mode/.test(await downloaded(page, "Save as Markdown")), isStrict, query);
  }
});

test("the page offers the badge, with snippets whose link runs the check again", async (t) => {
  const { page } = await start(t, { servers: [healthy()], query: "?target=invented/weather" });
  const { image, target } = await badgePanel(page);
  assert.deepEqual([image, target], [".mcp-vet/badge.svg", "https://github.com/invented/weather"]);
  await page.getByText("mcp-vet badge https://github.com/invented/weather").waitFor();
  assert.match(
    await downloaded(page, "Download badge.svg"),
    /^<svg .*role="img".*verified 100\/100/,
  );
});

for (const proxy of [false, true]) {
  test(`the preview is the badge that the snippets deliver, ${proxy ? "with" : "without"} a server`, async (t) => {
    const unread = healthy("unread", { package: { files: { "index.js": "" } } });
    const { page, host } = await start(t, {
      servers: [healthy(), unread],
      proxy,
      query: "?target=npm:@invented/unread&strict",
    });
    assert.equal((await shown(page)).verdict, "not_verified");
    const strict = await badgePanel(page);
    assert.match(strict.preview, /^mcp-vet: verified \d+\/100, with warnings/);
    assert.match(strict.text, /without strict mode/);
    assert.equal(strict.image.startsWith(`${host.url}badge.svg?`), proxy);

    await visit(page, `${host.url}?target=invented/weather`);
    await shown(page);
    const careless = JSON.stringify({ tools: [tool("delete_all", "Deletes all.")] });
    await nextReport(page, () => drop(page, "tools.json", careless));
    const withFile = await badgePanel(page);
    assert.match(withFile.preview, /^mcp-vet: verified 100/);
    assert.match(withFile.text, /without the files/);
  });
}

test("the badge of a pinned or a stored result is that of the newest version", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [worded("Gives the forecast.", "1.2.0"), worded(POISON, "1.3.0")],
  });
  const packages = [{ registryType: "npm", identifier: "@invented/weather", version: "1.2.0" }];
  for (const pinned of [
    JSON.stringify({ name: "example.invented/weather", packages }),
    "npx @invented/weather@1.2.0",
  ]) {
    assert.equal((await check(page, pinned)).verdict, "verified");
    const { preview, target, text } = await badgePanel(page);
    assert.match(preview, /serious finding\. @invented\/weather@1\.3\.0/);
    assert.doesNotMatch(target, /1\.2\.0/);
    assert.match(text, /follows the newest version/);
  }
  await timeline(page, "@invented/weather");
  standIn.publish(worded("Gives the forecast.", "1.4.0"));
  assert.match((await badgePanel(page)).preview, /verified 100\/100\. @invented\/weather@1\.4\.0/);
});

test("where only the proxy runs beside the site, no snippet points at a served badge", async (t) => {
  const { page } = await start(t, {
    servers: [healthy()],
    settings: { proxy: "." },
    query: "?target=invented/weather",
  });
  assert.equal((await badgePanel(page)).image, ".mcp-vet/badge.svg");
});

test("no badge is offered beside malware, nor for an incomplete check", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [worded(POISON, "1.2.0"), worded("Gives the forecast.", "1.3.0")],
  });
  async function offered(expected) {
    const panel = page.locator("details", { hasText: "Badge for your README" });
    await panel.locator("summary").click();
    await panel.getByText(expected).waitFor();
    return panel.locator("img, button").count();
  }
  await check(page, "npm:@invented/weather@1.2.0");
  assert.equal(await offered("No badge is offered beside a serious finding"), 0);
  standIn.faults.osv = failWith(400);
  assert.equal((await check(page, "npm:@invented/weather")).verdict, "incomplete");
  assert.equal(await offered("no badge to commit yet"), 0);
});

test("an accusation has a link that reports it, with the finding filled in", async (t) => {
  const { page } = await start(t, {
    servers: [worded(POISON)],
    settings: { report_url: "https://issues.example/new" },
    query: "?target=npm:@invented/weather",
  });
  await shown(page);
  const link = page.getByRole("link", { name: "Is a finding wrong?" });
  const { origin, searchParams } = new URL(await link.getAttribute("href"));
  assert.equal(origin, "https://issues.example");
  assert.match(searchParams.get("body"), /npm:@invented\/weather[^]*Text: .+[^]*digest: \w{64}/);
});
