// Watches a small and a large list of loopback servers: node benches/watch.mjs [SMALL LARGE]
// Needs Linux, for the peak memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { peakMegabytes } from "../tests/support/memory.mjs";
import { BINARIES, scratchFolder } from "../tests/support/programs.mjs";
import { healthy } from "../tests/support/servers.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const MEGABYTES_ALLOWED = 300;
// How much longer a server may take in the large list, for the time to count as linear.
const SLOWDOWN_ALLOWED = 1.5;
// What release 0.1 takes for a server on the machine of docs/figures.md, and twice that if none is due.
const MILLISECONDS_ALLOWED = { "all due": 6.9, "none due": 2.1 };
const MINUTES_ALLOWED = 15;
const [small = 1000, large = 10_000] = process.argv.slice(2).map(Number);

/**
 * @param {StandIn} standIn
 * @param {string} folder
 */
async function watch(standIn, folder) {
  const args = ["watch", "list.txt", "--out", "out", "--config", "config.json", "--format", "json"];
  const started = performance.now();
  const child = spawn(join(BINARIES, "mcp-vet"), args, {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
    timeout: MINUTES_ALLOWED * 60_000,
  });
  let [megabytes, requests] = [0, 0];
  const sample = () => {
    megabytes = Math.max(megabytes, peakMegabytes(child.pid));
    requests += standIn.requests.splice(0).length;
  };
  const sampler = setInterval(sample, 50);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  clearInterval(sampler);
  sample();
  if (code !== 0) throw new Error(`watch ended with ${code ?? "a timeout"}`);
  const { totals } = JSON.parse(output.slice(output.trimEnd().lastIndexOf("\n")));
  return { seconds: (performance.now() - started) / 1000, megabytes, requests, totals };
}

/** @param {number} count */
async function measure(count) {
  const [standIn, folder] = [await StandIn.start(), scratchFolder()];
  try {
    const names = Array.from({ length: count }, (_, number) => `server-${number}`);
    names.forEach((name) => standIn.publish(healthy(name)));
    writeFileSync(
      join(folder, "list.txt"),
      names.map((name) => `npm:@invented/${name}\n`).join(""),
    );
    writeFileSync(join(folder, "config.json"), JSON.stringify(standIn.settings()));
    const runs = {
      "all due": await watch(standIn, folder),
      "none due": await watch(standIn, folder),
    };
    for (const [kind, { seconds, megabytes, requests }] of Object.entries(runs)) {
      const each = `${((1000 * seconds) / count).toFixed(1)} ms and ${(requests / count).toFixed(1)} requests a server`;
      console.log(
        `${count} servers, ${kind}: ${seconds.toFixed(1)} s, ${each}, peak ${megabytes.toFixed(0)} MB`,
      );
    }
    const [first, second] = Object.values(runs);
    if (
      first.totals.checked !== count ||
      first.totals.incomplete + first.totals.not_verified > 0 ||
      second.totals.not_due !== count
    ) {
      throw new Error(
        `not every server was verified once: ${JSON.stringify([first.totals, second.totals])}`,
      );
    }
    const isQuick = ([kind, { seconds }]) => (1000 * seconds) / count <= MILLISECONDS_ALLOWED[kind];
    return {
      isQuick: Object.entries(runs).every(isQuick),
      secondsEach: first.seconds / count,
      megabytes: Math.max(first.megabytes, second.megabytes),
    };
  } finally {
    standIn.stop();
    rmSync(folder, { recursive: true });
  }
}

const [few, many] = [await measure(small), await measure(large)];
const [slowdown, megabytes] = [
  many.secondsEach / few.secondsEach,
  Math.max(few.megabytes, many.megabytes),
];
const isMet = slowdown <= SLOWDOWN_ALLOWED && megabytes > 0 && megabytes < MEGABYTES_ALLOWED;
console.log(
  `${isMet ? "Met" : "MISSED"}: ${slowdown.toFixed(2)} times the time a server (at most ${SLOWDOWN_ALLOWED}), peak ${megabytes.toFixed(0)} MB (under ${MEGABYTES_ALLOWED})`,
);
const allowed = Object.entries(MILLISECONDS_ALLOWED).map(([kind, time]) => `${time} ms (${kind})`);
console.log(`${many.isQuick ? "Met" : "MISSED"}: a server within ${allowed.join(" and ")}`);
process.exitCode = isMet && many.isQuick ? 0 : 1;
