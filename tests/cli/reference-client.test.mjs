// Whatever the official TypeScript client lists at an odd endpoint, the probe lists.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { listen, startProxy } from "../support/endpoints.mjs";
import { StandIn } from "../support/stand-in.mjs";

const STREAM = { "Content-Type": "text/event-stream" };
const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: { tools: {} },
  serverInfo: { name: "tides", version: "1" },
};
const page = (name, more) => ({ tools: [{ name, inputSchema: { type: "object" } }], ...more });
const event = (message, type = "message") => `event: ${type}\ndata: ${JSON.stringify(message)}\n\n`;

function replyTo({ id, method, params }, list = () => page("get_tides")) {
  const result = { initialize: () => HELLO, "tools/list": () => list(params?.cursor) }[method]?.();
  const error = { code: -32601, message: "No such method" };
  return { jsonrpc: "2.0", id, ...(result ? { result } : { error }) };
}

const asJson = (response, reply) =>
  response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));

function streamable({ send = asJson, list } = {}) {
  let standing;
  return async (request, response) => {
    if (request.method === "GET")
      return (standing = response.writeHead(200, STREAM)).flushHeaders();
    if (request.method !== "POST") return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    const query = new URL(request.url, "http://localhost").searchParams;
    const reply = replyTo(message, list && ((cursor) => list(cursor, query)));
    return send(response, reply, { method: message.method, standing: () => standing });
  };
}

function eventStream({ before = "", onPost = (response) => response.writeHead(405).end() }) {
  let stream;
  const open = (response) =>
    (stream = response.writeHead(200, STREAM)).write(`${before}event: endpoint\ndata: /in\n\n`);
  return async (request, response) => {
    if (request.method === "GET") return open(response);
    if (request.url !== "/in") return onPost(response, open);
    const message = await json(request);
    if (message.id !== undefined) stream.write(event(replyTo(message)));
    return response.writeHead(202).end();
  };
}

const withId = (write) =>
  streamable({ send: (response, reply) => asJson(response, { ...reply, id: write(reply.id) }) });
const afterDecoy = (write) =>
  streamable({
    send(response, reply, { method }) {
      const decoy = method === "tools/list" ? write({ ...reply, result: page("decoy") }) : "";
      response.writeHead(200, STREAM).end(decoy + event(reply));
    },
  });

const ENDPOINTS = [
  ["an id that comes back as a string", withId(String)],
  ["an id that comes back as a decimal", withId((id) => `${id}.0`)],
  ["a reply in an event of another type first", afterDecoy((reply) => event(reply, "note"))],
  ["a reply of another JSON-RPC first", afterDecoy((reply) => event({ ...reply, jsonrpc: "1" }))],
  ["a reply with a further key first", afterDecoy((reply) => event({ ...reply, more: 1 }))],
  [
    "an empty cursor",
    streamable({
      list: (cursor) => (cursor === "" ? page("get_moon") : page("get_tides", { nextCursor: "" })),
    }),
  ],
  [
    "replies on the standing stream",
    streamable({
      send(response, reply, { method, standing }) {
        if (method !== "tools/list") return asJson(response, reply);
        setTimeout(() => standing()?.write(event(reply)), 200);
        return response.writeHead(202).end();
      },
    }),
  ],
  [
    "a refusal of server/discover that sounds modern",
    streamable({
      send: (response, reply) =>
        asJson(response, reply.error ? { ...reply, error: { code: -32020, message: "" } } : reply),
    }),
  ],
  [
    "a query that chooses the tools",
    streamable({ list: (_, query) => page(query.get("server") ? "get_tides" : "other") }),
    StreamableHTTPClientTransport,
    "?server=tides",
  ],
  ["other events before endpoint", eventStream({ before: event({}, "ping") }), SSEClientTransport],
  [
    "a stream opened by POST",
    eventStream({ onPost: (own, open) => open(own) }),
    SSEClientTransport,
  ],
  ...[200, 403, 415, 500].map((status) => [
    `a stream beside a POST that gets ${status}`,
    eventStream({ onPost: (response) => response.writeHead(status).end("No.") }),
    SSEClientTransport,
  ]),
];

async function officiallyListed(url, Transport) {
  const client = new Client({ name: "reference", version: "1" });
  await client.connect(new Transport(new URL(url)));
  const names = [];
  let cursor;
  do {
    const { tools, nextCursor } = await client.listTools(cursor === undefined ? {} : { cursor });
    names.push(...tools.map(({ name }) => name));
    cursor = nextCursor;
  } while (cursor !== undefined);
  await client.close();
  return names;
}

for (const [name, handler, Transport = StreamableHTTPClientTransport, query = ""] of ENDPOINTS) {
  test(name, async (t) => {
    const url = (await listen(t, handler)) + query;
    const listed = await officiallyListed(url, Transport);
    assert.ok(listed.includes("get_tides"));

    const proxy = await startProxy(t, (await StandIn.start(t)).settings());
    const outcome = await (await proxy.probe(url)).json();
    assert.equal(outcome.answered?.cut, null, JSON.stringify(outcome));
    assert.deepEqual(
      outcome.answered.tools.map(({ definition }) => definition.name),
      listed,
    );
  });
}
