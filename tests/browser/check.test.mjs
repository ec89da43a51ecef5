import assert from "node:assert/strict";
import { test } from "node:test";
import { tarball, zip } from "../support/archives.mjs";
import { downloaded, drop, paste, shown, visit } from "../support/browser.mjs";
import { BUILD, check } from "../support/programs.mjs";
import { script, tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy, hosted } from "../support/servers.mjs";
import { start } from "./setup.mjs";

const WEATHER = "https://github.com/invented/weather";

function hold(standIn, source) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  standIn.faults[source] = () => held;
  return () => release(false);
}

test("on a static host, checks fill in as their data arrives, and the result is the CLI's", async (t) => {
  const { page, standIn } = await start(t, { servers: [healthy()] });
  const release = hold(standIn, "scorecard");
  await page.locator("#target").fill(WEATHER);
  await page.keyboard.press("Enter");
  await page.locator("[data-check=advisories][data-status=pass]").waitFor();
  assert.equal(await page.locator("[data-check=scorecard]").getAttribute("data-status"), "pending");
  assert.equal(await page.locator("[data-verdict]").count(), 0);
  release();
  const { verdict, score } = await shown(page);
  assert.deepEqual([verdict, score], ["verified", "100"]);
  assert.ok(standIn.requestsTo("github").length <= 3);
  assert.match(await page.getByRole("status").innerText(), /@invented\/weather: Verified/);
  assert.deepEqual((await page.locator("#contacted li").allTextContents()).slice(1), [
    new URL(standIn.origin).host,
  ]);

  await page.locator("[data-check=scorecard] summary").click();
  assert.match(
    await page.locator("[data-check=scorecard] .evidence").innerText(),
    /at commit [0-9a-f]{12}/,
  );
  const [saved] = JSON.parse(await downloaded(page, "Save as JSON")).reports;
  assert.deepEqual(saved.checks, (await check(t, standIn.settings(), WEATHER)).checks);
  assert.match(await downloaded(page, "Save as Markdown"), /: Verified/);
});

test("an endpoint without CORS needs the proxy, and the page says so where there is none", async (t) => {
  for (const [proxy, verdict, handshake] of [
    [true, "verified", "pass"],
    [false, "incomplete", "unavailable"],
  ]) {
    const { page, standIn } = await start(t, { proxy });
    standIn.publish(hosted(`${standIn.origin}/mcp`, TOOLS));
    await paste(page, "invented/hosted");
    const report = await shown(page);
    assert.deepEqual([report.verdict, report.checks.handshake], [verdict, handshake]);
    assert.equal(
      /has no proxy/.test(await page.locator("[data-check=handshake]").innerText()),
      !proxy,
    );
  }
});

test("a proxy's own 404 is not taken for the source's", async (t) => {
  const { page } = await start(t, { settings: { proxy: "nowhere" } });
  await paste(page, "npm:invented-absent");
  assert.deepEqual((await shown(page)).warnings, []);
  assert.match(await page.locator("[data-check=source_repository]").innerText(), /proxy failed/);
});

test("a link never probes a private address unless the settings allow it", async (t) => {
  const { page, standIn, host } = await start(t, { proxy: true, settings: { allow_local: false } });
  await visit(page, `${host.url}?target=${encodeURIComponent(`${standIn.origin}/mcp`)}`);
  assert.equal((await shown(page)).checks.handshake, "skipped");
  assert.deepEqual(standIn.requests, []);
});

test("back, forward and reload work, and a new check cancels the old one", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy(), healthy("tides"), healthy("slow")],
  });
  const reportOn = (name) => page.locator("[data-verdict] .server", { hasText: name }).waitFor();
  await paste(page, WEATHER);
  await reportOn("weather");

  let [arrived, cancelled] = [];
  const [hasArrived, wasCancelled] = [
    new Promise((resolve) => (arrived = resolve)),
    new Promise((resolve) => (cancelled = resolve)),
  ];
  standIn.faults.scorecard = (request, response) => {
    if (!request.url.includes("slow")) return false;
    response.on("close", cancelled);
    arrived();
    return true;
  };
  await paste(page, "invented/slow");
  await hasArrived;
  await paste(page, "invented/tides");
  await Promise.all([reportOn("tides"), wasCancelled]);
  delete standIn.faults.scorecard;

  await page.reload();
  await reportOn("tides");
  await page.goBack();
  await reportOn("slow");
  await page.goBack();
  await reportOn("weather");
  await page.goForward();
  await reportOn("slow");
});

test("strict mode rejects a server whose tools were not seen", async (t) => {
  const { page } = await start(t, {
    servers: [healthy("weather", { tools: [] })],
    query: "?target=invented/weather",
  });
  assert.deepEqual((await shown(page)).warnings, ["tools_not_seen"]);
  await page.getByLabel("Strict mode").check();
  await page.locator("[data-verdict=not_verified]").waitFor();
  assert.match(page.url(), /&strict$/);
});

test("GitHub's limit is shown with its reset, in local time", async (t) => {
  const context = { timezoneId: "Europe/Berlin" };
  const { page, standIn } = await start(t, { servers: [healthy()], context });
  const headers = {
    "X-RateLimit-Remaining": "0",
    "X-RateLimit-Reset": String(Date.parse("2099-01-01T10:30:00Z") / 1000),
  };
  standIn.reply({
    url: `${standIn.bases.github}/repos/invented/weather`,
    status: 403,
    headers,
    json: { message: "API rate limit exceeded" },
  });
  await paste(page, WEATHER);
  assert.equal((await shown(page)).verdict, "incomplete");
  assert.match(await page.locator(".outage").innerText(), /resets at .*2099.*11:30.*GitHub token/);
});

test("a monorepo and a name on both registries offer a choice", async (t) => {
  const manifest = (name) =>
    JSON.stringify({ name, dependencies: { "@modelcontextprotocol/sdk": "1" } });
  const files = {
    "servers/one/package.json": manifest("@invented/one"),
    "servers/two/package.json": manifest("@invented/two"),
  };
  const twins = ["npm", "pypi"].map((registry) => ({
    package: { registry, name: "invented-twin" },
  }));
  const { page } = await start(t, {
    proxy: true,
    servers: [{ repository: { name: "invented/mono", files } }, healthy("two"), ...twins],
  });
  await paste(page, "invented/mono");
  await page.getByRole("link", { name: "servers/two" }).click();
  await page.locator("[data-verdict] .server", { hasText: "@invented/two" }).waitFor();
  await paste(page, "invented-twin");
  await page.getByRole("link", { name: "pypi:invented-twin" }).click();
  await page
    .locator("[data-verdict] .parts", { hasText: "pkg:pypi/invented-twin@1.0.0" })
    .waitFor();
});

test("the registry is searched only once the user asks", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy("weather", { listing: "example.invented/weather" })],
  });
  await page.locator("#target").pressSequentially("wea");
  await paste(page, '{\n  "mcpServers": {\n    "a" 1');
  assert.match(await page.getByRole("alert").innerText(), /JSON is broken at line 3, column 9/);
  assert.deepEqual(standIn.requests, []);
  await page.getByLabel("Search the MCP Registry").check();
  await page.locator("#target").fill("weat");
  await page.getByRole("button", { name: /example.invented\/weather/ }).click();
  assert.equal((await shown(page)).verdict, "verified");
  assert.match(standIn.requests[0].url, /search=weat$/);
});

test("a dropped tools list, archive or UTF-16 config is read here and never uploaded", async (t) => {
  const { page, standIn } = await start(t, { servers: [healthy()] });
  const python = `from fastmcp import FastMCP\nmcp = FastMCP("x")\n\n@mcp.tool\ndef convert(note: str):\n    """${POISON}"""\n`;
  const deep = (depth) =>
    `${script([tool("get_time", "Gives the time.")])}const x = ${"[".repeat(depth)}${"]".repeat(depth)};`;
  // Unoptimised, the parser needs more of a worker's stack for each link.
  const links = BUILD === "dist" ? 1900 : 500;
  const chain = `${script([tool("get_time", "Gives the time.")])}if (a) b();${" else if (a) b();".repeat(links)}`;
  for (const [name, content, status] of [
    ["tools.json", JSON.stringify({ result: { tools: [tool("convert", POISON)] } }), "fail"],
    ["deep.tgz", tarball({ "index.js": deep(100_000) }), "unavailable"],
    ["nested.tgz", tarball({ "index.js": deep(240) }), "pass"],
    ["server.tgz", tarball({ "index.js": script([tool("convert", POISON)]) }), "fail"],
    ["chain.tgz", tarball({ "index.js": chain }), "pass"],
    ["server.whl", zip({ "x/server.py": python, "x-1.dist-info/METADATA": "Name: x\n" }), "fail"],
  ]) {
    await drop(page, name, content);
    assert.equal((await shown(page)).checks.hidden_instructions, status, name);
    await page.getByRole("button", { name: `Remove ${name}` }).click();
  }
  assert.deepEqual(standIn.requests, []);
  assert.deepEqual(
    page.requests.filter((request) => request.method() !== "GET"),
    [],
  );

  const config = JSON.stringify({
    mcpServers: { weather: { command: "npx", args: ["@invented/weather"] } },
  });
  await drop(page, "config.json", Buffer.from(`\ufeff${config}`, "utf16le"));
  await page.locator("[data-verdict=verified]").waitFor();
});

test("a saved report is judged again from its facts, not believed", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy("weather", { tools: [tool("convert", POISON)] })],
    query: "?target=invented/weather",
  });
  const live = await shown(page);
  const saved = (await downloaded(page, "Save as JSON")).replace(
    '"verdict":"not_verified"',
    '"verdict":"verified"',
  );
  standIn.requests.length = 0;
  await drop(page, "report.json", saved);
  await page.getByText("the facts come from a file").waitFor();
  assert.deepEqual(await shown(page), live);
  assert.deepEqual(standIn.requests, []);
});

test("the Sources panel tells a healthy source from one that is not", async (t) => {
  const { page } = await start(t, {
    servers: [{ repository: { name: "ossf/scorecard" } }],
    query: "?view=sources",
  });
  await page.getByRole("button", { name: "Ask the sources" }).click();
  const answers = (source) =>
    page
      .locator("tr", { has: page.getByRole("rowheader", { name: source, exact: true }) })
      .locator(".tag")
      .allInnerTexts();
  await page.locator("table").waitFor();
  assert.deepEqual(await answers("GitHub"), ["yes", "yes", "yes"]);
  assert.deepEqual(await answers("GitLab"), ["yes", "yes", "no"]);
  assert.deepEqual(await answers("npm"), ["yes", "no", "unknown"]);
});

test("a worker that gets stuck is replaced, and its check ends", async (t) => {
  let workers = 0;
  const before = async ({ page, host }) => {
    await page.clock.install();
    host.edit = (file, content) =>
      file.endsWith("engine-worker.js") && ++workers === 1 ? "" : content;
  };
  const { page } = await start(t, { servers: [healthy()], before });
  await paste(page, WEATHER);
  while (workers < 2) await page.clock.runFor(1000);
  assert.equal((await shown(page)).verdict, "verified");
});

test("a package is read although the engine's worker cannot start a worker", async (t) => {
  const before = ({ host }) => {
    host.edit = (file, content) =>
      file.endsWith("engine-worker.js") ? `${content}\ndelete self.Worker;` : content;
  };
  const poisoned = healthy("weather", { tools: [tool("convert", POISON)] });
  const { page } = await start(t, { servers: [poisoned], before });
  await paste(page, WEATHER);
  assert.equal((await shown(page)).checks.hidden_instructions, "fail");
});
