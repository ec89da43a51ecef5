import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, listen } from "../support/browser.mjs";
import { SITE } from "../support/programs.mjs";
import { healthy } from "../support/servers.mjs";
import { start } from "./setup.mjs";

test("the widget checks live once it is in view, in a strict page of another origin", async (t) => {
  assert.ok(statSync(join(SITE, "widget.js")).size < 5000);
  const { page, host, standIn } = await start(t, { servers: [healthy()] });
  const policy = `default-src 'none'; script-src ${host.origin}; frame-src ${host.origin}; require-trusted-types-for 'script'`;
  const docs = await listen(t, (_, response) => response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy }).end(
    `<!doctype html><title>Docs</title><script src="${host.url}widget.js" async></script>${"<p>Text</p>".repeat(200)}
     <mcp-vet-badge target="invented/weather"></mcp-vet-badge><mcp-vet-badge target="not a target"></mcp-vet-badge>`,
  ));
  await page.goto("about:blank");
  host.served.length = 0;
  await page.goto(docs.origin, { waitUntil: "networkidle" });
  assert.deepEqual([host.served.filter((file) => /widget|embed|engine/.test(file)), standIn.requests], [["widget.js"], []]);

  await page.locator("mcp-vet-badge").first().scrollIntoViewIfNeeded();
  await page.locator("mcp-vet-badge[data-verdict=verified][data-score='100']").waitFor();
  const [good, bad] = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame().getByRole("link"));
  assert.match(await good.getByRole("img").getAttribute("alt"), /verified 100\/100\. @invented\/weather@1\.0\.0/);
  assert.equal(await good.evaluate((link) => link.href), `${host.url}?target=invented%2Fweather`);
  await bad.getByText("not checked").waitFor();
});

test("the page offers the badge, with snippets whose link runs the check again", async (t) => {
  const { page, host } = await start(t, { servers: [healthy()], query: "?target=invented/weather" });
  await page.getByText("Badge for your README").click();
  assert.match(await downloaded(page, "Download badge.svg"), /^<svg .*role="img".*verified 100\/100/);
  const link = `${host.url}?target=https%3A%2F%2Fgithub.com%2Finvented%2Fweather`;
  assert.equal(await page.locator(".snippet + .text").first().innerText(), `[![mcp-vet](badge.svg)](${link})`);
});
