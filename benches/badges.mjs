// Asks `mcp-vet serve` for cached badges, at rest and under load. Needs Linux, for the peak memory.
// node benches/badges.mjs [SECONDS [SERVERS]]
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { largePackage } from "../tests/support/large-packages.mjs";
import { peakMegabytes } from "../tests/support/memory.mjs";
import { scratchFolder, serve } from "../tests/support/programs.mjs";
import { tool } from "../tests/support/replies.mjs";
import { healthy, hosted } from "../tests/support/servers.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const RATE_NEEDED = 5000;
const CONNECTIONS = 32;
const [MILLISECONDS_ALLOWED, MEGABYTES_ALLOWED] = [100, 400];
const LOAD = { archives: 60, paddingBytes: 10e6, endpoints: 3, tools: 5000, idleConnections: 1100 };
const PAUSE_MILLISECONDS = 20;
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
    const socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true })
      .setEncoding("latin1")
      .on("error", reject);
    socket
      .setTimeout(10_000, () => socket.destroy(new Error("no reply")))
      .on("end", () => reject(new Error("the server hung up")));
    /** @type {number[]} */
    const times = [];
    let [reply, sent] = ["", 0];
    const next = () => {
      [reply, sent] = ["", performance.now()];
      socket.write(
        `GET /${paths[times.length % paths.length]} HTTP/1.1\r\nHost: ${url.host}\r\n\r\n`,
      );
    };
    socket.on("connect", next).on("data", (chunk) => {
      reply += chunk;
      if (!reply.endsWith("</svg>")) return;
      if (!reply.startsWith("HTTP/1.1 200") || !reply.includes(">verified 100/100<"))
        return void socket.destroy(new Error(reply));
      times.push(performance.now() - sent);
      if (performance.now() < until) return next();
      socket.destroy();
      resolve(times);
    });
  });
}

/** @param {number[]} times */
const slowest = (times) => times.sort((one, other) => one - other)[Math.floor(times.length * 0.99)];

/** @param {string} target */
const badge = (target) => `badge.svg?target=${encodeURIComponent(target)}`;

/**
 * @param {boolean} isMet
 * @param {string} text
 */
function conclude(isMet, text) {
  console.log(`${isMet ? "Met" : "MISSED"}: ${text}`);
  if (!isMet) process.exitCode = 1;
}

/**
 * Gives the targets of packages with 14 MB of code and a large download, and of large endpoints.
 * @param {StandIn} standIn
 */
function publishLoad(standIn) {
  const extra = { "assets/model.bin": randomBytes(LOAD.paddingBytes) };
  const archive = largePackage("js", 1, { extra });
  const packages = Array.from({ length: LOAD.archives }, (_, number) => {
    standIn.publish(healthy(`large-${number}`, { package: { archive } }));
    return `npm:@invented/large-${number}`;
  });
  const text = "Gives the tides of a port for a day, in metres above the chart datum. ".repeat(10);
  const tools = Array.from({ length: LOAD.tools }, (_, n) => tool(`get_tide_${n}`, text + n));
  const endpoints = Array.from({ length: LOAD.endpoints }, (_, number) => {
    const url = `${standIn.origin}/mcp/large-${number}`;
    standIn.publish(hosted(url, tools));
    return url;
  });
  return [...endpoints, ...packages];
}

/**
 * Asks for cached badges at a steady pace, each on a new connection, until the load is through.
 * @param {{ url: string, child: { pid?: number } }} server
 * @param {string[]} paths
 * @param {string[]} targets
 */
async function underLoad({ url, child }, paths, targets) {
  const [address, started] = [new URL(url), performance.now()];
  const idle = [];
  for (let count = 0; count < LOAD.idleConnections; count++) {
    const options = { host: address.hostname, port: Number(address.port) };
    idle.push(
      connect(options)
        .on("error", () => {})
        .resume(),
    );
    await once(idle[count], "connect");
  }
  let [isOver, megabytes] = [false, 0];
  const first = async (/** @type {string} */ target) => (await fetch(url + badge(target))).text();
  const badges = Promise.all(targets.map(first)).finally(() => (isOver = true));
  const replies = [];
  while (!isOver) {
    replies.push(ask(address, [paths[replies.length % paths.length]], 0));
    megabytes = Math.max(megabytes, peakMegabytes(child.pid));
    await setTimeout(PAUSE_MILLISECONDS);
  }
  idle.forEach((socket) => socket.destroy());
  const judged = (await badges).filter((svg) => />(verified|too little data)/.test(svg)).length;
  const times = (await Promise.all(replies)).flat();
  const elapsed = ((performance.now() - started) / 1000).toFixed(0);
  conclude(
    judged === targets.length,
    `${judged} of ${targets.length} first badges in ${elapsed} s`,
  );
  conclude(
    slowest(times) <= MILLISECONDS_ALLOWED,
    `99% of ${times.length} cached badges meanwhile within ${slowest(times).toFixed(0)} ms`,
  );
  conclude(
    megabytes > 0 && megabytes < MEGABYTES_ALLOWED,
    `peak ${megabytes.toFixed(0)} MB with the readers (under ${MEGABYTES_ALLOWED})`,
  );
}

/** @type {(() => void)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => void} */ cleanup) => cleanups.push(cleanup) };
try {
  const [standIn, site] = [await StandIn.start(scope), scratchFolder(scope)];
  writeFileSync(join(site, "index.html"), "");
  const targets = publishLoad(standIn);
  const args = ["serve", "--site", site, "--client-limit", String(servers + targets.length)];
  const server = await serve(scope, standIn.settings(), args);
  const paths = [];
  for (let number = 0; number < servers; number++) {
    standIn.publish(healthy(`server-${number}`));
    paths.push(badge(`npm:@invented/server-${number}`));
    await (await fetch(server.url + paths[number])).text();
    standIn.requests.length = 0;
  }
  const started = performance.now();
  const client = () => ask(new URL(server.url), paths, started + seconds * 1000);
  const times = (await Promise.all(Array.from({ length: CONNECTIONS }, client))).flat();
  const rate = Math.floor(times.length / ((performance.now() - started) / 1000));
  const asked = standIn.requests.length;
  conclude(
    rate >= RATE_NEEDED && asked === 0,
    `${rate} cached badges a second (at least ${RATE_NEEDED}), ` +
      `99% within ${slowest(times).toFixed(1)} ms, ${asked} requests to sources`,
  );
  await underLoad(server, paths, targets);
} finally {
  cleanups.forEach((cleanup) => cleanup());
}
