// The CLI behind a forward proxy on loopback, with an authority of the office's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { modernServer } from "../support/endpoints.mjs";
import { publishEveryKind } from "../support/kinds.mjs";
import { scratchFolder, vet } from "../support/programs.mjs";
import { repliesFor, tool } from "../support/replies.mjs";
import { healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

const [ENDPOINT, FILES, IMAGES] = ["mcp.tides.example", "files.pypi.example", "images.example"];

// Gives the options of a server whose certificate the authority in office.pem has signed.
function certificates(folder) {
  const make = (name, more) =>
    execFileSync(
      "openssl",
      `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`
        .trim()
        .split(" "),
      { cwd: folder, stdio: "ignore" },
    );
  make("office", "");
  const names = [ENDPOINT, FILES, IMAGES].map((host) => `DNS:${host}`);
  make(
    "hosts",
    `-CA office.pem -CAkey office.key -addext subjectAltName=${names} -addext basicConstraints=CA:FALSE`,
  );
  const read = (ending) => readFileSync(join(folder, `hosts.${ending}`));
  return { key: read("key"), cert: read("pem") };
}

// Three hosts that only the proxy can reach, beside a stand-in for the sources.
async function office(t) {
  const [folder, standIn] = [scratchFolder(t), await StandIn.start(t)];
  const tools = [tool("get_tides", "Looks up tides.")];
  const relay = (base) => async (request, response) => {
    const reply = await fetch(base + request.url);
    response.writeHead(reply.status).end(Buffer.from(await reply.arrayBuffer()));
  };
  const hosts = {
    [ENDPOINT]: modernServer({ "tools/list": (_, reply) => reply({ tools }) }),
    [FILES]: relay(standIn.bases.pypi),
    [IMAGES]: relay(standIn.settings().mirrors["ghcr.io"]),
  };
  const secure = createSecureServer(certificates(folder), (request, response) =>
    hosts[request.headers.host](request, response),
  );
  const allowed = new Set(Object.keys(hosts));
  const proxy = createServer().on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!allowed.has(request.url.replace(/:443$/, "")))
      return socket.end("HTTP/1.1 403 No\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return secure.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());

  const authority = join(folder, "office.pem");
  function run(args, more = { NODE_EXTRA_CA_CERTS: authority }) {
    const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NO_PROXY: "", ...more };
    return vet(t, standIn.settings(), [...args, "--format", "json"], { env });
  }
  return { standIn, allowed, authority, run };
}

function publishOnPypi(standIn, name) {
  const python = '@mcp.tool()\ndef get_tides():\n    """Looks up tides."""\n';
  const server = healthy(name, { package: { registry: "pypi", name, files: { "a.py": python } } });
  const replies = repliesFor(server, standIn.bases, Date.now());
  for (const file of replies.flatMap(({ json }) => json?.urls ?? json?.files ?? []))
    file.url = file.url.replace(standIn.bases.pypi, `https://${FILES}`);
  standIn.reply(...replies);
}

test("an endpoint is reached through the proxy, and what fails on our side is named", async (t) => {
  const { allowed, authority, run } = await office(t);
  async function handshake(env) {
    const { reports } = await run(["check", `https://${ENDPOINT}/mcp`], env);
    const { status, summary } = reports[0].checks.find(({ id }) => id === "handshake");
    return `${status}: ${summary}`;
  }
  assert.match(await handshake({ NODE_EXTRA_CA_CERTS: authority }), /^pass/);
  assert.match(await handshake({ CURL_CA_BUNDLE: authority }), /^pass/);
  assert.match(await handshake({}), /^unavailable: .*certificate/);
  allowed.clear();
  assert.match(await handshake(), /^unavailable: .*proxy/);
});

test("a PyPI server and an image are checked through the proxy", async (t) => {
  const { standIn, allowed, run } = await office(t);
  publishEveryKind(standIn);
  publishOnPypi(standIn, "invented-tides");
  const targets = ["pypi:invented-tides", `docker run ${IMAGES}/invented/stars`];
  const { reports } = await run(["check", ...targets]);
  assert.deepEqual(
    reports.map(({ tools, outages }) => [tools.map(({ name }) => name), outages]),
    [
      [["get_tides"], []],
      [["get_forecast"], []],
    ],
  );
  allowed.clear();
  for (const { outages } of (await run(["check", ...targets])).reports)
    assert.equal(outages[0].cause, "own_proxy");
});

test("doctor finds a host of files that the proxy refuses", async (t) => {
  const { standIn, allowed, run } = await office(t);
  publishOnPypi(standIn, "mcp");
  async function files() {
    const { sources } = JSON.parse((await run(["doctor"])).stdout);
    return sources.find(({ title }) => title === "PyPI (files)").message.text;
  }
  assert.match(await files(), /as expected/);
  allowed.delete(FILES);
  assert.match(await files(), /through the proxy/);
});
