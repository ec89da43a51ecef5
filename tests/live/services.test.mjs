// Checks one server of each kind, natively and from a browser, and names each source that fails.
// With MCP_VET_LIVE=1 these are well-known servers on the real services, and otherwise stand-ins.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, openPage } from "../support/browser.mjs";
import { publishEveryKind } from "../support/kinds.mjs";
import { serve, vet } from "../support/programs.mjs";
import { StandIn } from "../support/stand-in.mjs";
import { failWith } from "../support/watch-folder.mjs";

const IS_LIVE = process.env.MCP_VET_LIVE === "1";
const WELL_KNOWN = {
  npm: "npm:@modelcontextprotocol/server-filesystem",
  pypi: "pypi:mcp-server-fetch",
  image: "docker run ghcr.io/github/github-mcp-server",
  bundle: "https://github.com/jkawamoto/mcp-florence2/releases/download/v0.3.2/mcp-florence2.mcpb",
  go: "go run github.com/grafana/mcp-grafana/cmd/mcp-grafana@latest",
  cargo: "cargo install tfmcp",
  nuget: "dnx Community.Mcp.DotNet",
  git: "npx github:GLips/Figma-Context-MCP#main",
  hosted: "https://learn.microsoft.com/api/mcp",
};
// What a page is known to need the proxy for, even when the source has it.
const WITHOUT_CORS = /^(images|downloads)\/|\/attestations\//;

const browser = await launch({ mayResolveNames: IS_LIVE });
after(() => browser.close());

async function standIns(t) {
  const standIn = await StandIn.start(t);
  const kinds = Object.entries(publishEveryKind(standIn));
  const targets = Object.fromEntries(kinds.map(([kind, { target }]) => [kind, target]));
  return { standIn, settings: standIn.settings(), targets };
}

const services = (t) => (IS_LIVE ? { settings: {}, targets: WELL_KNOWN } : standIns(t));
const token = IS_LIVE ? { GITHUB_TOKEN: process.env.GITHUB_TOKEN ?? "" } : {};

// Each of the two gives the problems that it met.
async function natively(t, settings, target) {
  const args = ["check", target, "--format", "json"];
  const { reports, stderr } = await vet(t, settings, args, { env: token });
  if (reports?.length !== 1) return [`no single report: ${stderr}`];
  const [{ outages, tools }] = reports;
  const failed = outages.map(({ source, cause }) => `${source}: ${JSON.stringify(cause)}`);
  return failed.length || tools.length ? failed : ["every source answered, but no tool was seen"];
}

async function inBrowser(t, site, target) {
  const page = await openPage(t, browser);
  const problems = [];
  page.context().on("response", (response) => {
    const route = response.url().split("/relay/")[1];
    if (route && response.ok() && !WITHOUT_CORS.test(route)) {
      problems.push(`${route.split("/")[0]}: a page may not read ${route}`);
    }
  });
  await page.goto(`${site}?target=${encodeURIComponent(target)}`);
  await page.locator("[data-verdict]").first().waitFor();
  const unavailable = page.locator("[data-check][data-status=unavailable]");
  return [...problems, ...(await unavailable.allTextContents())];
}

test("every kind of server", async (t) => {
  const { settings, targets } = await services(t);
  const { url } = await serve(t, settings);
  assert.deepEqual(Object.keys(targets), Object.keys(WELL_KNOWN));
  for (const [kind, target] of Object.entries(targets)) {
    await t.test(`${kind}, natively`, async (t) => {
      assert.deepEqual(await natively(t, settings, target), []);
    });
    await t.test(`${kind}, from a browser`, async (t) => {
      assert.deepEqual(await inBrowser(t, url, target), []);
    });
  }
});

test("a source that fails, or that a page may not read, is named", async (t) => {
  const { standIn, settings, targets } = await standIns(t);
  const { url } = await serve(t, settings);
  standIn.faults.osv = failWith(400);
  standIn.faults.scorecard = (request, response) => response.end('{"score": 9, "date": "2026"}');
  assert.deepEqual(await natively(t, settings, targets.npm), ['osv: {"status":400}']);
  const problems = (await inBrowser(t, url, targets.npm)).join("\n");
  assert.match(problems, /^scorecard: a page may not read[^]*OSV answered with HTTP 400/);
});
