// A stand-in with some servers, and a folder that `mcp-vet watch` writes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, vet } from "./programs.mjs";
import { healthy } from "./servers.mjs";
import { StandIn } from "./stand-in.mjs";

export async function watchFolder(test, names = ["weather"]) {
  const standIn = await StandIn.start(test);
  names.forEach((name) => standIn.publish(healthy(name)));
  const out = join(scratchFolder(test), "out");
  const list = names.map((name) => `npm:@invented/${name}\n`).join("");
  const index = () => JSON.parse(readFileSync(join(out, "index.json"))).servers;
  // The files of the first server.
  let first;
  const path = (file) => join(out, (first ??= index()[0].folder), file);
  const text = (file) => readFileSync(path(file), "utf8");
  const json = (file) => JSON.parse(text(file));
  const run = (args = [], options = {}) =>
    vet(test, standIn.settings(), ["watch", "-", "--out", out, ...args], {
      input: list,
      ...options,
    });
  return {
    standIn,
    out,
    list,
    index,
    path,
    text,
    json,
    run,
    results: () => json("history.json").results,
    async totals(args = [], options = {}) {
      const { stdout } = await run([...args, "--format", "json"], options);
      return JSON.parse(stdout.trim().split("\n").at(-1)).totals;
    },
    age(days) {
      const history = json("history.json");
      for (const result of history.results)
        result.checked_at = new Date(
          Date.parse(result.checked_at) - days * 86_400_000,
        ).toISOString();
      writeFileSync(path("history.json"), JSON.stringify(history));
    },
  };
}

export const failWith = (status, headers) => (request, response) =>
  response.writeHead(status, headers).end();

// Holds a source's replies back until `release` is called.
export function hold(standIn, source) {
  let release, arrive;
  const released = new Promise((resolve) => (release = resolve));
  const arrived = new Promise((resolve) => (arrive = resolve));
  standIn.faults[source] = () => (arrive(), released);
  return { arrived, release: () => release(false) };
}
