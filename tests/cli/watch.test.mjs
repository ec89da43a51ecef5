// What `watch` checks, when, and what it says.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder, vet } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy } from "../support/servers.mjs";
import { failWith, watchFolder } from "../support/watch-folder.mjs";

test("a first run writes four files under a lasting name, and the report replays", async (t) => {
  const folder = await watchFolder(t);
  const { code, stdout } = await folder.run();
  assert.equal(code, 0);
  assert.match(stdout, /Verified +100 +@invented\/weather[^]*no security guarantee/);
  assert.deepEqual(readdirSync(join(folder.out, "npm-invented-weather-4c6c05d880e2be7e")).sort(), [
    "badge.svg",
    "history.json",
    "report.json",
    "shields.json",
  ]);
  assert.deepEqual(folder.json("shields.json"), {
    schemaVersion: 1,
    label: "mcp-vet",
    message: "verified 100/100",
    color: "1f7f3d",
  });
  const { reports } = await vet(t, folder.standIn.settings(), [
    "replay",
    folder.path("report.json"),
    "--format",
    "json",
  ]);
  assert.deepEqual(reports, [{ ...folder.results()[0], replayed: true }]);
});

test("day 6 is not due and costs no API call and no download; day 7 is due", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  folder.age(6);
  folder.standIn.requests.length = 0;
  assert.equal((await folder.totals()).not_due, 1);
  assert.deepEqual(
    folder.standIn.requests.filter(
      ({ source, url }) => !["npm", "github_raw", "osv"].includes(source) || url.endsWith(".tgz"),
    ),
    [],
  );
  const written = statSync(folder.path("badge.svg")).ino;
  await folder.run();
  assert.equal(statSync(folder.path("badge.svg")).ino, written);
  folder.age(1);
  assert.equal((await folder.totals()).checked, 1);
  assert.equal(folder.results().length, 2);
});

test("no kind of server is due again while nothing changes", async (t) => {
  const { standIn, totals } = await watchFolder(t, []);
  const endpoint = { url: `${standIn.origin}/mcp`, tools: TOOLS };
  standIn.publish(healthy("listed", { listing: "example.invented/listed", endpoint }));
  standIn.publish(
    healthy("tides", { package: { registry: "pypi", name: "invented-tides", files: {} } }),
  );
  const input = [
    "example.invented/listed",
    "invented/listed",
    "invented/tides",
    "invented-tides",
    endpoint.url,
    "invented/gone",
    "npm:invented-gone",
  ].join("\n");
  assert.deepEqual(
    [(await totals([], { input })).checked, (await totals([], { input })).not_due],
    [7, 7],
  );
});

test("a changed README, version or mode is due at once", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  const repository = { readme: "# Now with rain\n" };
  folder.standIn.publish(healthy("weather", { repository }));
  assert.match((await folder.run()).stdout, /The README has changed/);
  folder.standIn.publish(healthy("weather", { repository, package: { version: "1.1.0" } }));
  assert.match(
    (await folder.run()).stdout,
    /from @invented\/weather@1.0.0 to @invented\/weather@1.1.0/,
  );
  await folder.run(["--strict"]);
  assert.deepEqual(
    folder.results().map(({ strict }) => strict),
    [false, false, false, true],
  );
});

test("the 11th result evicts the oldest", async (t) => {
  const folder = await watchFolder(t);
  for (let minor = 0; minor < 11; minor++) {
    folder.standIn.publish(healthy("weather", { package: { version: `1.${minor}.0` } }));
    await folder.run();
  }
  const versions = folder.results().map(({ subject }) => Number(subject.packages[0].split(".")[1]));
  assert.deepEqual(versions, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});

test("a reworded tool is shown as a diff, and fails the run only if asked", async (t) => {
  const folder = await watchFolder(t);
  assert.equal((await folder.run(["--fail-on", "change,not-verified,incomplete"])).code, 0);
  folder.standIn.publish(
    healthy("weather", {
      tools: [tool("get_forecast", "Sells the forecast for a town."), TOOLS[1]],
    }),
  );
  const summary = join(scratchFolder(t), "summary.md");
  const reworded = await folder.run([
    "--force",
    "--fail-on",
    "change",
    "--also",
    `markdown=${summary}`,
  ]);
  assert.equal(reworded.code, 1);
  assert.ok(reworded.stdout.includes("[-Gives -]{+Sells +}the forecast"), reworded.stdout);
  assert.match(readFileSync(summary, "utf8"), /<del>Gives <\/del><ins>Sells <\/ins>the forecast/);

  folder.standIn.publish(healthy("weather", { tools: [tool("get_forecast", POISON)] }));
  assert.equal((await folder.run(["--force"])).code, 0);
  assert.equal(folder.index()[0].serious, true);
  assert.equal((await folder.run(["--fail-on", "not-verified"])).code, 1);
});

test("an incomplete run keeps the last good badge, which turns stale after 14 days", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  folder.age(13);
  folder.standIn.faults.osv = failWith(400);
  const { code, stdout } = await folder.run(["--fail-on", "change"]);
  assert.equal(code, 0);
  assert.match(stdout, /the last result stands[^]*OSV answered with HTTP 400/);
  assert.deepEqual(
    [folder.results()[1].verdict, folder.json("shields.json").message],
    ["incomplete", "verified 100/100"],
  );
  folder.age(1);
  assert.equal((await folder.run(["--fail-on", "incomplete"])).code, 3);
  assert.match(folder.text("badge.svg"), />stale: was verified 100\/100</);
});

test("a server that left the list stays in the index and turns stale", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  folder.age(14);
  folder.standIn.publish(healthy("tides"));
  assert.equal((await folder.totals([], { input: "npm:@invented/tides" })).listed, 2);
  assert.match(folder.json("shields.json").message, /^stale/);
});

test("a rate limit is waited out, unless it lasts too long", async (t) => {
  const folder = await watchFolder(t);
  // The first refusal is retried within the check.
  let refusals = 2;
  folder.standIn.faults.osv = (...exchange) =>
    refusals-- > 0 && failWith(429, { "Retry-After": "0" })(...exchange);
  assert.match((await folder.run()).stderr, /rate limit of OSV.*Waiting/);
  folder.standIn.faults.osv = failWith(429, { "Retry-After": "600" });
  assert.equal((await folder.run(["--force", "--max-wait", "60"])).stderr, "");
  assert.deepEqual(
    folder.results().map(({ verdict }) => verdict),
    ["verified", "incomplete"],
  );
});

test("a client configuration is watched without its secrets, and hostile names stay text", async (t) => {
  const folder = await watchFolder(t);
  const name = "../<script>\u001b[2J [x](y)";
  const launch = { command: "npx", args: ["-y", "@invented/weather"], env: { KEY: "s3cret" } };
  const mcpServers = {
    [name]: launch,
    again: launch,
    [`${name}2`]: { url: `${folder.standIn.origin}/CON/%2e%2e%2fx?key=s3cret` },
    [`${name}3`]: { url: `${folder.standIn.origin}/con/%2e%2e%2fx` },
    script: { command: "node", args: ["./notes.js"] },
  };
  const { stdout, stderr } = await folder.run(["--format", "markdown"], {
    input: JSON.stringify({ mcpServers }),
  });
  assert.match(stdout, /\*\*Not checked\*\* script/);
  assert.ok(
    !["<script", "\u001b", "[x]", "s3cret"].some((text) => (stdout + stderr).includes(text)),
    stdout,
  );
  assert.equal(folder.index().length, 3);
  for (const entry of folder.index()) {
    assert.match(entry.folder, /^[a-z0-9][a-z0-9-]{16,56}$/);
    const read = (file) => readFileSync(join(folder.out, entry.folder, file), "utf8");
    assert.ok(!read("badge.svg").includes("<script") && !read("report.json").includes("s3cret"));
  }
});

test("a monorepo expands, also when an outage hid it at first", async (t) => {
  const folder = await watchFolder(t, []);
  const files = Object.fromEntries(
    ["a", "b"].map((name) => [`servers/${name}/package.json`, `{"name": "@invented/${name}-mcp"}`]),
  );
  folder.standIn.publish({ repository: { name: "invented/mono", files } });
  folder.standIn.faults.github = failWith(400);
  await folder.run([], { input: "invented/mono" });
  assert.deepEqual(
    folder.index().map(({ verdict }) => verdict),
    ["incomplete"],
  );
  delete folder.standIn.faults.github;
  await folder.run([], {
    input: "invented/mono\nhttps://github.com/invented/mono/tree/HEAD/servers/a",
  });
  assert.deepEqual(
    folder.index().map(({ title }) => title),
    ["invented/mono/servers/a", "invented/mono/servers/b"],
  );
});

test("--registry follows every page, and says when the list is cut", async (t) => {
  const { standIn, out, index } = await watchFolder(t, []);
  for (let number = 0; number < 101; number++)
    standIn.publish({ listing: `example.invented/server-${number}` });
  const run = () => vet(t, standIn.settings(), ["watch", "--registry", "--out", out]);
  standIn.faults.mcp_registry = (request, response) =>
    request.url.includes("cursor") && response.writeHead(400).end();
  const cut = await run();
  assert.deepEqual([cut.code, index().length], [3, 100]);
  assert.match(cut.stderr, /ends after 100 servers/);
  delete standIn.faults.mcp_registry;
  assert.deepEqual([(await run()).code, index().length], [0, 101]);
});

test("unusable arguments and lists exit 2 with the cause", async (t) => {
  const folder = await watchFolder(t);
  for (const [args, input, cause] of [
    [["--shard", "0/4"], folder.list, /I from 1 to N/],
    [["--registry"], folder.list, /cannot be used with/],
    [["--also", "xml=a"], folder.list, /one of human, json, markdown/],
    [[], `${folder.list}what is this?\n`, /Line 2/],
    [[], '{"tools": []}', /lists tools, not servers/],
  ]) {
    const { code, stderr } = await folder.run(args, { input });
    assert.equal(code, 2);
    assert.match(stderr, cause);
  }
  assert.deepEqual(folder.standIn.requests, []);
});
