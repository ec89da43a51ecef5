// The hook on a command that is not its business, from the start of the process to its end.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { BINARIES } from "../tests/support/programs.mjs";

const RUNS = 101;
const TARGET_MS = 10;

const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "npm test" } });
const times = Array.from({ length: RUNS }, () => {
  const start = performance.now();
  // There is no such file, so a run that went on to check anything would ask instead.
  const args = ["hook", "--config", "absent.json"];
  const { status, stdout } = spawnSync(join(BINARIES, "mcp-vet"), args, { input });
  assert.deepEqual([status, stdout.length], [0, 0]);
  return performance.now() - start;
});
const median = times.sort((one, other) => one - other)[RUNS >> 1];
console.log(`Hook on another command: median ${median.toFixed(1)} ms of ${RUNS} runs`);
assert.ok(median < TARGET_MS, "a target was missed");
