// Live badges, and the files that `serve` adds to the site.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scratchFile, scratchFolder, serve } from "../support/programs.mjs";
import { healthy } from "../support/servers.mjs";
import { failWith, hold, watchFolder } from "../support/watch-folder.mjs";

const WEATHER = "npm:@invented/weather";

async function start(t, args = [], folder = undefined) {
  const { standIn } = folder ?? (await watchFolder(t, ["weather", "tides"]));
  const site = scratchFolder(t);
  for (const path of ["index.html", "config.json", "app-0123/page.js"]) {
    mkdirSync(dirname(join(site, path)), { recursive: true });
    writeFileSync(join(site, path), "{}");
  }
  const { url, log } = await serve(t, standIn.settings(), ["serve", "--site", site, ...args]);
  const get = (target, headers, kind = "svg") => fetch(`${url}badge.${kind}?target=${encodeURIComponent(target)}`, { headers });
  const message = async (target = WEATHER) => (await (await get(target, {}, "json")).json()).message;
  const checks = () => standIn.requests.filter(({ url }) => url.endsWith(".tgz")).length;
  return { standIn, url, log, get, message, checks };
}

async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}

test("concurrent requests share one check, and a badge is revalidated by its ETag", async (t) => {
  const { get, checks } = await start(t);
  const replies = await Promise.all([WEATHER, "npx -y @invented/weather@latest"].flatMap((target) => Array.from({ length: 10 }, () => get(target))));
  const bodies = new Set(await Promise.all(replies.map((reply) => reply.text())));
  assert.deepEqual([bodies.size, checks()], [1, 1]);
  assert.match([...bodies][0], /^<svg .*>verified 100\/100</);
  const { headers } = replies[0];
  const wanted = ["content-type", "cache-control", "content-security-policy", "x-content-type-options"];
  assert.deepEqual(wanted.map((name) => headers.get(name)), ["image/svg+xml; charset=utf-8", "no-cache", "default-src 'none'; sandbox", "nosniff"]);
  assert.equal((await get(WEATHER, { "If-None-Match": `"other", W/${headers.get("etag")}` })).status, 304);
  assert.equal((await get(WEATHER, { "If-None-Match": '"other"' })).status, 200);
});

const EAGER = ["--badge-refresh", "0", "--target-limit", "100000", "--client-limit", "100000"];
const WORSE = healthy("weather", { repository: { scorecard: 0 }, package: { version: "2.0.0" } });

test("the last result is served while it refreshes", { timeout: 60_000 }, async (t) => {
  const { standIn, message } = await start(t, EAGER);
  await message();
  const held = hold(standIn, "npm");
  standIn.publish(WORSE);
  assert.equal(await message(), "verified 100/100");
  await held.arrived;
  assert.equal(await message(), "verified 100/100");
  held.release();
  await until(async () => (await message()) === "verified 82/100");
});

test("an incomplete run never replaces a good badge", { timeout: 60_000 }, async (t) => {
  const { standIn, message, checks } = await start(t, EAGER);
  await message();
  standIn.faults.osv = failWith(400);
  standIn.publish(WORSE);
  // A third check starts only after the second has ended.
  await until(async () => {
    assert.equal(await message(), "verified 100/100");
    return checks() >= 3;
  });
  assert.equal(await message("npm:@invented/weather@2.0.0"), "incomplete");
});

test("the cache is bounded", async (t) => {
  const { message, checks } = await start(t, ["--badge-cache", "1"]);
  for (const target of [WEATHER, WEATHER, "npm:@invented/tides", WEATHER]) await message(target);
  assert.equal(checks(), 3);
});

test("a new check needs admission, and a cached badge does not", async (t) => {
  const { get, checks } = await start(t, ["--client-limit", "1"]);
  const replies = await Promise.all([get(WEATHER), get("npm:@invented/tides")]);
  const [admitted, refused] = replies.sort((one, other) => one.status - other.status);
  assert.deepEqual([refused.status, refused.headers.get("cache-control"), refused.headers.get("retry-after")], [429, "no-store", "60"]);
  assert.deepEqual([(await fetch(admitted.url)).status, checks()], [200, 1]);
});

test("a target is text: never a file, and no secret or name of it is kept", async (t) => {
  const { standIn, url, log, get } = await start(t);
  for (const target of ["", "<script>alert(1)</script>", scratchFile(t, "list.txt", WEATHER), `${WEATHER}\nnpm:other`, `npm:${"a".repeat(3000)}`]) {
    const reply = await get(target);
    assert.deepEqual([reply.status, /target not understood/.test(await reply.text())], [400, true], target);
  }
  assert.equal((await fetch(`${url}badge.svg`)).status, 400);
  assert.deepEqual(standIn.requests, []);
  const badge = await (await get(JSON.stringify({ mcpServers: { s3cret: { url: `${standIn.origin}/mcp?key=s3cret` } } }))).text();
  assert.match(badge, /not verified/);
  assert.doesNotMatch(badge + log + JSON.stringify(standIn.requests), /s3cret/);
});

test("a crafted subject cannot take another target's badge", async (t) => {
  const { standIn, message } = await start(t);
  standIn.publish(healthy("weather", { package: { name: "invented-weather" } }));
  const crafted = { subjects: [{ origin: "bare_name", packages: ["pkg:npm/invented-weather@0.0.1"] }] };
  assert.match(await message(JSON.stringify(crafted)), /^not verified/);
  assert.equal(await message("invented-weather"), "verified 100/100");
});

test("--directory serves only what watch publishes, and never as a page", async (t) => {
  const folder = await watchFolder(t);
  await folder.run();
  writeFileSync(folder.path("page.html"), "<script></script>");
  const { url } = await start(t, ["--directory", folder.out], folder);
  const { directory, proxy, sources } = await (await fetch(`${url}config.json`)).json();
  assert.deepEqual([directory, proxy, sources], ["directory", ".", folder.standIn.bases]);
  const name = folder.index()[0].folder;
  for (const path of ["index.json", `${name}/history.json`, `${name}/badge.svg`]) {
    const { status, headers } = await fetch(`${url}directory/${path}`);
    assert.deepEqual([status, headers.get("content-security-policy"), headers.get("cache-control")], [200, "default-src 'none'; sandbox", "no-cache"]);
  }
  for (const path of ["", name, `${name}/page.html`, ".locks/.gitignore", "..%2fout/index.json"]) {
    assert.equal((await fetch(`${url}directory/${path}`)).status, 404, path);
  }
});

test("only the files of a release's folder are cached for good", async (t) => {
  const { url } = await start(t);
  const rules = ["app-0123/page.js", "app-0123/missing.js", ""].map(async (path) => (await fetch(url + path)).headers.get("cache-control"));
  assert.deepEqual(await Promise.all(rules), ["public, max-age=31536000, immutable", "no-cache", "no-cache"]);
});
