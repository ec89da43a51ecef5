// Chromium, which can resolve no name but 127.0.0.1, and a plain static host for the site.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { SITE } from "./programs.mjs";

const FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".json": "application/json",
};

export function launch({ mayResolveNames = false } = {}) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    args: mayResolveNames ? FLAGS : [...FLAGS, LOOPBACK_ONLY],
  });
}

// A page in a profile of its own. Its script errors and policy violations fail the test.
export async function openPage(test, browser, options = {}) {
  const context = await browser.newContext({
    locale: "en-GB",
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  page.problems = [];
  page.requests = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on(
    "console",
    (message) =>
      /Content Security Policy/.test(message.text()) && page.problems.push(message.text()),
  );
  context.on("request", (request) => page.requests.push(request));
  test?.after(async () => {
    await context.close();
    if (page.problems.length) throw new Error(page.problems.join("\n"));
  });
  return page;
}

export async function listen(test, answer) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  test?.after(stop);
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}

// Serves the site under a sub-path, with no proxy and no headers of its own. `edit` may change a file on its way out.
export async function staticHost(test, settings) {
  const host = { served: [], edit: (_, content) => content };
  const { origin, stop } = await listen(test, async (request, response) => {
    const [, path] = request.url.match(/^\/tools\/vet\/([^?]*)/) ?? [];
    const file = path || "index.html";
    const stored =
      file === "config.json"
        ? JSON.stringify(settings)
        : await readFile(join(SITE, file)).catch(() => undefined);
    const content = path === undefined ? undefined : await host.edit(file, stored);
    if (content === undefined) return void response.writeHead(404).end();
    host.served.push(file);
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] }).end(content);
  });
  return Object.assign(host, { url: `${origin}/tools/vet/`, origin, stop });
}

export async function visit(page, url) {
  await page.goto(url);
  await page.locator("nav").waitFor();
}

export async function paste(page, text) {
  await page.locator("#target").fill(text);
  await page.locator("#check").click();
}

// The finished report on show: { verdict, score, checks: { id: status }, warnings }.
export async function shown(page) {
  return page
    .locator("[data-verdict]")
    .first()
    .evaluate((report) => ({
      verdict: report.dataset.verdict,
      score: report.dataset.score,
      checks: Object.fromEntries(
        [...report.querySelectorAll("[data-check]")].map(({ dataset }) => [
          dataset.check,
          dataset.status,
        ]),
      ),
      warnings: [...report.querySelectorAll("[data-warning]")].map(
        ({ dataset }) => dataset.warning,
      ),
    }));
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button, exact: true }).click(),
  ]);
  return readFile(await download.path(), "utf8");
}

export function drop(page, name, content) {
  return dropAll(page, { [name]: content });
}

export async function dropAll(page, files) {
  const encoded = Object.entries(files).map(([name, content]) => [
    name,
    Buffer.from(content).toString("base64"),
  ]);
  await page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded) {
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name),
      );
    }
    document.body.dispatchEvent(
      new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, encoded);
}

// The verdicts of a table's rows, worst first, once all of them are there.
export async function rowVerdicts(page, count) {
  await page
    .locator("tbody[data-verdict]")
    .nth(count - 1)
    .waitFor();
  await page.getByRole("heading", { name: /of \d+ verified/ }).waitFor();
  return page
    .locator("tbody[data-verdict]")
    .evaluateAll((rows) => rows.map((row) => row.dataset.verdict));
}
