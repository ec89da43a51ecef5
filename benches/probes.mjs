// Holds 200 probes of a loopback server open through the proxy: node benches/probes.mjs [SECONDS]
// Linux only, since the peak memory comes from /proc.
import { readFileSync } from "node:fs";
import { listen, modernServer, startProxy } from "../tests/support/endpoints.mjs";
import { tool } from "../tests/support/replies.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const [CONCURRENCY, MEGABYTES_ALLOWED, TOOL_COUNT, LATENCY_MS] = [200, 150, 50, 100];
const seconds = Number(process.argv[2] ?? 60);
if (!(seconds > 0)) throw new Error("usage: node benches/probes.mjs [SECONDS]");

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.push(cleanUp) };
const tools = Array.from({ length: TOOL_COUNT }, (_, index) =>
  tool(`get_tide_${index}`, "Gives the tides of a port for a day. ".repeat(10)),
);
// The delay stands in for the network, and keeps the probes waiting inside the proxy.
const endpoint = await listen(
  scope,
  modernServer({ "tools/list": (_, reply) => setTimeout(reply, LATENCY_MS, { tools }) }),
);
const limits = ["--client-limit", "--target-limit"].flatMap((flag) => [flag, "100000000"]);
const proxy = await startProxy(
  scope,
  (await StandIn.start(scope)).settings(),
  ...limits,
  "--client-concurrency",
  "256",
);

const [times, errors, start] = [[], [], performance.now()];
async function keepProbing() {
  while (performance.now() - start < seconds * 1000) {
    const sent = performance.now();
    try {
      const response = await proxy.probe(endpoint);
      const text = await response.text();
      if (!response.ok || JSON.parse(text).answered?.tools.length !== TOOL_COUNT)
        throw new Error(`${response.status} ${text.slice(0, 200)}`);
      times.push(performance.now() - sent);
    } catch (error) {
      errors.push(error);
    }
  }
}
await Promise.all(Array.from({ length: CONCURRENCY }, keepProbing));

const elapsed = (performance.now() - start) / 1000;
const megabytes =
  (readFileSync(`/proc/${proxy.child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] * 1024) / 1e6;
cleanUps.forEach((cleanUp) => cleanUp());
times.sort((a, b) => a - b);
const percentile = (share) => Math.round(times[Math.floor(times.length * share)]);
console.log(
  `${times.length} probes in ${elapsed.toFixed(0)} s, ${CONCURRENCY} at a time, ${errors.length} errors`,
);
console.log(
  `median ${percentile(0.5)} ms, 99th percentile ${percentile(0.99)} ms, peak memory ${megabytes.toFixed(0)} MB (limit ${MEGABYTES_ALLOWED})`,
);
if (errors.length) console.error(errors[0]);
process.exitCode = errors.length || megabytes >= MEGABYTES_ALLOWED ? 1 : 0;
