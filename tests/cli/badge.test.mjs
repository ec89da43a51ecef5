// Live badges, and the files that `serve` adds to the site.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { publishEveryKind } from "../support/kinds.mjs";
import { scratchFile, scratchFolder, serve } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, TOOLS, healthy, hosted } from "../support/servers.mjs";
import { failWith, hold, watchFolder } from "../support/watch-folder.mjs";

const WEATHER = "npm:@invented/weather";

async function start(t, args = [], folder = undefined, settings = {}) {
  const { standIn } = folder ?? (await watchFolder(t, ["weather", "tides"]));
  const site = scratchFolder(t);
  for (const path of ["index.html", "config.json", "app-0123/page.js"]) {
    mkdirSync(dirname(join(site, path)), { recursive: true });
    writeFileSync(join(site, path), "{}");
  }
  const all = ["serve", "--site", site, ...args];
  const { url, log, child } = await serve(t, standIn.settings(settings), all);
  const get = (target, headers, kind = "svg") =>
    fetch(`${url}badge.${kind}?target=${encodeURIComponent(target)}`, { headers });
  const message = async (target = WEATHER) =>
    (await (await get(target, {}, "json")).json()).message;
  const checks = () => standIn.requests.filter(({ url }) => url.endsWith(".tgz")).length;
  const becomes = (wanted, target) => until(async () => wanted.test(await message(target)));
  return { standIn, url, log, child, get, message, becomes, checks };
}

async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}

test("concurrent requests share one check, and a badge is revalidated by its ETag", async (t) => {
  const { get, checks } = await start(t);
  const replies = await Promise.all(
    [WEATHER, "npx -y @invented/weather@latest"].flatMap((target) =>
      Array.from({ length: 10 }, () => get(target)),
    ),
  );
  const bodies = new Set(await Promise.all(replies.map((reply) => reply.text())));
  assert.deepEqual([bodies.size, checks()], [1, 1]);
  assert.match([...bodies][0], /^<svg .*>verified 100\/100</);
  const { headers } = replies[0];
  const wanted = [
    "content-type",
    "cache-control",
    "content-security-policy",
    "x-content-type-options",
  ];
  assert.deepEqual(
    wanted.map((name) => headers.get(name)),
    ["image/svg+xml; charset=utf-8", "no-cache", "default-src 'none'; sandbox", "nosniff"],
  );
  assert.equal(
    (await get(WEATHER, { "If-None-Match": `"other", W/${headers.get("etag")}` })).status,
    304,
  );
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

const PATIENT = { timeout: 60_000 };

test("every kind of server has a badge, which follows when it turns bad", PATIENT, async (t) => {
  const { standIn, message, becomes } = await start(t, EAGER);
  const kinds = Object.entries(publishEveryKind(standIn));
  const each = (act) => Promise.all(kinds.map(([kind, server]) => act(server, kind)));
  await each(async ({ target }, kind) => {
    assert.match(await message(target), kind === "git" ? /^too little data/ : /^verified/, kind);
  });
  standIn.requests.length = 0;
  await until(async () => {
    await each(({ target }) => message(target));
    return standIn.requestsTo("osv").length >= 2;
  });
  assert.deepEqual(standIn.requestsTo("github"), []);
  await each(({ target, repository }) => {
    standIn.removeRepository(repository);
    return becomes(/^not verified/, target);
  });
});

test("malware turns a badge red, and badges share their advisory query", PATIENT, async (t) => {
  const names = ["a", "b", "c", "d"];
  const { standIn, message, becomes } = await start(t, EAGER, await watchFolder(t, names));
  const askAll = () => Promise.all(names.map((name) => message(`npm:@invented/${name}`)));
  await askAll();
  standIn.requests.length = 0;
  const isShared = ({ body }) => names.filter((name) => body.includes(`/${name}"`)).length > 1;
  await until(async () => (await askAll()) && standIn.requestsTo("osv").some(isShared));
  standIn.advise("MAL-2099-1", "@invented/b");
  await becomes(/^serious finding$/, "npm:@invented/b");
  assert.equal(await message("npm:@invented/a"), "verified 100/100");
});

test("a badge follows its endpoint: down, back and poisoned", PATIENT, async (t) => {
  const { standIn, message, becomes } = await start(t, EAGER);
  const publish = (tools) => standIn.publish(hosted(`${standIn.origin}/mcp`, tools));
  publish(TOOLS);
  standIn.faults.mcp = (request) => request.socket.destroy();
  assert.equal(await message("invented/hosted"), "too little data");
  standIn.faults = {};
  await becomes(/^verified 100\/100$/, "invented/hosted");
  publish([tool("get_forecast", POISON)]);
  await becomes(/^serious finding$/, "invented/hosted");
});

test("a red badge stays red until its poisoned endpoint is seen clean", PATIENT, async (t) => {
  const { standIn, message, becomes } = await start(t, EAGER);
  const publish = (tools) => standIn.publish(hosted(`${standIn.origin}/mcp`, tools));
  publish([tool("get_forecast", POISON)]);
  const signIn = failWith(401, { "WWW-Authenticate": "Bearer" });
  assert.equal(await message("invented/hosted"), "serious finding");
  for (const fault of [(request) => request.socket.destroy(), signIn]) {
    standIn.faults.mcp = fault;
    standIn.requests.length = 0;
    // Each refresh reads the README, and a fifth starts only after a check has ended.
    await until(async () => {
      assert.equal(await message("invented/hosted"), "serious finding");
      return standIn.requests.filter(({ url }) => url.endsWith("/HEAD/README.md")).length >= 5;
    });
  }
  standIn.faults = {};
  publish(TOOLS);
  await becomes(/^verified 100\/100$/, "invented/hosted");
});

test(
  "after a quiet spell, the first reader gets no green that nobody looked at",
  PATIENT,
  async (t) => {
    const [folder, settings] = [await watchFolder(t), { cache_dir: scratchFolder(t) }];
    const stored = join(settings.cache_dir, "badges-1");
    const first = await start(t, [], folder, settings);
    assert.equal(await first.message(), "verified 100/100");
    first.child.kill("SIGKILL");
    const file = join(stored, readdirSync(stored)[0]);
    const old = JSON.parse(readFileSync(file));
    old.record.shown.checked_at = new Date(Date.now() - 2 * 86_400_000).toISOString();
    writeFileSync(file, JSON.stringify(old));

    folder.standIn.advise("MAL-2099-1", "@invented/weather");
    const held = hold(folder.standIn, "osv");
    const { message } = await start(t, [], folder, settings);
    assert.equal(await message(), "checking: was verified 100/100");
    held.release();
    await until(async () => {
      const shown = await message();
      assert.doesNotMatch(shown, /^verified/);
      return shown === "serious finding";
    });
  },
);

test("a README edit while OSV is down costs no points, then or later", PATIENT, async (t) => {
  const { standIn, message, becomes, checks } = await start(t, EAGER);
  const weak = { license: null, scorecard: 0 };
  standIn.publish(healthy("weather", { repository: weak }));
  assert.equal(await message(), "not verified 76/100");
  standIn.faults.osv = failWith(400);
  standIn.publish(healthy("weather", { repository: { ...weak, readme: "Edited" } }));
  await until(async () => {
    assert.equal(await message(), "not verified 76/100");
    return checks() >= 3;
  });
  standIn.faults = {};
  standIn.advise("MAL-2099-1", "invented-core");
  await becomes(/^serious finding$/);
});

test("with cache_dir, a restart in an outage changes no badge", PATIENT, async (t) => {
  const [folder, settings] = [
    await watchFolder(t, ["weather", "tides"]),
    { cache_dir: scratchFolder(t) },
  ];
  const stored = join(settings.cache_dir, "badges-1");
  folder.standIn.advise("MAL-2099-1", "@invented/weather");
  const first = await start(t, ["--badge-cache", "1"], folder, settings);
  await first.message("npm:@invented/tides");
  assert.equal(await first.message(), "serious finding");
  await until(() => readdirSync(stored).length === 1);
  first.child.kill("SIGKILL");

  writeFileSync(join(stored, "damaged.json"), "{");
  folder.standIn.faults.npm = failWith(400);
  folder.standIn.requests.length = 0;
  const second = await start(t, EAGER, folder, settings);
  await until(async () => {
    assert.equal(await second.message(), "serious finding");
    return folder.standIn.requestsTo("osv").length >= 2;
  });
  assert.equal(await second.message("npm:@invented/tides"), "incomplete");
});

test("a client that holds connections open shuts nobody out", PATIENT, async (t) => {
  const { url, message } = await start(t);
  const sockets = [];
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  for (let count = 0; count < 1100; count++) {
    sockets.push(
      connect(new URL(url).port, "127.0.0.1")
        .on("error", () => {})
        .resume(),
    );
    await once(sockets.at(-1), "connect");
  }
  assert.equal(await message(), "verified 100/100");
  // Had the request waited for the idle ones to time out, the last would be gone too.
  await until(() => sockets[0].destroyed);
  assert.equal(sockets.at(-1).destroyed, false);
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
  assert.deepEqual(
    [refused.status, refused.headers.get("cache-control"), refused.headers.get("retry-after")],
    [429, "no-store", "60"],
  );
  assert.deepEqual([(await fetch(admitted.url)).status, checks()], [200, 1]);
});

test("a target is text: never a file, and no secret or name of it is kept", async (t) => {
  const { standIn, url, log, get } = await start(t);
  for (const target of [
    "",
    "<script>alert(1)</script>",
    scratchFile(t, "list.txt", WEATHER),
    `${WEATHER}\nnpm:other`,
    `npm:${"a".repeat(3000)}`,
  ]) {
    const reply = await get(target);
    assert.deepEqual(
      [reply.status, /target not understood/.test(await reply.text())],
      [400, true],
      target,
    );
  }
  assert.equal((await fetch(`${url}badge.svg`)).status, 400);
  assert.deepEqual(standIn.requests, []);
  const badge = await (
    await get(
      JSON.stringify({ mcpServers: { s3cret: { url: `${standIn.origin}/mcp?key=s3cret` } } }),
    )
  ).text();
  assert.match(badge, />not verified/);
  assert.doesNotMatch(badge + log + JSON.stringify(standIn.requests), /s3cret/);
});

test("a crafted subject cannot take another target's badge", async (t) => {
  const { standIn, message } = await start(t);
  standIn.publish(healthy("weather", { package: { name: "invented-weather" } }));
  const crafted = {
    subjects: [{ origin: "bare_name", packages: ["pkg:npm/invented-weather@0.0.1"] }],
  };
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
    assert.deepEqual(
      [status, headers.get("content-security-policy"), headers.get("cache-control")],
      [200, "default-src 'none'; sandbox", "no-cache"],
    );
  }
  for (const path of ["", name, `${name}/page.html`, ".locks/.gitignore", "..%2fout/index.json"]) {
    assert.equal((await fetch(`${url}directory/${path}`)).status, 404, path);
  }
});

test("only the files of a release's folder are cached for good", async (t) => {
  const { url } = await start(t);
  const rules = ["app-0123/page.js", "app-0123/missing.js", ""].map(async (path) =>
    (await fetch(url + path)).headers.get("cache-control"),
  );
  assert.deepEqual(await Promise.all(rules), [
    "public, max-age=31536000, immutable",
    "no-cache",
    "no-cache",
  ]);
});
