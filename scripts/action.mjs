// The script of action.yml: runs `check`, `gate`, `watch` or `badge`, then writes the job summary and the outputs.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ verdict: string, score: number | null, policy_violations?: unknown[], policy_open?: unknown[] }} Result */
/** @typedef {Record<string, string | number>} Outputs */

const UNUSABLE = 2;
const INCOMPLETE = 3;
// GitHub drops a summary of more than 1 MiB.
const SUMMARY_BYTES = 1_000_000;

const {
  RUNNER_TEMP = "",
  GITHUB_OUTPUT = "",
  GITHUB_STEP_SUMMARY = "",
  GITHUB_SERVER_URL,
  GITHUB_REPOSITORY,
} = process.env;

/** @param {string} name */
const input = (name) => (process.env[`INPUT_${name.toUpperCase().replace("-", "_")}`] ?? "").trim();

/** @param {string} name */
const option = (name) => (input(name) ? [`--${name}=${input(name)}`] : []);

/** @param {string} name */
function flag(name) {
  if (!/^(true|false|)$/i.test(input(name)))
    throw new Error(`the input ${name} must be true or false`);
  return input(name).toLowerCase() === "true" ? [`--${name}`] : [];
}

/**
 * @param {string[]} known
 * @param {string} otherwise
 */
function failures(known, otherwise) {
  const asked = (input("fail-on") || otherwise)
    .split(/[\s,]+/)
    .filter((name) => name && name !== "never");
  if (asked.some((name) => !known.includes(name)))
    throw new Error(`here the input fail-on takes ${known.join(", ")} or never`);
  return asked;
}

const target = () => input("target") || `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;

/**
 * Runs the program with the target on its standard input, and gives its exit code.
 * @param {string[]} args
 */
function run(args) {
  const program = input("program") || join(RUNNER_TEMP, "mcp-vet", "bin", "mcp-vet");
  // The log quotes servers' text, which must not pass for workflow commands.
  const resume = randomUUID();
  console.log(`::stop-commands::${resume}`);
  const { status, pid } = spawnSync(program, args, {
    input: target(),
    stdio: ["pipe", "inherit", "inherit"],
  });
  console.log(`::${resume}::`);
  if (!pid) throw new Error(`cannot run ${program}`);
  return status ?? UNUSABLE;
}

/**
 * Runs the program, and adds its Markdown to the job summary.
 * @param {"check" | "gate" | "watch"} command
 * @param {string[]} args
 * @param {boolean} takesTarget
 */
function vet(command, args, takesTarget) {
  const scratch = mkdtempSync(join(RUNNER_TEMP, "mcp-vet-"));
  const [report, summary] = [
    join(scratch, command === "watch" ? "results.jsonl" : "report.json"),
    join(scratch, "summary.md"),
  ];
  const named = takesTarget ? ["--", existsSync(target()) ? target() : "-"] : [];
  const outputs = [`--also=json=${report}`, `--also=markdown=${summary}`];
  const code = run([
    command,
    ...args,
    ...flag("strict"),
    ...option("config"),
    ...outputs,
    ...named,
  ]);
  if (!existsSync(summary)) throw new Error("mcp-vet gave no result; the log above says why");

  const text = readFileSync(summary);
  const cut = () =>
    `${text.subarray(0, text.lastIndexOf("\n", SUMMARY_BYTES))}\n\nThe rest is in the log.\n`;
  appendFileSync(GITHUB_STEP_SUMMARY, text.length > SUMMARY_BYTES ? cut() : text);
  return { code, report };
}

/**
 * @param {Result[]} results
 * @param {boolean} isAnyUnchecked
 */
function worst(results, isAnyUnchecked) {
  const verdicts = [
    ...results.map(({ verdict }) => verdict),
    ...(isAnyUnchecked ? ["incomplete"] : []),
  ];
  const scores = results.flatMap(({ score }) => score ?? []).sort((one, other) => one - other);
  return {
    verdict:
      ["not_verified", "incomplete", "verified"].find((verdict) => verdicts.includes(verdict)) ??
      "",
    score: scores[0] ?? "",
  };
}

/** @returns {[number, Outputs]} */
function check() {
  const stray = [...option("shard"), ...flag("registry"), ...flag("reindex")];
  if (stray.length) throw new Error("the inputs shard, registry and reindex need the input out");
  const failOn = failures(["not-verified", "incomplete", "policy"], "not-verified,incomplete");
  const { code, report } = vet(
    "check",
    input("sarif") ? [`--also=sarif=${input("sarif")}`] : [],
    true,
  );
  /** @type {{ reports: Result[], unchecked?: unknown[] }} */
  const { reports, unchecked } = JSON.parse(readFileSync(report, "utf8"));
  /** @param {string} wanted */
  const has = (wanted) => reports.some(({ verdict }) => verdict === wanted);
  // Whoever sets a policy wants it kept, so only `never` excuses it.
  const isAgainstPolicy = reports.some(
    (result) => result.policy_violations?.length || result.policy_open?.length,
  );
  const fails =
    (failOn.length > 0 && isAgainstPolicy) ||
    (failOn.includes("not-verified") && has("not_verified")) ||
    (failOn.includes("incomplete") && (has("incomplete") || unchecked));
  return [code === UNUSABLE || fails ? code : 0, { ...worst(reports, Boolean(unchecked)), report }];
}

/** @returns {[number, Outputs]} */
function watch() {
  if (input("sarif")) throw new Error("the inputs sarif and out do not go together");
  const failOn = failures(["not-verified", "incomplete", "change", "policy"], "never").map(
    (name) => `--fail-on=${name}`,
  );
  const others = [...flag("registry"), ...flag("reindex")];
  const { code, report } = vet(
    "watch",
    [...others, ...option("out"), ...option("shard"), ...flag("force"), ...failOn],
    !others.length,
  );
  /** @type {{ server?: Result & { folder: string }, unchecked?: unknown, changes?: unknown[] }[]} */
  const lines = readFileSync(report, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const servers = lines.flatMap(({ server }) => server ?? []);
  const badge = servers.length === 1 ? join(input("out"), servers[0].folder, "badge.svg") : "";
  const changed = lines.filter(({ changes }) => changes?.length).length;
  return [
    code,
    {
      ...worst(
        servers,
        lines.some(({ unchecked }) => unchecked),
      ),
      report,
      changed,
      badge,
    },
  ];
}

/** @returns {[number, Outputs]} */
function gate() {
  if (!input("target")) throw new Error("the input gate needs the input target, such as .mcp.json");
  if (input("out") || flag("strict").length)
    throw new Error("the input gate goes with neither out nor strict");
  const failOn = failures(["not-verified", "incomplete"], "not-verified,incomplete");
  const sarif = input("sarif") ? [`--also=sarif=${input("sarif")}`] : [];
  const { code, report } = vet("gate", [...option("lock"), ...sarif], true);
  /** @type {{ servers: { ruling: string }[] }} The worst is the first. */
  const { servers } = JSON.parse(readFileSync(report, "utf8"));
  const verdict = servers[0]?.ruling ?? "approved";
  const isExcused = !failOn.includes(verdict === "unknown" ? "incomplete" : "not-verified");
  const changed = servers.filter(({ ruling }) => ruling === "not_approved").length;
  return [isExcused ? 0 : code, { verdict, report, changed }];
}

/** @returns {[number, Outputs]} */
function badge() {
  if (input("out") || flag("strict").length)
    throw new Error("the input badge goes with neither out nor strict");
  const failOn = failures(["not-verified", "incomplete"], "never");
  const code = run(["badge", ...option("config"), "--", existsSync(target()) ? target() : "-"]);
  if (code === INCOMPLETE)
    return [failOn.includes("incomplete") ? code : 0, { verdict: "incomplete" }];
  if (code !== 0) throw new Error("mcp-vet wrote no badge; the log above says why");
  /** @type {Result} */
  const shown = JSON.parse(readFileSync(".mcp-vet/record.json", "utf8")).record.shown;
  const fails = failOn.includes("not-verified") && shown.verdict === "not_verified";
  return [fails ? 1 : 0, { ...worst([shown], false), badge: ".mcp-vet/badge.svg" }];
}

try {
  const checkOrWatch = input("out") ? watch : check;
  const mode = flag("badge").length ? badge : checkOrWatch;
  const [code, outputs] = flag("gate").length ? gate() : mode();
  const end = randomUUID();
  appendFileSync(
    GITHUB_OUTPUT,
    Object.entries(outputs)
      .map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`)
      .join(""),
  );
  process.exitCode = code;
} catch (error) {
  console.log(
    `::error::${(error instanceof Error ? error.message : String(error)).replace(/\s+/g, " ")}`,
  );
  process.exitCode = UNUSABLE;
}
