// `mcp-vet tools` on packages of the largest usual size, and of ten times that. Needs GNU time.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { TOOL_COUNT, largePackage } from "../tests/support/large-packages.mjs";
import { BINARIES } from "../tests/support/programs.mjs";

const RUNS = 3;
const CASES = [
  { scale: 1, limits: { seconds: 1, megabytes: 300 } },
  { scale: 10, limits: { seconds: 8, megabytes: 500 } },
  // The worst case has no target. It shows what parsing costs.
  { scale: 1, allRelevant: true },
];

function measure(input) {
  const { stdout, stderr } = spawnSync(
    "/usr/bin/time",
    ["-f", "%e %M", join(BINARIES, "mcp-vet"), "tools", "-"],
    { input, encoding: "utf8" },
  );
  if (JSON.parse(stdout).tools.length !== TOOL_COUNT) throw new Error("not every tool was found");
  const [seconds, kilobytes] = stderr.trim().split(" ").map(Number);
  return { seconds, megabytes: Math.round(kilobytes / 1000) };
}

for (const extension of ["js", "py"]) {
  for (const { scale, allRelevant, limits } of CASES) {
    const input = largePackage(extension, scale, { allRelevant });
    const { seconds, megabytes } = Array.from({ length: RUNS }, () => measure(input)).sort(
      (a, b) => a.seconds - b.seconds,
    )[RUNS >> 1];
    const holds = !limits || (seconds < limits.seconds && megabytes <= limits.megabytes);
    console.log(
      `${extension}, ${14 * scale} MB${allRelevant ? ", all parsed" : ""}: ${seconds} s, ${megabytes} MB${holds ? "" : " (MISSED)"}`,
    );
    if (!holds) process.exitCode = 1;
  }
}
