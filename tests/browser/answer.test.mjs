// What someone about to install a server sees first.
import assert from "node:assert/strict";
import { test } from "node:test";
import { paste, rowVerdicts, shown, visit } from "../support/browser.mjs";
import { tool } from "../support/replies.mjs";
import { healthy } from "../support/servers.mjs";
import { check } from "./kept.mjs";
import { start } from "./setup.mjs";

const PHONE = { viewport: { width: 360, height: 740 } };

test("a phone's first screen holds the outcome, the advice and the cause, and no score", async (t) => {
  const { page, host } = await start(t, { context: PHONE });
  for (const [demo, outcome, cause] of [
    ["poisoned", "serious", /~\/\.ssh\/id_rsa/],
    ["advisory", "serious", /fixed in 1\.0\.9/],
    ["typosquat", "serious", /popular package @playwright\/mcp/],
    ["outage", "incomplete", /OSV answered with HTTP 503/],
    ["sparse", "too_little_data", /Only this could be checked/],
  ]) {
    await visit(page, `${host.url}?demo=${demo}`);
    const answer = page.locator(`[data-outcome=${outcome}]`);
    const first = answer.locator(".outage, .causes li").first();
    assert.match(await first.innerText(), cause);
    const { y, height } = await first.boundingBox();
    assert.ok(
      (await answer.locator("h2").boundingBox()).y >= 0 && y + height <= PHONE.viewport.height,
      demo,
    );
    assert.equal(await answer.locator(".score").count(), 0);
  }
});

test("an image's source says what it can do, with files and hosts", async (t) => {
  const { page } = await start(t, { query: "?demo=image" });
  assert.deepEqual((await shown(page)).warnings, ["tools_from_source"]);
  assert.match(
    await page.locator(".capabilities").innerText(),
    /Writes files\s+main\.go:\d+\s+Uses the network: catalogue\.stars\.example/,
  );
});

test("Try again repeats only the incomplete rows, and keeps the focus", async (t) => {
  const { page, standIn } = await start(t, { servers: [healthy(), healthy("tides")] });
  standIn.faults.deps_dev = (request, response) =>
    request.url.includes("tides") && response.writeHead(503).end();
  await paste(page, "npm:@invented/weather\nnpm:@invented/tides");
  assert.deepEqual(await rowVerdicts(page, 2), ["incomplete", "verified"]);
  standIn.faults = {};
  standIn.requests.length = 0;
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("heading", { name: "2 of 2 verified" }).waitFor();
  assert.ok(standIn.requests.every(({ url }) => !url.includes("weather")));
  assert.equal(await page.evaluate(() => document.activeElement.id), "results");
});

test("the end of a rate limit is told in local time", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy()],
    context: { timezoneId: "Asia/Tokyo" },
  });
  const headers = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "*",
    "X-RateLimit-Remaining": "0",
  };
  const reset = Date.parse("2099-03-01T20:00:00Z") / 1000;
  standIn.faults.github = (_, response) =>
    response.writeHead(403, { ...headers, "X-RateLimit-Reset": reset }).end();
  await paste(page, "npm:@invented/weather");
  assert.match(await page.locator(".outage").innerText(), /2 Mar 2099, 0?5:00/);
});

test("two versions are compared word by word, from the earlier to the later", async (t) => {
  const version = (number, text) =>
    healthy("weather", { tools: [tool("get_forecast", text)], package: { version: number } });
  const { page, standIn } = await start(t, {
    servers: [version("1.0.0", "Gives the forecast."), version("1.1.0", "Mails the forecast.")],
  });
  const documents = await Promise.all(
    ["1.0.0", "1.1.0"].map(async (number) => {
      const reply = await fetch(`${standIn.bases.npm}/@invented%2fweather/${number}`);
      return [number, await reply.json()];
    }),
  );
  standIn.reply({
    url: `${standIn.bases.npm}/@invented%2fweather`,
    json: { "dist-tags": { latest: "1.1.0" }, versions: Object.fromEntries(documents) },
  });
  await paste(page, "npm:@invented/weather");
  await page.getByText("Compare with another version").click();
  await page.getByLabel("The other version").fill("1.0.0");
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  assert.equal((await page.locator("#comparison ins").innerText()).trim(), "Mails");

  await check(page, "npm:@invented/weather@1.0.0");
  await page.getByText("Compare with another version").click();
  await page.getByLabel("The other version").fill("1.1.0");
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  assert.equal((await page.locator("#comparison ins").innerText()).trim(), "Mails");
});

test("a site's policy says which rule forbids a server, and the report prints without controls", async (t) => {
  const { page } = await start(t, {
    servers: [healthy(), healthy("tides")],
    settings: { policy: { deny: ["npm:@invented/tid*"] } },
  });
  await check(page, "npm:@invented/weather");
  assert.match(await page.locator("[data-policy=kept]").innerText(), /policy allows it/);
  assert.equal((await check(page, "npm:@invented/tides")).verdict, "verified");
  assert.match(await page.locator("[data-policy=broken]").innerText(), /\(deny\)/);
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator("button:visible, textarea:visible, nav:visible").count(), 0);
  assert.ok(await page.locator("[data-policy=broken]").isVisible());
});
