// A gate on 200 unchanged servers: what it downloads, and how many of GitHub's API calls it makes.
import assert from "node:assert/strict";
import { scratchFolder, vet } from "../tests/support/programs.mjs";
import { healthy } from "../tests/support/servers.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const SERVERS = 200;
const CALLS_OF_A_WORKFLOW_TOKEN = 1000;

/** @type {(() => void)[]} */
const cleanUps = [];
const scope = { after: (/** @type {() => void} */ cleanUp) => cleanUps.push(cleanUp) };
const standIn = await StandIn.start(scope);
const names = Array.from({ length: SERVERS }, (_, index) => `server-${index}`);
names.forEach((name) => standIn.publish(healthy(name)));
const entries = names.map((name) => [name, { command: "npx", args: ["-y", `@invented/${name}`] }]);
const cwd = scratchFolder(scope);
const options = {
  input: JSON.stringify({ mcpServers: Object.fromEntries(entries) }),
  cwd,
  env: { XDG_CACHE_HOME: cwd },
};

try {
  assert.equal((await vet(scope, standIn.settings(), ["approve", "-"], options)).code, 0);
  standIn.requests.length = 0;
  const start = performance.now();
  assert.equal((await vet(scope, standIn.settings(), ["gate", "-"], options)).code, 0);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const downloads = standIn.requests.filter(({ url }) => url.endsWith(".tgz")).length;
  const calls = standIn.requestsTo("github").length;
  console.log(
    `Gate on ${SERVERS} servers: ${seconds} s, ${downloads} archives downloaded, ${calls} GitHub API calls`,
  );
  assert.ok(downloads === 0 && calls <= CALLS_OF_A_WORKFLOW_TOKEN, "a target was missed");
} finally {
  cleanUps.forEach((cleanUp) => cleanUp());
}
