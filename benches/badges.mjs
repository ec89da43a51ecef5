// Asks `mcp-vet serve` for cached badges: node benches/badges.mjs [SECONDS [SERVERS]]
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { scratchFolder, serve } from "../tests/support/programs.mjs";
import { healthy } from "../tests/support/servers.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const RATE_NEEDED = 5000;
const CONNECTIONS = 32;
const [seconds = 5, servers = 200] = process.argv.slice(2).map(Number);

/**
 * One request at a time on a plain socket, since an HTTP client would cost more than the server does.
 * @param {URL} url
 * @param {string[]} paths
 * @param {number} until
 * @returns {Promise<number[]>} each reply's milliseconds
 */
function ask(url, paths, until) {
  return new Promise((resolve, reject) => {
    const socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true }).setEncoding("latin1").on("error", reject);
    socket.setTimeout(10_000, () => socket.destroy(new Error("no reply"))).on("end", () => reject(new Error("the server hung up")));
    /** @type {number[]} */
    const times = [];
    let [reply, sent] = ["", 0];
    const next = () => {
      [reply, sent] = ["", performance.now()];
      socket.write(`GET /${paths[times.length % paths.length]} HTTP/1.1\r\nHost: ${url.host}\r\n\r\n`);
    };
    socket.on("connect", next).on("data", (chunk) => {
      reply += chunk;
      if (!reply.endsWith("</svg>")) return;
      if (!reply.startsWith("HTTP/1.1 200") || !reply.includes(">verified 100/100<")) return void socket.destroy(new Error(reply));
      times.push(performance.now() - sent);
      if (performance.now() < until) return next();
      socket.destroy();
      resolve(times);
    });
  });
}

/** @type {(() => void)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => void} */ cleanup) => cleanups.push(cleanup) };
try {
  const [standIn, site] = [await StandIn.start(scope), scratchFolder(scope)];
  writeFileSync(join(site, "index.html"), "");
  const { url } = await serve(scope, standIn.settings(), ["serve", "--site", site, "--client-limit", String(servers)]);
  const paths = [];
  for (let number = 0; number < servers; number++) {
    standIn.publish(healthy(`server-${number}`));
    paths.push(`badge.svg?target=${encodeURIComponent(`npm:@invented/server-${number}`)}`);
    await (await fetch(url + paths[number])).text();
    standIn.requests.length = 0;
  }
  const started = performance.now();
  const clients = Array.from({ length: CONNECTIONS }, () => ask(new URL(url), paths, started + seconds * 1000));
  const times = (await Promise.all(clients)).flat();
  const rate = Math.floor(times.length / ((performance.now() - started) / 1000));
  const slow = times.sort((one, other) => one - other)[Math.floor(times.length * 0.99)];
  const isMet = rate >= RATE_NEEDED && standIn.requests.length === 0;
  console.log(`${servers} servers, ${CONNECTIONS} connections: 99% within ${slow.toFixed(1)} ms, ${standIn.requests.length} requests to sources`);
  console.log(`${isMet ? "Met" : "MISSED"}: ${rate} cached badges a second (at least ${RATE_NEEDED})`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  cleanups.forEach((cleanup) => cleanup());
}
