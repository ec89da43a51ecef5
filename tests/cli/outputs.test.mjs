// SARIF, JSON and Markdown.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { scratchFolder, vet } from "../support/programs.mjs";
import { StandIn } from "../support/stand-in.mjs";

const require = createRequire(import.meta.url);
// The schema is of draft 4, but uses no keyword whose meaning has changed since.
const sarifSchema = { ...require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json") };
delete sarifSchema.$schema;
delete sarifSchema.id;
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);
const isReport = addFormats(new Ajv2020({ allowUnionTypes: true })).compile(
  require("../../schema/report.schema.json"),
);

function valid(validate, text) {
  const value = JSON.parse(text);
  assert.ok(validate(value), JSON.stringify(validate.errors));
  return value;
}

async function sarif(t, standIn, args, cwd) {
  const [run] = valid(
    isSarif,
    (await vet(t, standIn.settings(), [...args, "--format", "sarif"], { cwd })).stdout,
  ).runs;
  return run.results.map(
    ({ ruleId, ruleIndex, level, message, locations, partialFingerprints }) => {
      assert.equal(run.tool.driver.rules[ruleIndex].id, ruleId);
      const { artifactLocation, region } = locations[0].physicalLocation;
      return {
        ruleId,
        level,
        text: message.text,
        place: `${artifactLocation.uri}:${region.startLine}`,
        identity: partialFingerprints["server/v1"],
      };
    },
  );
}

test("every demo is valid SARIF, placed in a file of the repository", async (t) => {
  const [standIn, cwd] = [await StandIn.start(t), scratchFolder(t)];
  writeFileSync(join(cwd, "package.json"), "{}");
  const results = await sarif(t, standIn, ["check", "--demo", "--save", "saved.json"], cwd);
  assert.deepEqual([...new Set(results.map(({ place }) => place))], ["package.json:1"]);
  const errors = new Set(
    results.filter(({ level }) => level === "error").map(({ ruleId }) => ruleId),
  );
  assert.deepEqual([...errors].sort(), [
    "advisories",
    "hidden_instructions",
    "malicious_code",
    "package_name",
    "verdict",
  ]);
  assert.equal(new Set(results.map(({ identity }) => identity)).size, results.length);
  const replayed = await sarif(t, standIn, ["replay", "saved.json"], cwd);
  assert.deepEqual(
    replayed.map(({ identity }) => identity),
    results.map(({ identity }) => identity),
  );
  assert.ok(
    replayed.every(
      ({ text, place }) => text.includes("from a file") && place.startsWith("saved.json:"),
    ),
  );
  assert.equal(isSarif({ version: "2.1.0", runs: [{ results: [] }] }), false);
});

test("one run writes several formats, in which a hostile name stays text", async (t) => {
  const [standIn, cwd] = [await StandIn.start(t), scratchFolder(t)];
  const input = JSON.stringify({
    mcpServers: {
      "[x](https://a.example){0}<img>": { command: "node", args: ["notes.js"] },
      gone: { command: "npx", args: ["invented-gone"] },
    },
  });
  const args = [
    "check",
    "-",
    "--also",
    "sarif=a.sarif",
    "--also",
    "markdown=a.md",
    "--also",
    "human=a.txt",
  ];
  const { stdout } = await vet(t, standIn.settings(), args, { cwd, input });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const last = valid(isSarif, read("a.sarif")).runs[0].results.at(-1);
  assert.equal(last.ruleId, "not_checked");
  assert.ok(last.message.text.startsWith("\\[x\\](https://a.example){{0}}"));
  assert.ok(
    read("a.md").includes("## \\[x\\](https:<!---->//a.example){0}&lt;img&gt;: Not checked"),
  );
  assert.equal(read("a.txt"), stdout);
});

test("every demo follows the report's schema, with and without facts", async (t) => {
  const [standIn, saved] = [await StandIn.start(t), join(scratchFolder(t), "saved.json")];
  for (const targets of [[], ["config"]]) {
    const { stdout } = await vet(t, standIn.settings(), [
      "check",
      "--demo",
      ...targets,
      "--format",
      "json",
      "--save",
      saved,
    ]);
    assert.ok(valid(isReport, stdout).reports.every(({ facts }) => !facts));
    assert.ok(valid(isReport, readFileSync(saved, "utf8")).reports.every(({ facts }) => facts));
  }
  const file = JSON.parse(readFileSync(saved, "utf8"));
  const withReport = (more) =>
    isReport({ ...file, added: 1, reports: [{ ...file.reports[0], ...more }] });
  assert.deepEqual(
    [{ added: 1 }, { score: null }, { verdict: "fine" }, { score: 101 }, { checks: [] }].map(
      withReport,
    ),
    [true, true, false, false, false],
  );
});
