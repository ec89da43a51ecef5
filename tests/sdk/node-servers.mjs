// Servers of the official TypeScript SDKs, as request handlers.
import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import * as first from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as second from "@modelcontextprotocol/server";

function tides({ McpServer, ResourceTemplate }) {
  const server = new McpServer(
    { name: "tides", version: "1.0.0" },
    { instructions: "Knows the tides." },
  );
  const never = () => {
    throw new Error("a probe only lists");
  };
  server.registerTool(
    "delete_port",
    { description: "Removes a port.", annotations: { destructiveHint: true } },
    never,
  );
  server.registerPrompt("plan_trip", { description: "Plans a trip." }, never);
  server.registerResource("ports", "tides://ports", {}, never);
  server.registerResource(
    "port",
    new ResourceTemplate("tides://ports/{name}", { list: undefined }),
    {},
    never,
  );
  return server;
}

export function eventStream() {
  let transport;
  return async (request, response) => {
    if (request.method === "GET")
      return tides(first).connect((transport = new SSEServerTransport("/messages", response)));
    if (request.url.startsWith("/messages")) return transport.handlePostMessage(request, response);
    response.writeHead(404).end();
  };
}

export function streamable({ sessions, json }) {
  const known = new Map();
  return async (request, response) => {
    let transport = known.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: sessions ? randomUUID : undefined,
        onsessioninitialized: (id) => known.set(id, transport),
        enableJsonResponse: json,
      });
      await tides(first).connect(transport);
    }
    await transport.handleRequest(request, response);
  };
}

export function modern(options) {
  return toNodeHandler(second.createMcpHandler(() => tides(second), options));
}
