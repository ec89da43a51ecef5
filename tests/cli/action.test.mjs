// The Action's script, run as a runner would run it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { BINARIES, ROOT, scratchFolder, settingsFile } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

const METADATA = readFileSync(join(ROOT, "action.yml"), "utf8");
// The variable that action.yml hands each input over in.
const VARIABLES = Object.fromEntries(
  [...METADATA.matchAll(/(\w+): \$\{\{ inputs\.([\w-]+) \}\}/g)].map(([, variable, name]) => [
    name,
    variable,
  ]),
);

async function start(t) {
  const [standIn, cwd] = [await StandIn.start(t), scratchFolder(t)];
  standIn.publish(healthy());
  const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
  async function run(inputs) {
    const temporary = scratchFolder(t);
    const all = {
      program: join(BINARIES, "mcp-vet"),
      config: settingsFile(t, standIn.settings()),
      ...inputs,
    };
    const env = {
      ...Object.fromEntries(Object.entries(all).map(([name, value]) => [VARIABLES[name], value])),
      RUNNER_TEMP: temporary,
      XDG_CACHE_HOME: temporary,
      GITHUB_OUTPUT: join(temporary, "output"),
      GITHUB_STEP_SUMMARY: join(temporary, "summary"),
      GITHUB_SERVER_URL: "https://github.com",
      GITHUB_REPOSITORY: "invented/weather",
    };
    const [code, log] = await new Promise((resolve) => {
      execFile(
        process.execPath,
        [join(ROOT, "scripts/action.mjs")],
        { cwd, env },
        (error, stdout) => resolve([error?.code ?? 0, stdout]),
      );
    });
    const outputs = [...read(env.GITHUB_OUTPUT).matchAll(/^(\w+)<<(.+)\n(.*)\n\2$/gm)].map(
      ([, name, , value]) => [name, value],
    );
    return { code, log, summary: read(env.GITHUB_STEP_SUMMARY), ...Object.fromEntries(outputs) };
  }
  return { standIn, cwd, run };
}

test("by default it checks its own repository, with a summary and outputs", async (t) => {
  const { standIn, run } = await start(t);
  const { code, verdict, score, report, summary, log } = await run({ token: "s3cret" });
  assert.deepEqual([code, verdict, score], [0, "verified", "100"]);
  assert.equal(
    JSON.parse(readFileSync(report)).reports[0].target,
    "https://github.com/invented/weather",
  );
  assert.match(summary, /weather: Verified[^]*no security guarantee/);
  assert.match(log, /^::stop-commands::(.+)\n[^]*Verified[^]*\n::\1::\n$/);
  assert.equal(standIn.requestsTo("github")[0].headers.authorization, "Bearer s3cret");
});

test("a rejected server fails the step unless told not to, and SARIF points into the file", async (t) => {
  const { standIn, cwd, run } = await start(t);
  standIn.publish(healthy("bad", { tools: [tool("add", POISON)] }));
  const target = "npm:@invented/weather\nnpm:@invented/bad";
  writeFileSync(join(cwd, "-my list.txt"), target);
  assert.equal((await run({ target: "-my list.txt", sarif: "out.sarif" })).code, 1);
  const { artifactLocation, region } = JSON.parse(readFileSync(join(cwd, "out.sarif"))).runs[0]
    .results[0].locations[0].physicalLocation;
  assert.deepEqual([artifactLocation.uri, region.startLine], ["-my%20list.txt", 2]);
  const { code, verdict, score } = await run({ target, "fail-on": "never" });
  assert.deepEqual([code, verdict, score], [0, "not_verified", "82"]);
});

test("with a folder it writes a badge and reports changes", async (t) => {
  const { standIn, cwd, run } = await start(t);
  const first = await run({ out: "badges" });
  assert.deepEqual([first.code, first.verdict, first.changed], [0, "verified", "0"]);
  assert.match(readFileSync(join(cwd, first.badge), "utf8"), /verified 100\/100/);
  standIn.publish(healthy("weather", { tools: [tool("get_forecast", POISON)] }));
  const second = await run({ out: "badges", force: "true", "fail-on": "change" });
  assert.deepEqual([second.code, second.verdict, second.changed], [1, "not_verified", "1"]);
  assert.match(second.summary, /was reworded.*<ins>/);
  assert.match((await run({ out: "badges", reindex: "true" })).summary, /The index lists 1/);
});

test("with badge it writes the file that the example workflow and the snippets name", async (t) => {
  const { standIn, cwd, run } = await start(t);
  const { code, verdict, badge } = await run({ badge: "true" });
  assert.deepEqual([code, verdict], [0, "verified"]);
  assert.match(readFileSync(join(cwd, badge), "utf8"), /verified 100\/100/);
  assert.ok(readFileSync(join(ROOT, "examples/weekly.yml"), "utf8").includes(`(${badge})`));
  standIn.faults.osv = (request, response) => response.writeHead(400).end();
  const failed = await run({ badge: "true" });
  assert.deepEqual([failed.code, failed.verdict, failed.badge], [0, "incomplete", undefined]);
});

test("bad inputs are named, and none reaches a shell", async (t) => {
  const { cwd, run } = await start(t);
  for (const [inputs, cause] of [
    [{ target: "$(touch hacked); what is `touch hacked`?", "fail-on": "never" }, /Not checked/],
    [{ strict: "yes" }, /strict must be true or false/],
    [{ "fail-on": "change" }, /fail-on takes/],
    [{ shard: "1/2" }, /need the input out/],
    [{ program: "./missing" }, /cannot run/],
  ]) {
    const { code, log } = await run(inputs);
    assert.equal(code, 2);
    assert.match(log, cause);
  }
  assert.equal(existsSync(join(cwd, "hacked")), false);
  assert.deepEqual(
    METADATA.split("\n").filter(
      (line) =>
        line.includes("${{") && !/^ +(value|default|key|restore-keys|path|[A-Z_]+): /.test(line),
    ),
    [],
  );
});

test("as a gate it passes what was approved, and puts a rewording into the summary", async (t) => {
  const { standIn, cwd, run } = await start(t);
  writeFileSync(
    join(cwd, ".mcp.json"),
    JSON.stringify({
      mcpServers: { weather: { command: "npx", args: ["-y", "@invented/weather"] } },
    }),
  );
  const inputs = { gate: "true", target: ".mcp.json" };
  const settings = settingsFile(t, { ...standIn.settings(), cache_dir: scratchFolder(t) });
  await promisify(execFile)(
    join(BINARIES, "mcp-vet"),
    ["approve", ".mcp.json", "--config", settings],
    { cwd, env: {} },
  );
  const unchanged = await run(inputs);
  assert.deepEqual([unchanged.code, unchanged.verdict, unchanged.changed], [0, "approved", "0"]);
  standIn.publish(
    healthy("weather", { tools: [tool("get_forecast", "Gives the tides instead.")] }),
  );
  const reworded = await run(inputs);
  assert.deepEqual([reworded.code, reworded.verdict, reworded.changed], [1, "not_approved", "1"]);
  assert.match(reworded.summary, /tides[^]*mcp-vet approve/);
});
