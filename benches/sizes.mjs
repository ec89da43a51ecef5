// What the page downloads, in Brotli: all that a first visit loads before a check, and each module.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { launch, openPage, staticHost, visit } from "../tests/support/browser.mjs";
import { SITE } from "../tests/support/programs.mjs";

const LIMITS = { "first visit": 350, engine: 1300 };
const kilobytes = (file) => statSync(join(SITE, `${file}.br`)).size / 1000;

const [host, browser] = [await staticHost(null, {}), await launch()];
const page = await openPage(null, browser);
await visit(page, host.url);
await page.waitForLoadState("networkidle");
const loaded = [...new Set(host.served)].filter((file) => file !== "config.json");
await browser.close();
host.stop();

const sizes = { "first visit": loaded.map(kilobytes).reduce((sum, size) => sum + size) };
for (const file of readdirSync(SITE, { recursive: true })) {
  const module = file.match(/(\w+)_bg\.wasm$/)?.[1];
  if (module) sizes[module] = kilobytes(file);
}
for (const [what, size] of Object.entries(sizes)) {
  console.log(`${what}: ${Math.round(size)} kB${LIMITS[what] ? ` (limit ${LIMITS[what]})` : ""}`);
  if (size > LIMITS[what]) process.exitCode = 1;
}
