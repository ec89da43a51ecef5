// Each way to install, used from outside the checkout. Needs `make quick`; installs the last commit.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { BINARIES, ROOT, SITE, scratchFolder, serve, vet } from "./support/programs.mjs";
import { TOOLS, healthy } from "./support/servers.mjs";
import { StandIn } from "./support/stand-in.mjs";

const run = promisify(execFile);

async function assertWorks(t, program) {
  const standIn = await StandIn.start(t);
  standIn.publish(healthy());
  const check = (...args) =>
    vet(t, standIn.settings(), ["check", ...args, "--format", "json"], {
      program,
      cwd: scratchFolder(t),
    });

  const demo = await check("--demo");
  assert.ok(
    ["verified", "not_verified"].every((verdict) =>
      demo.reports?.some((report) => report.verdict === verdict),
    ),
    demo.stderr,
  );
  assert.deepEqual(standIn.requests, []);

  const { code, reports, stderr } = await check("invented/weather");
  assert.equal(code, 0, stderr);
  // The tools come from the archive, which the program reads by running itself.
  assert.deepEqual(
    reports[0].tools.map(({ name }) => name).sort(),
    TOOLS.map(({ name }) => name).sort(),
  );
}

test("the release archive", async (t) => {
  const [packed, unpacked] = [scratchFolder(t), scratchFolder(t)];
  const { stdout } = await run(join(ROOT, "scripts/package"), [BINARIES, SITE, packed]);
  await run("tar", ["-xzf", stdout.trim(), "-C", unpacked, "--strip-components", "1"]);
  assert.deepEqual(readdirSync(unpacked).sort(), [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "SECURITY.md",
    "completions",
    "docs",
    "mcp-vet",
    "mcp-vet-proxy",
    "site",
  ]);
  assert.deepEqual(JSON.parse(readFileSync(join(unpacked, "site/config.json"), "utf8")), {});
  assert.match(readFileSync(join(unpacked, "completions/mcp-vet.bash"), "utf8"), /--strict/);
  await assertWorks(t, join(unpacked, "mcp-vet"));

  // The checkout has a site too, so only a file that it lacks shows which one is served.
  writeFileSync(join(unpacked, "site/unpacked.txt"), "");
  const settings = (await StandIn.start(t)).settings();
  const start = (program, args) =>
    serve(t, settings, args, relative(BINARIES, join(unpacked, program)));
  const [site, proxy] = [await start("mcp-vet", ["serve"]), await start("mcp-vet-proxy", [])];
  for (const url of [site.url, `${site.url}unpacked.txt`, `${proxy.url}health`])
    assert.equal((await fetch(url)).status, 200, url);
});

test("the wheel and the npm package", async (t) => {
  const [packed, cwd] = [scratchFolder(t), scratchFolder(t)];
  const { stdout } = await run(join(ROOT, "scripts/package-program"), [BINARIES, packed]);
  const [wheel, tarball] = stdout.trim().split("\n");

  await run("python3", ["-m", "venv", "python"], { cwd });
  await run(join(cwd, "python/bin/pip"), ["install", "--no-index", wheel], { cwd });
  await assertWorks(t, join(cwd, "python/bin/mcp-vet"));

  const prefix = ["--global", "--prefix", join(cwd, "node")];
  await run("npm", ["install", "--offline", "--no-audit", ...prefix, tarball], { cwd });
  await assertWorks(t, join(cwd, "node/bin/mcp-vet"));
});

// Last, since it moves the program out of the target folder.
test("cargo install", async (t) => {
  const root = scratchFolder(t);
  // The checkout's target folder has the dependencies already.
  const env = { ...process.env, CARGO_TARGET_DIR: join(ROOT, "target") };
  await run(
    "cargo",
    [
      "install",
      "--quiet",
      "--locked",
      "--debug",
      "--root",
      root,
      "--git",
      pathToFileURL(ROOT).href,
      "mcp-vet",
    ],
    { cwd: root, env },
  );
  await assertWorks(t, join(root, "bin/mcp-vet"));
});
