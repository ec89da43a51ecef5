// `check` and `replay`, as a user runs them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { tarball } from "../support/archives.mjs";
import { check, scratchFile, scratchFolder, statuses, vet } from "../support/programs.mjs";
import { script, tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";
import { failWith } from "../support/watch-folder.mjs";

const WEATHER = "npm:@invented/weather";

async function start(t) {
  const standIn = await StandIn.start(t);
  standIn.publish(healthy());
  return { standIn, run: (args, options) => vet(t, standIn.settings(), args, options) };
}

test("the exit code is that of the worst verdict", async (t) => {
  const { standIn, run } = await start(t);
  standIn.publish(healthy("bad", { tools: [tool("add", POISON)] }));
  standIn.publish(healthy("opaque", { package: { files: {} } }));
  const code = async (...args) => (await run(["check", ...args])).code;
  assert.deepEqual([await code(WEATHER), await code(WEATHER, "npm:@invented/bad")], [0, 1]);
  assert.deepEqual(
    [await code("npm:@invented/opaque"), await code("npm:@invented/opaque", "--strict")],
    [0, 1],
  );
  assert.equal(await code(WEATHER, "docker run images.example/notes"), 3);
  standIn.faults.osv = failWith(400);
  assert.deepEqual([await code(WEATHER), await code(WEATHER, "npm:@invented/bad")], [3, 1]);
});

test("unusable input exits 2, names the cause and asks no source", async (t) => {
  const { standIn, run } = await start(t);
  for (const [args, cause] of [
    [[], /no target was given/],
    [["./missing.json"], /no file of that name/],
    [[scratchFile(t, "cut.json", '{"mcpServers": {"a": {"command": "np')], /cut\.json/],
    [[WEATHER, "--tools", "missing.json"], /cannot read missing\.json/],
    [[WEATHER, "npm:other", "--repo", "invented/weather"], /2/],
  ]) {
    const { code, stdout, stderr } = await run(["check", ...args]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
  assert.deepEqual(standIn.requests, []);
});

test("colour is for terminals, and NO_COLOR wins", async (t) => {
  const { run } = await start(t);
  const isColoured = async (env) =>
    (await run(["check", "--demo", "npm"], { env })).stdout.includes("\u001b[");
  assert.deepEqual(
    await Promise.all(
      [{}, { CLICOLOR_FORCE: "1" }, { CLICOLOR_FORCE: "1", NO_COLOR: "1" }].map(isColoured),
    ),
    [false, true, false],
  );
});

test("standard input is read, also as Windows writes it", async (t) => {
  const { run } = await start(t);
  const { reports } = await run(["check", "-", "--format", "json"], {
    input: Buffer.from(`\ufeff${WEATHER}\r\n`, "utf16le"),
  });
  assert.deepEqual(
    reports.map(({ verdict }) => verdict),
    ["verified"],
  );
});

test("each server of a monorepo is checked", async (t) => {
  const { standIn, run } = await start(t);
  const files = Object.fromEntries(
    ["servers/a", "servers/b", "examples/c"].map((path) => [
      `${path}/package.json`,
      `{"name": "invented-${path.at(-1)}-mcp"}`,
    ]),
  );
  standIn.publish({ repository: { name: "invented/mono", files } });
  const { reports } = await run(["check", "invented/mono", "--format", "json"]);
  assert.deepEqual(
    reports.map(({ subject }) => subject.subfolder),
    ["servers/a", "servers/b"],
  );
});

test("a bare name is checked where it exists, and asked about if both registries have it", async (t) => {
  const { standIn, run } = await start(t);
  standIn.publish({ package: { name: "invented-tides", registry: "pypi" } });
  assert.deepEqual((await check(t, standIn.settings(), "invented-tides")).subject.packages, [
    "pkg:pypi/invented-tides@1.0.0",
  ]);
  standIn.publish({ package: { name: "invented-tides" } });
  const { code, stderr } = await run(["check", "invented-tides"]);
  assert.equal(code, 2);
  assert.match(stderr, /check npm:invented-tides\n.*check pypi:invented-tides/);
});

test("--tools adds the tools of a reply or of an archive", async (t) => {
  const { standIn } = await start(t);
  const tools = [tool("drop_table", POISON)];
  const files = {
    "tools.json": JSON.stringify({ result: { tools } }),
    "own.tgz": tarball({ "package.json": "{}", "index.js": script(tools) }),
  };
  for (const [name, content] of Object.entries(files)) {
    const found = statuses(
      await check(t, standIn.settings(), WEATHER, "--tools", scratchFile(t, name, content)),
    );
    assert.deepEqual(
      [found.hidden_instructions, found.destructive_tools],
      ["serious", "fail"],
      name,
    );
  }
});

test("each demo has its verdict, is marked, and needs no network", async (t) => {
  const { standIn, run } = await start(t);
  for (const [id, expected] of Object.entries({
    npm: 0,
    pypi: 0,
    hosted: 0,
    typosquat: 1,
    poisoned: 1,
    advisory: 1,
    sparse: 1,
    outage: 3,
    config: 1,
  })) {
    const { code, stdout } = await run(["check", "--demo", id]);
    assert.equal(code, expected, id);
    assert.match(stdout, /Demo: /);
    assert.equal(stdout.includes("Verified means"), expected === 0 || id === "config", id);
  }
  assert.deepEqual(standIn.requests, []);
});

test("a saved report replays offline to the same result, and says so", async (t) => {
  const { standIn, run } = await start(t);
  const saved = join(scratchFolder(t), "saved.json");
  const first = await run(["check", WEATHER, "--strict", "--save", saved, "--format", "json"]);
  standIn.requests.length = 0;
  assert.deepEqual((await run(["replay", saved, "--format", "json"])).reports, [
    { ...first.reports[0], replayed: true },
  ]);
  assert.match((await run(["replay", saved])).stdout, /the facts come from a file/);
  assert.match((await run(["check", saved])).stderr, /mcp-vet replay/);
  assert.equal((await run(["replay", scratchFile(t, "bare.json", first.stdout)])).code, 2);
  assert.deepEqual(standIn.requests, []);
});

test("reports are also worded in German", async (t) => {
  const { run } = await start(t);
  for (const format of ["human", "markdown"]) {
    const { stdout } = await run(["check", WEATHER, "--lang", "de", "--format", format]);
    assert.match(stdout, /Lizenz.*bestanden[^]*keine Sicherheitsgarantie/);
    assert.doesNotMatch(stdout, /\b(passed|skipped|the)\b/);
  }
});

test("a check takes at most three calls of GitHub's API, which alone gets the token", async (t) => {
  const { standIn, run } = await start(t);
  standIn.publish(
    healthy("old", {
      repository: { commitAge: 400 },
      endpoint: { url: `${standIn.origin}/mcp`, tools: [] },
    }),
  );
  const { stdout, stderr } = await run(["check", "invented/old", "--format", "json"], {
    env: { GITHUB_TOKEN: "s3cret" },
  });
  const withToken = standIn.requests.filter((request) =>
    JSON.stringify(request).includes("s3cret"),
  );
  assert.deepEqual(withToken, standIn.requestsTo("github"));
  assert.ok(withToken.length > 0 && withToken.length <= 3 && standIn.requestsTo("mcp").length > 0);
  assert.doesNotMatch(stdout + stderr, /s3cret/);
});
