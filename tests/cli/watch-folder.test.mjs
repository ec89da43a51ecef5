// The watch folder under kills, full disks, damage and several runs.
import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARIES, scratchFile, scratchFolder, vet } from "../support/programs.mjs";
import { hold, watchFolder } from "../support/watch-folder.mjs";

// The system stops a write at this size: with a fatal signal, or else with an error, as on a full disk.
function limited(t, bytes, { isFatal }) {
  const script = `#!/usr/bin/env bash\nulimit -c 0 -f ${Math.ceil(bytes / 1024)}\n${isFatal ? "" : "trap '' XFSZ"}\nexec "$PROGRAM" "$@"\n`;
  const program = scratchFile(t, "limited", script);
  chmodSync(program, 0o755);
  return { program, env: { PROGRAM: join(BINARIES, "mcp-vet") } };
}

test("a kill in the middle of a write loses nothing, and the next run resumes", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  await folder.run(["--force"]);
  folder.age(7);
  const before = folder.text("history.json");
  const unfinished = () => readdirSync(folder.path(".")).filter((name) => name.startsWith("."));
  // First within the report, then within the history.
  for (const bytes of [1, before.length]) {
    assert.equal((await folder.run([], limited(t, bytes, { isFatal: true }))).code, "SIGXFSZ");
    assert.equal(folder.text("history.json"), before);
    assert.equal(folder.json("report.json").reports[0].verdict, "verified");
  }
  assert.equal(unfinished().length, 1);
  assert.equal((await folder.run()).code, 0);
  assert.deepEqual([folder.results().length, unfinished()], [3, []]);
});

test("a badge or an index that a kill left out is mended without a check", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  const badge = folder.text("badge.svg");
  [folder.path("badge.svg"), join(folder.out, "index.json")].forEach((file) => rmSync(file));
  assert.equal((await folder.totals()).checked, 0);
  assert.deepEqual([folder.text("badge.svg"), folder.index().length], [badge, 1]);
});

test("a full disk ends the run early and loses nothing", async (t) => {
  const folder = await watchFolder(t, ["a", "b", "c"]);
  await folder.run();
  const before = folder.text("history.json");
  const { code, stderr } = await folder.run(
    ["--force", "--jobs", "1"],
    limited(t, 1, { isFatal: false }),
  );
  assert.equal(code, 2);
  assert.match(stderr, /2 servers are left[^]*cannot write .*report\.json/);
  assert.deepEqual(
    [folder.text("history.json"), folder.index().length, readdirSync(folder.path(".")).length],
    [before, 3, 4],
  );
});

test("a damaged file is reported and kept", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  const damaged = folder.text("history.json").slice(0, 500);
  writeFileSync(folder.path("history.json"), damaged);
  writeFileSync(join(folder.out, "index.json"), "<<<<<<< HEAD");
  const { code, stderr } = await folder.run();
  assert.equal(code, 2);
  const kept = [...stderr.matchAll(/damaged.* It is kept as (.*)\.$/gm)].map(([, path]) =>
    readFileSync(path, "utf8"),
  );
  assert.deepEqual(kept, ["<<<<<<< HEAD", damaged]);
  assert.deepEqual([folder.results().length, (await folder.run()).code], [1, 0]);
});

test("files of a newer format are left alone", async (t) => {
  const folder = await watchFolder(t, ["a", "b"]);
  await folder.run();
  const newer = '{"format": 2}';
  for (const file of ["history.json", "report.json", "unreported.json"]) {
    writeFileSync(folder.path(file), newer);
    const { code, stdout, stderr } = await folder.run(["--force"]);
    const refusals = stderr.match(/needs a newer mcp-vet/g).length;
    assert.deepEqual([code, refusals, folder.text(file)], [2, 1, newer], file);
    assert.match(stdout, /1 checked/);
    rmSync(folder.path(file));
  }
  writeFileSync(join(folder.out, "index.json"), newer);
  assert.match((await folder.run()).stderr, /index\.json.*newer/);
  assert.equal(readFileSync(join(folder.out, "index.json"), "utf8"), newer);
});

test("a second run on one folder is refused", async (t) => {
  const folder = await watchFolder(t);
  const held = hold(folder.standIn, "npm");
  const first = folder.run();
  await held.arrived;
  const others = await Promise.all([folder.run(), folder.run(["--shard", "1/2"])]);
  held.release();
  for (const { code, stderr } of others)
    assert.deepEqual([code, /another `mcp-vet watch`/.test(stderr)], [2, true]);
  assert.equal((await first).code, 0);
});

const NAMES = ["a", "b", "c", "d", "e", "f"];

test("shards share a folder, and each server is in exactly one", async (t) => {
  const folder = await watchFolder(t, NAMES);
  const totals = await Promise.all(
    ["1/2", "2/2"].map((shard) => folder.totals(["--shard", shard])),
  );
  assert.ok(totals.every(({ checked, not_due }) => checked > 0 && not_due === 0));
  assert.deepEqual([totals[0].checked + totals[1].checked, folder.index().length], [6, 6]);
});

test("shard folders merge by copying and --reindex", async (t) => {
  const { standIn, list, out, index } = await watchFolder(t, NAMES);
  for (const shard of ["1/2", "2/2"]) {
    const own = scratchFolder(t);
    await vet(t, standIn.settings(), ["watch", "-", "--out", own, "--shard", shard], {
      input: list,
    });
    cpSync(own, out, { recursive: true });
  }
  standIn.requests.length = 0;
  assert.equal((await vet(t, standIn.settings(), ["watch", "--reindex", "--out", out])).code, 0);
  assert.deepEqual(
    index().map(({ title }) => title),
    NAMES.map((name) => `@invented/${name}`),
  );
  assert.deepEqual(standIn.requests, []);
});
