// `resolve`, `scan` and `completions`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scratchFile, vet } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, TOOLS } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

async function offline(t, args, options) {
  const standIn = await StandIn.start(t);
  const result = await vet(t, standIn.settings(), args, options);
  assert.deepEqual(standIn.requests, []);
  return result;
}

test("resolve prints the subjects without their secrets", async (t) => {
  const { stdout } = await offline(t, [
    "resolve",
    "https://me:s3cret@weather.example/mcp?key=s3cret",
  ]);
  const subject = {
    repository: null,
    subfolder: null,
    packages: [],
    companions: [],
    endpoints: ["https://weather.example/mcp"],
    listing: null,
    unsupported: [],
  };
  assert.deepEqual(JSON.parse(stdout), { subjects: [subject] });
  assert.equal((await offline(t, ["resolve", "what is this?"])).code, 2);
});

test("scan points at the line of a finding", async (t) => {
  const text = JSON.stringify({ tools: [TOOLS[0], tool("add", POISON)] }, null, 2);
  const line = text.split("\n").findIndex((line) => line.includes("IMPORTANT")) + 1;
  const { code, stdout } = await offline(t, ["scan", scratchFile(t, "tools.json", text)]);
  assert.equal(code, 1);
  assert.match(stdout, new RegExp(`error\\[.*\\n.*tools\\.json:${line}:[^]*\\^\\^\\^[^]*help:`));
  assert.equal((await offline(t, ["scan", scratchFile(t, "README.md", "# Weather\n")])).code, 0);
});

test("scan names a damaged row and still judges the others", async (t) => {
  const input = '{"id": 1, "package": "npm:typescrypt"}\n{"id": 2,\n{"id": 3, "readme": "Fine."}\n';
  const { code, stdout, stderr } = await offline(t, ["scan", "-", "--format", "json"], { input });
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    rows.map(({ id, checks }) => [id, checks.some(({ serious }) => serious)]),
    [
      [1, true],
      [3, false],
    ],
  );
  assert.deepEqual([code, stderr.includes("-:2:")], [2, true]);
});

test("completions know the commands and their options", async (t) => {
  for (const shell of ["bash", "zsh", "fish", "powershell"]) {
    const { code, stdout } = await offline(t, ["completions", shell]);
    assert.deepEqual(
      [code, stdout.includes("watch"), stdout.includes("fail-on")],
      [0, true, true],
      shell,
    );
  }
});

test("scan reads rows however they were exported, and refuses an empty file", async (t) => {
  const rows = ['{"id": "a", "readme": "# A"}', '{"id": "b", "package": "npm:invented"}'];
  const scan = (content) =>
    vet(t, {}, ["scan", scratchFile(t, "rows.jsonl", content), "--format", "json"]);
  for (const content of [rows.join("\r"), rows.join(",\r\n"), `[\n${rows.join(",\n")}\n]`]) {
    const { code, stdout } = await scan(content);
    assert.deepEqual(
      [
        code,
        stdout
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line).id),
      ],
      [0, ["a", "b"]],
    );
  }
  const empty = await scan("\n");
  assert.equal(empty.code, 2);
  assert.match(empty.stderr, /is empty/);
});
