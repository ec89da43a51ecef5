import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listen } from "../support/browser.mjs";
import { SITE } from "../support/programs.mjs";
import { healthy } from "../support/servers.mjs";
import { hold } from "../support/watch-folder.mjs";
import { start } from "./setup.mjs";

const BADGE = '<mcp-vet-badge target="invented/weather"></mcp-vet-badge>';

test("the widget checks live once it is in view, in a strict page of another origin", async (t) => {
  assert.ok(statSync(join(SITE, "widget.js")).size < 5000);
  const { page, host, standIn } = await start(t, { servers: [healthy()] });
  const policy = `default-src 'none'; script-src ${host.origin}; frame-src ${host.origin}; require-trusted-types-for 'script'`;
  const docs = await listen(t, (_, response) =>
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy }).end(
      `<!doctype html><title>Docs</title><script src="${host.url}widget.js" async></script>${"<p>Text</p>".repeat(200)}
     <mcp-vet-badge target="invented/weather"></mcp-vet-badge><mcp-vet-badge target="not a target"></mcp-vet-badge>`,
    ),
  );
  await page.goto("about:blank");
  host.served.length = 0;
  await page.goto(docs.origin, { waitUntil: "networkidle" });
  assert.deepEqual(
    [host.served.filter((file) => /widget|embed|engine/.test(file)), standIn.requests],
    [["widget.js"], []],
  );

  await page.locator("mcp-vet-badge").first().scrollIntoViewIfNeeded();
  await page.locator("mcp-vet-badge[data-verdict=verified][data-score='100']").waitFor();
  const [good, bad] = [0, 1].map((index) =>
    page.locator("iframe").nth(index).contentFrame().getByRole("link"),
  );
  assert.match(
    await good.getByRole("img").getAttribute("alt"),
    /verified 100\/100\. @invented\/weather@1\.0\.0/,
  );
  assert.equal(await good.evaluate((link) => link.href), `${host.url}?target=invented%2Fweather`);
  await bad.getByText("not checked").waitFor();
});

// Opens a page of another origin with this body.
async function embed(t, page, body) {
  const html = `<!doctype html><title>Docs</title>${body}`;
  const docs = await listen(t, (_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(html),
  );
  await page.goto(docs.origin);
}

test("a widget that is hidden while it checks has its width afterwards", async (t) => {
  const { page, host, standIn } = await start(t, { servers: [healthy()] });
  const { arrived, release } = hold(standIn, "osv");
  await embed(t, page, `<script src="${host.url}widget.js"></script><div>${BADGE}</div>`);
  await arrived;
  await page.locator("div").evaluate((tab) => (tab.hidden = true));
  release();
  await page.locator("[data-verdict=verified]").waitFor({ state: "attached" });
  await page.locator("div").evaluate((tab) => (tab.hidden = false));
  const width = await page
    .frameLocator("iframe")
    .getByRole("img")
    .evaluate((image) => image.naturalWidth);
  assert.ok(width > 100);
  assert.equal((await page.locator("iframe").boundingBox()).width, width);
});

test("the widget can be loaded as a module, by a tag or by an import", async (t) => {
  const { page, host } = await start(t, { servers: [healthy()], proxy: true });
  const widget = `${host.url}widget.js?v=1/2`;
  for (const script of [
    `<script type="module" src="${widget}"></script>`,
    `<script type="module">import "${widget}";</script>`,
  ]) {
    await embed(t, page, script + BADGE);
    await page.locator("mcp-vet-badge[data-verdict=verified]").waitFor();
    assert.ok(
      (await page.locator("iframe").getAttribute("src")).startsWith(`${host.url}embed.html?`),
    );
  }
});
