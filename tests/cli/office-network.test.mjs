// An endpoint behind a forward proxy on loopback, with an authority of the office's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { modernServer } from "../support/endpoints.mjs";
import { scratchFolder, vet } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { StandIn } from "../support/stand-in.mjs";

const HOST = "mcp.tides.example";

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
  make(
    HOST,
    `-CA office.pem -CAkey office.key -addext subjectAltName=DNS:${HOST} -addext basicConstraints=CA:FALSE`,
  );
  const read = (ending) => readFileSync(join(folder, `${HOST}.${ending}`));
  return { key: read("key"), cert: read("pem") };
}

test("the CLI goes through the user's proxy, and names what fails on its own side", async (t) => {
  const folder = scratchFolder(t);
  const tools = [tool("get_tides", "Looks up tides.")];
  const endpoint = createSecureServer(
    certificates(folder),
    modernServer({ "tools/list": (_, reply) => reply({ tools }) }),
  );
  let isOpen = true;
  const proxy = createServer().on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!isOpen || request.url !== `${HOST}:443`) return socket.end("HTTP/1.1 403 No\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return endpoint.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());

  const settings = (await StandIn.start(t)).settings();
  async function handshake(more) {
    const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NO_PROXY: "", ...more };
    const args = ["check", `https://${HOST}/mcp`, "--format", "json"];
    const { reports } = await vet(t, settings, args, { env });
    const { status, summary } = reports[0].checks.find(({ id }) => id === "handshake");
    return `${status}: ${summary}`;
  }
  const authority = join(folder, "office.pem");
  assert.match(await handshake({ NODE_EXTRA_CA_CERTS: authority }), /^pass/);
  assert.match(await handshake({ CURL_CA_BUNDLE: authority }), /^pass/);
  assert.match(await handshake({}), /^unavailable: .*certificate/);
  isOpen = false;
  assert.match(await handshake({ CURL_CA_BUNDLE: authority }), /^unavailable: .*proxy/);
});
