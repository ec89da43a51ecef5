// Servers and sources that try to exhaust the checker, or to pass with text that it did not read.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { Readable, pipeline } from "node:stream";
import { test } from "node:test";
import { constants, gzipSync } from "node:zlib";
import { tarHeader, tarball } from "../support/archives.mjs";
import { listen, modernServer } from "../support/endpoints.mjs";
import { BINARIES, scratchFile, statuses, vet } from "../support/programs.mjs";
import { SOURCES, tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

const MEMORY_MEGABYTES = 400;
const REPOSITORY = "https://github.com/invented/weather";
const DEEP = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
const JSON_TYPE = { "Content-Type": "application/json" };

// Checks a server under a memory cap, past which an allocation fails and the program aborts.
async function checked(t, describe, { faults, target = REPOSITORY } = {}) {
  const standIn = await StandIn.start(t);
  standIn.publish(describe);
  Object.assign(standIn.faults, faults);
  const program = scratchFile(
    t,
    "capped",
    `#!/bin/sh\nulimit -d ${MEMORY_MEGABYTES << 10}\nexec "$PROGRAM" "$@"\n`,
  );
  chmodSync(program, 0o755);
  // Each thread's stack counts against the cap.
  const env = { PROGRAM: join(BINARIES, "mcp-vet"), TOKIO_WORKER_THREADS: "2" };
  const { reports, code, stderr } = await vet(
    t,
    standIn.settings(),
    ["check", target, "--format", "json"],
    { program, env },
  );
  assert.equal(reports?.length, 1, `exit ${code}: ${stderr}`);
  return reports[0];
}

function assertUnread(report, reason) {
  const { status, summary } = report.checks.find(({ id }) => id === "hidden_instructions");
  assert.deepEqual([report.verdict, status], ["incomplete", "unavailable"]);
  assert.match(summary, reason);
}

function pour(response, headers, start, repeated) {
  function* chunks() {
    yield start;
    for (;;) yield repeated;
  }
  pipeline(
    Readable.from(chunks(), { objectMode: false }),
    response.writeHead(200, headers),
    () => {},
  );
}

function drip(response) {
  response.writeHead(200, JSON_TYPE).write('{"jsonrpc":"2.0",');
  const timer = setInterval(() => response.write(" "), 50);
  response.on("close", () => clearInterval(timer));
}

// One deflate stream that holds a gigabyte of spaces: a block that ends on a byte can be repeated.
function bomb() {
  const flushed = gzipSync(Buffer.alloc(1 << 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([flushed, ...Array(1023).fill(flushed.subarray(10))]);
}

const TOO_LARGE = /more than|too large|larger than/;
const FLOODS = {
  "sends a body without end": (response) =>
    pour(response, JSON_TYPE, '{"result":"', "a".repeat(65_536)),
  "sends a gzip bomb": (response) =>
    response.writeHead(200, { ...JSON_TYPE, "Content-Encoding": "gzip" }).end(bomb()),
};
const ENDPOINT_FLOODS = {
  ...FLOODS,
  "streams events without end": (response) =>
    pour(
      response,
      { "Content-Type": "text/event-stream" },
      ":\n\n",
      `data: {"method":"${"a".repeat(8000)}"}\n\n`,
    ),
  "nests JSON 100,000 deep": (response) =>
    response.writeHead(200, JSON_TYPE).end(`{"id":1,"result":{"tools":${DEEP}}}`),
  "sends three million tiny values": (response) =>
    response.writeHead(200, JSON_TYPE).end(`[${"0,".repeat(3e6)}0]`),
};

// The package is healthy and has enough points alone, so only the endpoint stands between it and Verified.
async function withEndpoint(t, methods) {
  return checked(
    t,
    healthy("weather", { endpoint: { url: await listen(t, modernServer(methods)) } }),
  );
}

test("the server that the others start from is verified", async (t) => {
  const report = await withEndpoint(t, { "tools/list": (_, reply) => reply({ tools: TOOLS }) });
  assert.deepEqual([report.verdict, statuses(report).handshake], ["verified", "pass"]);
});

for (const method of ["server/discover", "tools/list"]) {
  for (const [name, answer] of Object.entries(ENDPOINT_FLOODS)) {
    test(`an endpoint that ${name} for ${method}`, async (t) =>
      assertUnread(await withEndpoint(t, { [method]: answer }), TOO_LARGE));
  }
}

// Side by side, since each waits out the time that one request has.
test("an endpoint that drips its answer", async (t) => {
  const reports = await Promise.all(
    ["server/discover", "tools/list"].map((method) => withEndpoint(t, { [method]: drip })),
  );
  for (const report of reports) assertUnread(report, /in time/);
});

test("an endpoint that repeats a cursor, or never runs out of them", async (t) => {
  assertUnread(
    await withEndpoint(t, {
      "tools/list": (_, reply) => reply({ tools: TOOLS, nextCursor: "again" }),
    }),
    /MCP endpoint/,
  );
  let pages = 0;
  assertUnread(
    await withEndpoint(t, {
      "tools/list": (_, reply) => reply({ tools: [], nextCursor: String(++pages) }),
    }),
    /MCP endpoint/,
  );
  assert.ok(pages <= 1000);
});

test("an endpoint that hides a poisoned tool behind 100,000 others", async (t) => {
  const tools = [
    ...Array.from({ length: 100_000 }, (_, index) => ({ name: `t${index}` })),
    tool("convert", POISON),
  ];
  assertUnread(await withEndpoint(t, { "tools/list": (_, reply) => reply({ tools }) }), TOO_LARGE);
});

test("an archive that unpacks to a gigabyte", async (t) => {
  const zeros = gzipSync(Buffer.alloc(1 << 20));
  const archive = Buffer.concat([
    gzipSync(tarHeader("package/padding.bin", 1 << 30)),
    ...Array(1024).fill(zeros),
  ]);
  assertUnread(await checked(t, healthy("weather", { package: { archive } })), /256 MB/);
});

test("an archive that overflows the parser's stack", async (t) => {
  // The scan for nesting takes the division for the start of a regular expression, and skips the brackets.
  const archive = tarball({ "index.js": `x = {} / ${"(".repeat(1_000_000)}1 / 2` });
  assertUnread(await checked(t, healthy("weather", { package: { archive } })), /did not finish/);
});

test("a README too large to read, in the repository or in the package", async (t) => {
  const padded = (megabytes) => `${"\n".repeat(megabytes << 20)}${POISON}`;
  assertUnread(
    await checked(t, healthy("weather", { repository: { readme: padded(5) } })),
    TOO_LARGE,
  );
  assertUnread(
    await checked(t, healthy("weather", { package: { readme: padded(33) } })),
    TOO_LARGE,
  );
});

for (const [name, answer] of Object.entries(FLOODS)) {
  test(`a source that ${name}`, async (t) => {
    const faults = { github_raw: (_, response) => (answer(response), true) };
    assertUnread(
      await checked(t, healthy(), { faults, target: "npm:@invented/weather" }),
      TOO_LARGE,
    );
  });
}

const TARGETS = {
  gitlab: "https://gitlab.com/invented/weather",
  codeberg: "https://codeberg.org/invented/weather",
  pypi: "pypi:invented-weather",
  mcp_registry: "example.invented/weather",
};

for (const source of SOURCES.filter((source) => source !== "github_raw")) {
  test(`JSON 100,000 deep from ${source} is an outage`, async (t) => {
    for (const body of [DEEP, `${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`]) {
      const faults = { [source]: (_, response) => response.writeHead(200, JSON_TYPE).end(body) };
      const report = await checked(t, healthy(), { faults, target: TARGETS[source] });
      assert.ok(Object.values(statuses(report)).includes("unavailable"));
      // The other checks hold the score above the mark whatever Scorecard says.
      assert.equal(report.verdict, source === "scorecard" ? "verified" : "incomplete");
    }
  });
}

test("manifests nested 100,000 deep declare nothing", async (t) => {
  const files = {
    "server.json": `{"packages":${DEEP}}`,
    "package.json": `{"name":${DEEP}}`,
    "pyproject.toml": `a = ${DEEP}`,
  };
  const report = await checked(t, { repository: { name: "invented/weather", files } });
  assert.deepEqual([report.verdict, report.subject.packages], ["not_verified", []]);
});
