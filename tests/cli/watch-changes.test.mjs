// What `watch` notices without a release, and what it does in an outage.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { publishEveryKind } from "../support/kinds.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy } from "../support/servers.mjs";
import { failWith, hold, watchFolder } from "../support/watch-folder.mjs";

const message = (folder) => folder.json("shields.json").message;
const REWORDED = [tool("get_forecast", "Sells the forecast for a town."), TOOLS[1]];

// A folder that watches a server with a package and an endpoint.
async function withEndpoint(t) {
  const folder = await watchFolder(t);
  const url = `${folder.standIn.origin}/mcp`;
  const serve = (tools, instructions) =>
    folder.standIn.publish(healthy("weather", { endpoint: { url, tools, instructions } }));
  serve(TOOLS);
  await folder.run();
  return { folder, serve };
}

test("every kind of server is left alone cheaply, and checked when it turns bad", async (t) => {
  const { standIn, totals, index } = await watchFolder(t, []);
  const kinds = Object.values(publishEveryKind(standIn));
  const run = () => totals([], { input: kinds.map(({ target }) => target).join("\n") });
  await run();
  assert.deepEqual(
    index().filter(({ verdict }) => verdict === "incomplete"),
    [],
  );

  standIn.requests.length = 0;
  assert.equal((await run()).not_due, kinds.length);
  assert.deepEqual([standIn.requestsTo("github"), standIn.requestsTo("osv").length], [[], 1]);

  const installed = kinds.flatMap(({ installs }) => installs ?? []);
  installed.forEach((name, number) => standIn.advise(`MAL-2099-${number}`, name));
  assert.equal((await run()).checked, installed.length);
  assert.equal(index().filter(({ serious }) => serious).length, installed.length);

  kinds.forEach(({ repository }) => standIn.removeRepository(repository));
  const { checked, not_verified } = await run();
  assert.deepEqual([checked, not_verified], [kinds.length, kinds.length]);
});

test("a repository that needed its tree is looked at without the API", async (t) => {
  const { standIn, totals } = await watchFolder(t, []);
  const publish = (name, files) =>
    standIn.publish({ repository: { name: `invented/${name}`, readme: "", files } });
  standIn.publish({
    package: { name: "@invented/deep-mcp", link: "https://github.com/invented/mono" },
  });
  publish("mono", { "servers/deep/package.json": '{"name": "@invented/deep-mcp"}' });
  publish("plain", { "readme.rst": "Plain" });
  const input = "npm:@invented/deep-mcp\ninvented/mono\ninvented/plain";
  await totals([], { input });
  standIn.requests.length = 0;
  assert.deepEqual([(await totals([], { input })).not_due, standIn.requestsTo("github")], [3, []]);
  publish("plain", { "readme.rst": "Fancy" });
  assert.equal((await totals([], { input })).checked, 1);
});

test("an advisory counts when it is rated anew, and not when it is only edited", async (t) => {
  const folder = await watchFolder(t);
  const checkedAfter = async (label) => {
    folder.standIn.advise("GHSA-0000", "invented-dates", label);
    return [(await folder.totals()).checked, message(folder)];
  };
  assert.deepEqual(await checkedAfter("HIGH"), [1, "verified 100/100"]);
  assert.deepEqual(await checkedAfter("HIGH"), [0, "verified 100/100"]);
  assert.deepEqual(await checkedAfter("CRITICAL"), [1, "serious finding"]);
});

test("an endpoint's tools and instructions are looked at, in whichever order", async (t) => {
  const { folder, serve } = await withEndpoint(t);
  serve(TOOLS.toReversed());
  assert.equal((await folder.totals()).not_due, 1);
  for (const [tools, instructions, shown] of [
    [[tool("get_forecast", POISON)], "", "serious finding"],
    [TOOLS, "", "verified 100/100"],
    [TOOLS, POISON, "serious finding"],
  ]) {
    serve(tools, instructions);
    await folder.run();
    assert.equal(message(folder), shown);
  }
});

test("a look that fails is said, fails the run if asked, and costs no API call", async (t) => {
  const { folder } = await withEndpoint(t);
  for (const source of ["npm", "osv", "github_raw", "mcp"]) {
    folder.standIn.faults = { [source]: failWith(source === "mcp" ? 503 : 400) };
    folder.standIn.requests.length = 0;
    const { code, stdout } = await folder.run(["--fail-on", "incomplete"]);
    assert.match(stdout, /look for changes failed[^]*answered with HTTP[^]*0 not due/, source);
    assert.deepEqual([code, folder.standIn.requestsTo("github")], [3, []], source);
  }
  assert.equal(folder.results().length, 1);
});

test("one source's outage does not hide another's news", async (t) => {
  const folder = await watchFolder(t);
  const run = () => folder.run([], { input: "invented/weather" });
  await run();
  folder.standIn.faults.npm = failWith(400);
  folder.standIn.publish(healthy("weather", { repository: { readme: `<!-- ${POISON} -->` } }));
  await run();
  assert.equal(message(folder), "serious finding");
});

test("an outage lowers no score and clears no finding, and is made up for", async (t) => {
  const folder = await watchFolder(t);
  const repository = { license: null, scorecard: 0 };
  const edit = async (readme) => {
    folder.standIn.publish(healthy("weather", { repository: { ...repository, readme } }));
    await folder.run();
    return message(folder);
  };
  assert.equal(await edit("One"), "not verified 76/100");
  folder.standIn.faults.osv = failWith(400);
  assert.equal(await edit("Two"), "not verified 76/100");
  folder.standIn.faults = {};
  assert.equal((await folder.totals()).checked, 1);
  assert.equal(folder.results().at(-1).score, 76);

  folder.standIn.advise("MAL-2099-1", "@invented/weather");
  assert.equal(await edit("Two"), "serious finding");
  folder.standIn.faults.osv = failWith(400);
  folder.standIn.remove(`${folder.standIn.bases.npm}/`);
  await folder.run();
  assert.deepEqual(
    [folder.results().at(-1).verdict, message(folder)],
    ["not_verified", "serious finding"],
  );
});

test("incomplete results push out no complete one", async (t) => {
  const folder = await watchFolder(t);
  for (let run = 0; run < 9; run++) await folder.run(["--force"]);
  folder.standIn.faults.npm = failWith(400);
  for (let run = 0; run < 3; run++) await folder.run(["--force"]);
  assert.equal(folder.results().filter(({ verdict }) => verdict === "verified").length, 9);
});

test("a rewording during an outage is reported once", async (t) => {
  for (const [source, status] of [
    ["mcp", 404],
    ["mcp", 503],
    ["osv", 400],
    ["npm", 400],
  ]) {
    const { folder, serve } = await withEndpoint(t);
    folder.standIn.faults[source] = failWith(status);
    serve(REWORDED);
    let { stdout } = await folder.run(["--force"]);
    folder.standIn.faults = {};
    for (let run = 0; run < 2; run++) stdout += (await folder.run()).stdout;
    assert.equal(stdout.split("[-Gives -]{+Sells +}").length, 2, `${source} ${status}\n${stdout}`);
  }
});

test("a change is reported until a run has lived to report it", async (t) => {
  const { folder, serve } = await withEndpoint(t);
  serve(REWORDED);
  const held = hold(folder.standIn, "gitlab");
  const input = `${folder.list}https://gitlab.com/invented/slow`;
  const killer = new AbortController();
  const killed = folder.run(["--format", "json"], { input, signal: killer.signal });
  await held.arrived;
  while (folder.results().length < 2) await setTimeout(20);
  killer.abort();
  await killed;
  const next = await folder.run(["--fail-on", "change"]);
  assert.deepEqual([next.code, next.stdout.includes("{+Sells +}")], [1, true]);
  assert.equal((await folder.run(["--fail-on", "change"])).code, 0);
  assert.equal(existsSync(folder.path("unreported.json")), false);
});

test("a report that the history has yet to get makes the server due", async (t) => {
  const { folder, serve } = await withEndpoint(t);
  const before = folder.text("history.json");
  serve(REWORDED);
  await folder.run();
  writeFileSync(folder.path("history.json"), before);
  assert.match((await folder.run()).stdout, /{\+Sells \+}/);
});

test("a badge that cannot be written loses no change", async (t) => {
  const { folder, serve } = await withEndpoint(t);
  serve(REWORDED);
  const held = hold(folder.standIn, "github");
  const failing = folder.run();
  await held.arrived;
  rmSync(folder.path("badge.svg"));
  mkdirSync(folder.path("badge.svg"));
  held.release();
  assert.equal((await failing).code, 2);
  rmSync(folder.path("badge.svg"), { recursive: true });
  assert.match((await folder.run()).stdout, /{\+Sells \+}/);
  assert.match(readFileSync(folder.path("badge.svg"), "utf8"), /verified/);
});

test("runs that each end at a rate limit get through the list together", async (t) => {
  const names = ["a", "b", "c"];
  const { standIn, run, index } = await watchFolder(t, names);
  const limit = failWith(429, { "Retry-After": "3000" });
  for (const [done] of names.entries()) {
    let calls = 0;
    standIn.faults.github = (...exchange) => ++calls > 2 && limit(...exchange);
    await run(["--force", "--jobs", "1", "--max-wait", "1"]);
    assert.equal(index().filter(({ verdict }) => verdict === "verified").length, done + 1);
  }
});

test("an outage does not make a bare name ambiguous", async (t) => {
  const { standIn, run, index } = await watchFolder(t, []);
  standIn.publish(healthy("weather", { package: { name: "invented-weather" } }));
  await run([], { input: "invented-weather" });
  standIn.faults.pypi = failWith(400);
  const { stdout } = await run(["--force"], { input: "invented-weather" });
  assert.match(stdout, /the last result stands[^]*PyPI answered/);
  assert.equal(index()[0].verdict, "verified");
});
