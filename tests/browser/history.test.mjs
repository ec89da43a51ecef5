// History follows the server, and tells what changed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shown } from "../support/browser.mjs";
import { listen, modernServer } from "../support/endpoints.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy, hosted } from "../support/servers.mjs";
import { failWith } from "../support/watch-folder.mjs";
import { button, check, diff, historyRows, link, nextReport, timeline, worded } from "./kept.mjs";
import { start } from "./setup.mjs";

// The page behind `serve`, and a hosted server whose `tools` can be changed. Without any, it is down.
async function startHosted(t) {
  const server = { tools: [tool("get_tide", "Gives the tide of a port.")] };
  const answer = modernServer({ "tools/list": (_, reply) => reply({ tools: server.tools }) });
  const url = await listen(t, (request, response) => {
    if (!server.tools) return request.socket.destroy();
    return request.method === "POST" ? answer(request, response) : response.writeHead(405).end();
  });
  const started = await start(t, {
    servers: [hosted(url)],
    proxy: true,
    query: "?target=invented/hosted",
  });
  assert.equal((await shown(started.page)).checks.handshake, "pass");
  return { ...started, server };
}

test("every version and spelling of a server shares one history", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [worded("Gives the forecast for a town.", "1.2.0")],
  });
  await check(page, "npx @invented/weather@1.2.0");
  const reworded = worded("Gives the forecast for a region.", "1.3.0");
  standIn.publish(reworded);
  // GitHub ignores the case of a repository's name.
  for (const source of ["github", "github_raw", "scorecard"]) {
    standIn.faults[source] = (request) => {
      request.url = request.url.replace("Invented/Weather", "invented/weather");
    };
  }
  assert.ok((await check(page, "npx @invented/weather@1.3.0")).warnings.includes("changed_tools"));
  assert.deepEqual(await diff(page), ["town.", "region."]);

  for (const spelling of [
    "https://github.com/invented/weather",
    "https://github.com/Invented/Weather",
    "npm:@invented/weather",
  ]) {
    assert.deepEqual((await check(page, spelling)).warnings, ["changed_tools"], spelling);
  }
  assert.deepEqual(await historyRows(page), ["@invented/weather"]);
});

test("a package that borrows the repository has a history of its own", async (t) => {
  const borrower = {
    package: { name: "borrowed-weather", link: "https://github.com/invented/weather" },
  };
  const { page } = await start(t, { servers: [healthy(), borrower] });
  await check(page, "npm:borrowed-weather");
  assert.deepEqual((await check(page, "invented/weather")).warnings, []);
  assert.equal((await historyRows(page)).length, 2);
});

test("reloading renews the date, and keeps the change and its warning", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [worded("Gives the forecast for a town.")],
    query: "?target=invented/weather",
  });
  await shown(page);
  standIn.publish(worded("Gives the forecast for a region."));
  for (let reloads = 0; reloads < 11; reloads++) {
    await page.reload();
    assert.deepEqual((await shown(page)).warnings, ["changed_tools"]);
  }
  assert.deepEqual(await diff(page), ["town.", "region."]);
  const [newest, ...older] = await timeline(page, "@invented/weather");
  assert.match(newest, /unchanged since/);
  assert.equal(older.length, 1);
  assert.equal(
    await page.locator(".trend").getAttribute("aria-label"),
    "Scores, oldest first: 100, 100",
  );
});

test("an endpoint that is down has not removed its tools, and a rewording after it has a diff", async (t) => {
  const { page, server } = await startHosted(t);
  server.tools = undefined;
  await page.reload();
  const down = await shown(page);
  assert.deepEqual(
    [down.checks.handshake, down.warnings.includes("changed_tools")],
    ["fail", false],
  );
  server.tools = [tool("get_tide", "Gives the tide of a bay.")];
  await page.reload();
  assert.deepEqual((await shown(page)).warnings, ["changed_tools"]);
  assert.deepEqual(await diff(page), ["port.", "bay."]);
  assert.doesNotMatch(await page.locator(".timeline").innerText(), /Removed tool|New tool/);
});

test("every change can be shown, also one at the end of a long text", async (t) => {
  const server = (word) =>
    healthy("weather", {
      tools: Array.from({ length: 71 }, (_, index) =>
        tool(`get_${index}`, `${"Gives a forecast. ".repeat(index === 70 ? 600 : 1)}For a ${word}`),
      ),
    });
  const { page, standIn } = await start(t, {
    servers: [server("town")],
    query: "?target=invented/weather",
  });
  await shown(page);
  standIn.publish(server("region"));
  await page.reload();
  await page.locator(".timeline").getByRole("button", { name: "Show more" }).click();
  const last = page.locator(".changes > li", { hasText: "get_70" });
  assert.equal((await last.locator("ins").innerText()).trim(), "region");
  assert.ok((await last.innerText()).length < 1000);
  assert.equal(await page.locator(".changes > li", { hasText: "get_" }).count(), 71);
});

test("Check again checks anew, in the mode of the last check", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy()],
    query: "?target=invented/weather&strict",
  });
  await shown(page);
  await historyRows(page);
  standIn.publish(worded(POISON));
  assert.equal(
    (await nextReport(page, () => button(page, "Check again").click())).verdict,
    "not_verified",
  );
  assert.ok(await page.getByLabel("Strict mode").isChecked());
});

test("a look finds a poisoned endpoint", async (t) => {
  const { page, server } = await startHosted(t);
  await historyRows(page);
  await button(page, "Look for changes").click();
  await page
    .locator(".notice.good", {
      hasText: "Looked at 1 of 1 servers. Changed, and marked as due: 0.",
    })
    .waitFor();
  server.tools = [tool("get_tide", POISON)];
  await button(page, "Look for changes").click();
  await page.getByRole("alert").getByText("marked as due: 1.").waitFor();
  assert.deepEqual(await page.locator("tbody .tag").allInnerTexts(), ["Verified", "due"]);
});

test("a look finds a new advisory, and one that fails is no all-clear", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy()],
    query: "?target=invented/weather",
  });
  await shown(page);
  await historyRows(page);
  standIn.faults.osv = failWith(503);
  await button(page, "Look for changes").click();
  await page.getByRole("alert").getByText("Looked at 0 of 1").waitFor();
  assert.deepEqual(await page.locator("tbody .tag").allInnerTexts(), ["Verified", "look failed"]);

  delete standIn.faults.osv;
  standIn.publish(
    healthy("weather", {
      package: { advisories: [{ id: "MAL-2099-1", package: "invented-core" }] },
    }),
  );
  await button(page, "Look for changes").click();
  await page.getByRole("alert").getByText("marked as due: 1.").waitFor();
});

test("a look downloads no archive and calls no API of GitHub", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy()],
    query: "?target=invented/weather",
  });
  await shown(page);
  await historyRows(page);
  standIn.requests.length = 0;
  await button(page, "Look for changes").click();
  await page.locator(".notice.good").waitFor();
  assert.deepEqual(
    standIn.requests.filter(({ source, url }) => source === "github" || url.endsWith(".tgz")),
    [],
  );
});

test("after a check that met an outage, a look gives no all-clear", async (t) => {
  const { page, standIn } = await start(t, { servers: [healthy(), healthy("tides")] });
  await check(page, "npm:@invented/weather");
  standIn.faults.npm = failWith(503, { "Access-Control-Allow-Origin": "*" });
  for (const name of ["weather", "tides"]) {
    assert.equal((await check(page, `npm:@invented/${name}`)).verdict, "incomplete");
  }
  standIn.faults = {};
  standIn.publish(worded(POISON, "1.1.0"));
  await historyRows(page);
  await button(page, "Look for changes").click();
  await page
    .getByRole("alert")
    .getByText("Changed, and marked as due: 1. With nothing to compare, and marked as due: 1.")
    .waitFor();
});

test("a failed check does not take the place of a serious finding", async (t) => {
  const { page, standIn } = await start(t, { servers: [worded(POISON)] });
  await check(page, "npm:@invented/weather");
  standIn.faults.npm = failWith(503, { "Access-Control-Allow-Origin": "*" });
  assert.equal((await check(page, "npm:@invented/weather")).verdict, "incomplete");
  await historyRows(page);
  assert.deepEqual(await page.locator("tbody .tag").allInnerTexts(), ["Serious finding", "due"]);
  const results = await timeline(page, "@invented/weather");
  assert.match(results[1], /^Serious finding[^]*On show/);
  assert.doesNotMatch(results.join(), /README/);
});

test("a server's page names it, and marks the result on show", async (t) => {
  const { page, standIn } = await start(t, {
    servers: [healthy()],
    query: "?target=invented/weather",
  });
  await shown(page);
  standIn.publish(worded(POISON, "1.1.0"));
  await page.reload();
  await shown(page);
  await timeline(page, "@invented/weather");
  const marked = () => page.locator(".timeline > [aria-current]").innerText();
  assert.equal(await page.title(), "@invented/weather · mcp-vet");
  assert.match(await marked(), /^Serious finding[^]*@1\.1\.0[^]*On show/);
  assert.equal((await nextReport(page, () => button(page, "Show").click())).verdict, "verified");
  assert.match(await marked(), /^Verified[^]*@1\.0\.0[^]*On show/);
  await link(page, "All servers").click();
  await button(page, "Export").waitFor();
});
