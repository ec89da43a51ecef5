// All the public services on one loopback port, each under a path of its own.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { SOURCES, entry, mirrors, repliesFor } from "./replies.mjs";

// As with the real services, a browser cannot read these sources' errors, nor anything of an MCP endpoint.
const ERRORS_LACK_CORS = ["npm", "pypi", "github_raw", "deps_dev", "osv"];

export class StandIn {
  requests = [];
  // source -> (request, response) => true if it answered in the source's place
  faults = {};
  #replies = new Map();
  #advisories = new Map();
  #edits = 0;
  #listings = new Map();
  #server = createServer((request, response) =>
    this.#answer(request, response).catch(() => response.destroy()),
  );

  static async start(test) {
    const standIn = new StandIn();
    await once(standIn.#server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    standIn.origin = `http://127.0.0.1:${standIn.#server.address().port}`;
    standIn.bases = Object.fromEntries(
      SOURCES.map((source) => [source, `${standIn.origin}/${source}`]),
    );
    test?.after(() => standIn.stop());
    return standIn;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  settings(more = {}) {
    const all = { ...mirrors(this.bases), "github.com": `${this.origin}/releases` };
    return { sources: this.bases, mirrors: all, allow_local: true, ...more };
  }

  // Adds a server as replies.mjs describes it, or replaces what was said about it.
  publish(server) {
    const replies = repliesFor(server, this.bases, Date.now());
    // A registry keeps a package's earlier versions.
    for (const { url, json } of replies.filter(({ json }) => json?.["dist-tags"])) {
      json.versions = { ...this.#replies.get(url)?.[0].json?.versions, ...json.versions };
    }
    this.reply(...replies);
    for (const { id, package: affected } of server.package?.advisories ?? [])
      this.#list(id, affected);
    if (server.listing) this.#listings.set(server.listing, entry(server));
  }

  // Publishes or edits an advisory. `affected` is a package's name, or a crate's package URL.
  advise(id, affected, label) {
    const json = { id, database_specific: { severity: label } };
    this.reply({ url: `${this.bases.osv}/v1/vulns/${id}`, json });
    this.#list(id, affected);
  }

  #list(id, affected) {
    const modified = new Date(++this.#edits * 1000).toISOString();
    this.#advisories.set(
      affected,
      new Map(this.#advisories.get(affected)).set(id, { id, modified }),
    );
  }

  // Forgets every reply whose address starts with one of these.
  remove(...starts) {
    for (const url of this.#replies.keys()) {
      if (starts.some((start) => url.startsWith(start))) this.#replies.delete(url);
    }
  }

  removeRepository(name) {
    this.remove(`${this.bases.github}/repos/${name}`, `${this.bases.github_raw}/${name}/`);
  }

  reply(...replies) {
    for (const reply of replies.filter(({ url }) => !url.endsWith("/querybatch"))) {
      const others = (this.#replies.get(reply.url) ?? []).filter(({ when }) => when !== reply.when);
      this.#replies.set(reply.url, [...others, reply]);
    }
  }

  requestsTo(source) {
    return this.requests.filter((request) => request.source === source);
  }

  async #answer(request, response) {
    const [source, body] = [request.url.split("/")[1], (await buffer(request)).toString()];
    this.requests.push({
      source,
      method: request.method,
      url: request.url,
      headers: request.headers,
      body,
    });
    if (await this.faults[source]?.(request, response)) return;
    if (request.method === "OPTIONS") {
      const allowed = {
        "Access-Control-Allow-Origin": "*",
        "Access-Control-Allow-Headers": "Authorization",
      };
      return void response
        .writeHead(source === "github" ? 204 : 405, source === "github" ? allowed : {})
        .end();
    }
    const url = this.origin + request.url;
    const recorded = this.#replies.get(url)?.find(({ when = "" }) => body.includes(when));
    const {
      status = 200,
      headers,
      json,
      text,
      bytes,
    } = recorded ?? this.#computed(new URL(url), body) ?? { status: 404, text: "Not Found" };
    const hasCors =
      SOURCES.includes(source) && (status === 200 || !ERRORS_LACK_CORS.includes(source));
    response.writeHead(status, {
      "Content-Type": json ? "application/json" : "text/plain",
      ...(hasCors && { "Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*" }),
      ...headers,
    });
    response.end(json ? JSON.stringify(json) : (text ?? bytes));
  }

  #computed({ pathname, searchParams }, body) {
    if (pathname === "/osv/v1/querybatch") {
      const hits = ({ package: { name, purl } }) => [
        ...(this.#advisories.get(name ?? purl)?.values() ?? []),
      ];
      return {
        json: { results: JSON.parse(body).queries.map((query) => ({ vulns: hits(query) })) },
      };
    }
    if (pathname === "/mcp_registry/v0.1/servers") {
      const found = [...this.#listings]
        .filter(([name]) => name.includes(searchParams.get("search") ?? ""))
        .map(([, entry]) => entry);
      const start = Number(searchParams.get("cursor"));
      const end = start + Number(searchParams.get("limit"));
      return {
        json: {
          servers: found.slice(start, end),
          metadata: { nextCursor: end < found.length ? String(end) : undefined },
        },
      };
    }
  }
}
