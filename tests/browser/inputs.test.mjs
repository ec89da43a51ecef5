// Options and files belong to the server that they were given for.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { tarball, zip } from "../support/archives.mjs";
import { drop, dropAll, paste, rowVerdicts, shown } from "../support/browser.mjs";
import { scratchFolder, vet } from "../support/programs.mjs";
import { script, tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy } from "../support/servers.mjs";
import { start } from "./setup.mjs";

const POISONED = [tool("add", POISON)];
const packed = (name, tools) =>
  tarball({
    "package.json": JSON.stringify({ name, version: "1.0.0" }),
    "index.js": script(tools),
  });
const npx = (name) => ({ command: "npx", args: ["-y", `@invented/${name}`] });

test("an added repository shows, and does not outlive its target", async (t) => {
  const { page } = await start(t, {
    servers: [healthy(), healthy("poisoned", { tools: POISONED })],
  });
  await page.getByText("More options").click();
  await page.getByLabel("Add its repository").fill("invented/weather");
  await page.locator("#check").click();
  assert.equal((await shown(page)).verdict, "verified");
  assert.ok(await page.getByText("More options (1 set)").isVisible());
  await paste(page, "https://github.com/invented/poisoned");
  await page.locator("[data-verdict=not_verified]").waitFor();
  assert.equal(await page.getByLabel("Add its repository").inputValue(), "");
});

test("an unrelated archive is judged alone, by its text and by its own name's advisories", async (t) => {
  const malware = { id: "MAL-2099-1", package: "@invented/stealer", title: "Steals keys" };
  const { page } = await start(t, {
    servers: [healthy(), healthy("stealer", { package: { advisories: [malware] } })],
  });
  await paste(page, "npm:@invented/weather");
  await shown(page);
  await drop(page, "other.tgz", packed("@invented/stealer", TOOLS));
  assert.deepEqual(await rowVerdicts(page, 2), ["not_verified", "verified"]);
  assert.match(
    await page.locator("tbody[data-verdict=not_verified]").innerText(),
    /other\.tgz[^]*is known malware/,
  );

  await page.getByRole("button", { name: "Remove other.tgz" }).click();
  await page.locator("article[data-verdict=verified]").waitFor();
  await drop(page, "own.tgz", packed("@invented/weather", POISONED));
  await page.locator("article[data-verdict=not_verified] [data-outcome=serious]").waitFor();
});

test("each of several files is judged, a plain tar and a bundle among them", async (t) => {
  const { page } = await start(t);
  const manifest = {
    manifest_version: "0.3",
    name: "b",
    version: "1.0.0",
    server: { type: "node", entry_point: "index.js" },
  };
  await dropAll(page, {
    "clean.json": JSON.stringify({ tools: TOOLS }),
    "plain.tar": gunzipSync(packed("plain", POISONED)),
    "bundle.mcpb": zip({ "manifest.json": JSON.stringify(manifest), "index.js": script(POISONED) }),
  });
  await rowVerdicts(page, 3);
  assert.equal(await page.locator("tbody .tag", { hasText: "Serious finding" }).count(), 2);
});

test("an empty file, a folder and a broken file are each named for what they are", async (t) => {
  const { page } = await start(t);
  await drop(page, "empty.json", "");
  await page.getByRole("alert").getByText("empty.json is empty.").waitFor();
  await dropAll(page, { "good.txt": "npm:a", "cut.json": '{"mcpServers": {"a": {"command": "np' });
  await page.getByRole("alert").getByText("cut.json: The JSON is broken").waitFor();

  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [scratchFolder(t)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await page.getByRole("alert").getByText("is a folder").waitFor();
});

test("a key in a config reaches no request, no address, no text and no storage", async (t) => {
  const key = "Qm7vX2pL-9aRt4NwB_3cYhTz8HsDe1Uf";
  const { page, standIn } = await start(t, { servers: [healthy()], proxy: true });
  const servers = {
    [key]: { ...npx("weather"), env: { SEA: key } },
    hosted: { url: `${standIn.origin}/s/${key}/mcp` },
  };
  await paste(page, JSON.stringify({ mcpServers: servers }));
  await rowVerdicts(page, 2);
  const stored = JSON.stringify(await page.context().storageState({ indexedDB: true }));
  assert.match(stored, /invented/);
  const sent = [
    ...page.requests.map((request) => request.url() + request.postData()),
    JSON.stringify(standIn.requests),
  ];
  for (const text of [stored, page.url(), await page.locator("#results").innerHTML(), ...sent])
    assert.ok(!text.includes(key));
});

test("the page reads its settings as the engine does, and reports a misspelt key", async (t) => {
  const before = ({ host }) =>
    (host.edit = (file, content) => (file === "config.json" ? `// Ours.\n${content}` : content));
  const { page } = await start(t, { settings: { directory: "watched", proxi: "." }, before });
  await page.getByRole("link", { name: "Directory" }).waitFor();
  await paste(page, "invented/absent");
  await page.getByText("unknown key, proxi").waitFor();
});

test("a config's rows are marked against a dropped lock file", async (t) => {
  const { page, standIn } = await start(t, { servers: [healthy(), healthy("tides")] });
  const [config, cwd] = [
    JSON.stringify({ mcpServers: { weather: npx("weather"), tides: npx("tides") } }),
    scratchFolder(t),
  ];
  await vet(t, standIn.settings({ cache_dir: cwd }), ["approve", "-"], { input: config, cwd });
  standIn.publish(
    healthy("tides", { tools: [tool("get_forecast", "Gives the forecast for a harbour.")] }),
  );
  await page.locator("#target").fill(config);
  await drop(page, "mcp-vet.lock", readFileSync(join(cwd, "mcp-vet.lock")));
  await rowVerdicts(page, 2);
  assert.equal(await page.locator("[data-ruling=approved]").count(), 1);
  assert.match(await page.locator("[data-ruling=not_approved] ins").first().innerText(), /harbour/);
});
