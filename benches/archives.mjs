// `mcp-vet tools` on packages of one to ten times the largest usual size. Needs GNU time.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { TOOL_COUNT, largePackage } from "../tests/support/large-packages.mjs";
import { BINARIES } from "../tests/support/programs.mjs";

const [SECONDS, MEGABYTES] = [1, 300];
// How much more a megabyte may cost in a larger package than in the smallest.
const GROWTH = 1.5;
const RUNS = 3;

function measure(input) {
  const { stdout, stderr } = spawnSync("/usr/bin/time", ["-f", "%e %M", join(BINARIES, "mcp-vet"), "tools", "-"], { input, encoding: "utf8" });
  if (JSON.parse(stdout).tools.length !== TOOL_COUNT) throw new Error("not every tool was found");
  const [seconds, kilobytes] = stderr.trim().split(" ").map(Number);
  return { seconds, megabytes: Math.round(kilobytes / 1000) };
}

for (const extension of ["js", "py"]) {
  let smallest;
  for (const scale of [1, 3, 10]) {
    const input = largePackage(extension, scale);
    const { seconds, megabytes } = Array.from({ length: RUNS }, () => measure(input)).sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
    smallest ??= { seconds, megabytes };
    const [time, memory] = scale === 1 ? [SECONDS, MEGABYTES] : [smallest.seconds, smallest.megabytes].map((cost) => cost * scale * GROWTH);
    const holds = seconds < time && megabytes <= memory;
    console.log(`${extension}, ${14 * scale} MB: ${seconds} s, ${megabytes} MB${holds ? "" : " (MISSED)"}`);
    if (!holds) process.exitCode = 1;
  }
}
