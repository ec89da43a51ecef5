// The probe against real servers of the official SDKs, in every protocol era.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { eventStream, modern, streamable } from "../sdk/node-servers.mjs";
import { listen, startProxy } from "../support/endpoints.mjs";
import { ROOT } from "../support/programs.mjs";
import { StandIn } from "../support/stand-in.mjs";

const MODERN = ["2026-07-28", "Streamable HTTP"];
const INITIALIZE = ["2025-11-25", "Streamable HTTP"];
const EVENT_STREAM = ["2025-11-25", "HTTP+SSE"];

async function probe(t, url) {
  const proxy = await startProxy(t, (await StandIn.start(t)).settings());
  return (await proxy.probe(url)).json();
}

function assertListed(outcome, era) {
  assert.ok(outcome.answered, JSON.stringify(outcome));
  const { protocol_version, transport, greeting, tools, other_items, cut } = outcome.answered;
  assert.deepEqual(
    [protocol_version, transport, cut, greeting.instructions],
    [...era, null, "Knows the tides."],
  );
  assert.deepEqual(
    tools.map(({ definition }) => [definition.name, definition.annotations.destructiveHint]),
    [["delete_port", true]],
  );
  assert.deepEqual(
    other_items.map(({ name }) => name),
    ["plan_trip", "ports", "port"],
  );
}

for (const [name, handler, era] of [
  ["1, HTTP+SSE", eventStream(), EVENT_STREAM],
  ["1, sessions and event streams", streamable({ sessions: true }), INITIALIZE],
  ["1, sessions and JSON", streamable({ sessions: true, json: true }), INITIALIZE],
  ["1, stateless", streamable({}), INITIALIZE],
  ["2, both eras", modern(), MODERN],
  ["2, modern only", modern({ legacy: "reject" }), MODERN],
]) {
  test(`TypeScript SDK ${name}`, async (t) =>
    assertListed(await probe(t, await listen(t, handler)), era));
}

// Each variable names an interpreter that has that major version of the `mcp` package.
function pythonTest(version, kind, judge) {
  const variable = `MCP_VET_PYTHON_SDK_${version}`;
  test(
    `Python SDK ${version}, ${kind}`,
    { skip: !process.env[variable] && `${variable} is not set` },
    async (t) => {
      const child = spawn(process.env[variable], [join(ROOT, "tests/sdk/server.py"), kind]);
      t.after(() => child.kill("SIGKILL"));
      let errors = "";
      child.stderr.on("data", (text) => (errors += text));
      const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
      assert.ok(url, errors);
      // The port is open before the server is ready, and this waits for it.
      await fetch(new URL("/", url));
      await judge(url, t);
    },
  );
}

pythonTest(1, "streamable", async (url, t) => {
  assertListed(await probe(t, url), INITIALIZE);
  // A trailing slash is redirected.
  assertListed(await probe(t, `${url}/`), INITIALIZE);
});
pythonTest(2, "streamable", async (url, t) => assertListed(await probe(t, url), MODERN));
pythonTest(2, "sse", async (url, t) => assertListed(await probe(t, url), EVENT_STREAM));
pythonTest(2, "sign-in", async (url, t) => assert.equal(await probe(t, url), "sign_in"));
