// A repository of 200 Go files, read from source when every reply takes 200 ms.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { check } from "../tests/support/programs.mjs";
import { SOURCES } from "../tests/support/replies.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const [FILES, LATENCY, TARGET_SECONDS, TARGET_CALLS] = [200, 200, 5, 4];

/** @param {number} index */
function goFile(index) {
  const helpers = Array.from(
    { length: 300 },
    (_, line) => `func step${index}x${line}(n int) int { return n*${line} + len("a step") }`,
  );
  const tool = `var tool${index} = mcp.NewTool("get_item_${index}", mcp.WithDescription("Looks up an item."))`;
  return [
    `tools/item${index}.go`,
    ["package tools", 'import "github.com/mark3labs/mcp-go/mcp"', tool, ...helpers, ""].join("\n"),
  ];
}

/** @type {(() => void)[]} */
const cleanUps = [];
const scope = { after: (/** @type {() => void} */ cleanUp) => cleanUps.push(cleanUp) };
const standIn = await StandIn.start(scope);
const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => goFile(index)));
files["go.mod"] = "module github.com/invented/items\nrequire a.example/wind v1.0.0\n";
standIn.publish({
  repository: { name: "invented/items", files },
  image: { name: "invented/items", tag: "1.0.0" },
});
standIn.faults = Object.fromEntries(SOURCES.map((source) => [source, () => pause(LATENCY, false)]));

try {
  const start = performance.now();
  const report = await check(scope, standIn.settings(), "ghcr.io/invented/items:1.0.0");
  const [seconds, calls] = [
    (performance.now() - start) / 1000,
    standIn.requestsTo("github").length,
  ];
  console.log(
    `A repository from source: ${report.tools.length} tools in ${seconds.toFixed(1)} s, ${calls} GitHub API calls`,
  );
  assert.ok(
    report.verdict === "verified" && seconds <= TARGET_SECONDS && calls <= TARGET_CALLS,
    "a target was missed",
  );
} finally {
  cleanUps.forEach((cleanUp) => cleanUp());
}
