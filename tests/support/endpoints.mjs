// MCP endpoints on loopback, and the proxy that probes them.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { serve } from "./programs.mjs";

// Gives the endpoint's URL.
export async function listen(test, handle) {
  const server = createServer(handle);
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  test?.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

// A modern server. `methods` maps a method to (response, reply) => void, where reply(result) answers properly.
export function modernServer(methods) {
  const discover = (_, reply) =>
    reply({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } });
  return async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method } = await json(request);
    const reply = (result) =>
      response
        .setHeader("Content-Type", "application/json")
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    const answer = { "server/discover": discover, ...methods }[method];
    if (answer) answer(response, reply);
    else response.writeHead(400).end();
  };
}

// Gives what `serve` does, and probe(url), which gives the proxy's response.
export async function startProxy(test, settings, ...flags) {
  const proxy = await serve(test, settings, flags, "mcp-vet-proxy");
  return {
    ...proxy,
    probe: (url) => fetch(`${proxy.url}probe`, { method: "POST", body: JSON.stringify({ url }) }),
  };
}
