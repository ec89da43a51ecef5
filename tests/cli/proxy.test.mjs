// The proxy as a process. Its routes and limits are tested in crates/proxy.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { listen, modernServer, startProxy } from "../support/endpoints.mjs";
import { TOOLS } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

async function setUp(t, settings, ...flags) {
  const standIn = await StandIn.start(t);
  return { standIn, proxy: await startProxy(t, standIn.settings(settings), ...flags) };
}

// Starts a probe and sends SIGTERM while its endpoint has yet to list its tools.
async function stoppedInMidProbe(t) {
  const { proxy } = await setUp(t);
  const asked = new EventEmitter();
  const probing = proxy.probe(
    await listen(t, modernServer({ "tools/list": (_, reply) => asked.emit("list", reply) })),
  );
  const [reply] = await once(asked, "list");
  const closed = once(proxy.child, "close");
  proxy.child.kill("SIGTERM");
  while (!proxy.log.some((line) => line.startsWith("Stopping")))
    await once(proxy.child.stderr, "data");
  return { proxy, probing, reply, closed };
}

test("SIGTERM closes the port and lets a probe finish", async (t) => {
  const { proxy, probing, reply, closed } = await stoppedInMidProbe(t);
  await assert.rejects(fetch(`${proxy.url}health`));
  reply({ tools: TOOLS });
  assert.equal((await (await probing).json()).answered.tools.length, TOOLS.length);
  assert.deepEqual(await closed, [0, null]);
});

test("a second signal does not wait", async (t) => {
  const { proxy, probing, closed } = await stoppedInMidProbe(t);
  proxy.child.kill("SIGINT");
  await assert.rejects(probing);
  assert.deepEqual(await closed, [0, null]);
});

test("a refusal says when to come back, and the log holds nothing that the client wrote", async (t) => {
  const { proxy } = await setUp(t, { allow_local: false }, "--client-limit", "2");
  const headers = { Authorization: "Bearer secret", "X-Forwarded-For": "secret" };
  assert.equal((await fetch(`${proxy.url}relay/npm/secret?key=secret`, { headers })).status, 404);
  assert.equal(
    await (await proxy.probe("http://me:secret@127.0.0.1:9/secret?key=secret")).json(),
    "local",
  );
  const refused = await fetch(`${proxy.url}relay/npm/secret`);
  assert.deepEqual(
    [refused.status, refused.headers.get("retry-after"), refused.headers.get("x-mcp-vet-outcome")],
    [429, "60", null],
  );
  assert.equal(await (await fetch(`${proxy.url}health`)).text(), "ok\n");
  proxy.child.kill("SIGTERM");
  await once(proxy.child, "close");
  const requests = proxy.log
    .slice(1, -1)
    .map((line) => line.replace(/^[\dT:-]+Z (.*) \d+ms$/, "$1"));
  assert.deepEqual(requests, ["/relay/{*rest} 404", "/probe 200", "/relay/{*rest} 429"]);
});

test("a large archive arrives whole", async (t) => {
  const { standIn, proxy } = await setUp(t);
  const [path, bytes] = ["tides/-/tides-1.0.0.tgz", randomBytes(3_000_000)];
  standIn.reply({ url: `${standIn.bases.npm}/${path}`, bytes });
  assert.ok(
    bytes.equals(Buffer.from(await (await fetch(`${proxy.url}relay/npm/${path}`)).arrayBuffer())),
  );
});

test("a stranger's name that points at a proxy on loopback is refused", async (t) => {
  const { standIn, proxy } = await setUp(t);
  const [response] = await once(
    get(`${proxy.url}relay/npm/tides`, { headers: { Host: "stranger.example" } }),
    "response",
  );
  assert.deepEqual([response.resume().statusCode, standIn.requests], [403, []]);
});
