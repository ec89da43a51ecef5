// Runs the built programs, always with settings that point at a loopback stand-in.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
// Tests take the quick build and benchmarks that of `make dist`, unless MCP_VET_BUILD says which.
const BUILDS = { quick: ["target/debug", "target/site"], dist: ["target/release", "dist"] };
const isBenchmark = basename(dirname(process.argv[1] ?? "")) === "benches";
export const BUILD = process.env.MCP_VET_BUILD ?? (isBenchmark ? "dist" : "quick");
const [binaries, site] = BUILDS[BUILD];
export const BINARIES = process.env.MCP_VET_BINARIES ?? join(ROOT, binaries);
export const SITE = join(ROOT, site);

const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(GITHUB_|GH_TOKEN|NO_COLOR|CLICOLOR)/.test(name),
  ),
);

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-vet-"));
  test?.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(test, name, content) {
  const path = join(scratchFolder(test), name);
  writeFileSync(path, content);
  return path;
}

export function settingsFile(test, settings) {
  return scratchFile(test, "config.json", JSON.stringify(settings));
}

// Gives { code, stdout, stderr }, and `reports` if the output is a report file.
export function vet(
  test,
  settings,
  args,
  { input = "", env = {}, cwd, signal, program = join(BINARIES, "mcp-vet") } = {},
) {
  return new Promise((resolve) => {
    const options = { env: { ...INHERITED, ...env }, cwd, maxBuffer: 1 << 28 };
    const child = execFile(
      program,
      [...args, "--config", settingsFile(test, settings)],
      options,
      (error, stdout, stderr) => {
        const reports = /^{\s*"format"/.test(stdout) ? JSON.parse(stdout).reports : undefined;
        resolve({ code: error?.code ?? error?.signal ?? 0, stdout, stderr, reports });
      },
    );
    signal?.addEventListener("abort", () => child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
  });
}

export async function check(test, settings, ...args) {
  const { reports, stderr } = await vet(test, settings, ["check", ...args, "--format", "json"]);
  if (reports?.length !== 1) throw new Error(`expected one report: ${stderr}`);
  return reports[0];
}

export function statuses(report) {
  return Object.fromEntries(
    report.checks.map(({ id, status, serious }) => [id, serious ? "serious" : status]),
  );
}

// Starts `mcp-vet serve`, or with `program` the proxy alone. Gives { url, child, log }.
export async function serve(test, settings, args = ["serve", "--site", SITE], program = "mcp-vet") {
  const all = [...args, "--config", settingsFile(test, settings), "--listen", "127.0.0.1:0"];
  const child = spawn(join(BINARIES, program), all, {
    env: INHERITED,
    stdio: ["ignore", "ignore", "pipe"],
  });
  test?.after(() => child.kill("SIGKILL"));
  const log = [];
  const listening = new Promise((resolve) =>
    createInterface(child.stderr).on("line", (line) => {
      log.push(line);
      if (line.startsWith("Listening on ")) resolve(line.slice("Listening on ".length));
    }),
  );
  const url = await Promise.race([listening, once(child, "close").then(() => undefined)]);
  if (!url) throw new Error(`the server did not start: ${log.join("\n")}`);
  return { url, child, log };
}
