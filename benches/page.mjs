// The page in Chromium: a demo's time to its verdict, the longest task on the main thread, and large packages.
import { readFileSync } from "node:fs";
import { launch, openPage, shown, staticHost, visit } from "../tests/support/browser.mjs";
import { largePackage } from "../tests/support/large-packages.mjs";
import { healthy } from "../tests/support/servers.mjs";
import { StandIn } from "../tests/support/stand-in.mjs";

const DEMOS = [
  "npm",
  "pypi",
  "image",
  "hosted",
  "typosquat",
  "hijacked",
  "impostor",
  "stolen-keys",
  "poisoned",
  "advisory",
  "sparse",
  "outage",
];
const ROUNDS = 5;
// A browser that was just launched is still starting its own processes, on every core.
const BROWSER_START = 2000;
const [standIn, misses] = [await StandIn.start(), []];
const host = await staticHost(null, standIn.settings());

function report(what, value, unit, limit) {
  console.log(`${what}: ${Math.round(value)} ${unit}${limit ? ` (limit ${limit})` : ""}`);
  if (value > limit) misses.push(what);
}

async function open(browser) {
  const page = await openPage(null, browser);
  await page.waitForTimeout(BROWSER_START);
  await page.addInitScript(() => {
    window.longest = 0;
    const note = (tasks) =>
      (window.longest = Math.max(
        window.longest,
        ...tasks.getEntries().map((task) => task.duration),
      ));
    new PerformanceObserver(note).observe({ type: "longtask", buffered: true });
  });
  await visit(page, host.url);
  return page;
}

// From the click until a new finished report is in the document.
const timeClick = (page, selector) =>
  page.evaluate(
    (selector) =>
      new Promise((resolve) => {
        const [before, start] = [document.querySelector("[data-verdict]"), performance.now()];
        const observer = new MutationObserver(() => {
          if ([before, null].includes(document.querySelector("[data-verdict]"))) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { childList: true, subtree: true });
        document.querySelector(selector).click();
      }),
    selector,
  );

async function demos() {
  const browser = await launch();
  const page = await open(browser);
  const times = Object.fromEntries(DEMOS.map((id) => [id, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const id of DEMOS) {
      times[id].push(await timeClick(page, `a[href='?demo=${id}']`));
      await page.waitForTimeout(200);
    }
  }
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
  report("first demo, loading the engine and a parser", times.npm[0], "ms");
  report(
    "slowest demo once loaded, median",
    Math.max(...Object.values(times).map((own) => median(own.slice(1)))),
    "ms",
    100,
  );
  report(
    "longest main-thread task, start-up included (0: none reached 50)",
    await page.evaluate(() => window.longest),
    "ms",
    50,
  );
  await browser.close();
}

async function rendererPeak(browser) {
  const { processInfo } = await (
    await browser.newBrowserCDPSession()
  ).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) =>
    Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]) / 1000;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
}

async function archive(scale) {
  standIn.publish(healthy("large", { package: { archive: largePackage("js", scale) } }));
  const browser = await launch();
  const page = await open(browser);
  const before = await rendererPeak(browser);
  await page.locator("#target").fill("npm:@invented/large");
  const time = await timeClick(page, "#check");
  if ((await shown(page)).checks.destructive_tools !== "pass")
    misses.push(`reading ${14 * scale} MB`);
  report(`check of a ${14 * scale} MB package`, time, "ms", 3000 * scale);
  report(
    "  memory that it adds to the tab",
    (await rendererPeak(browser)) - before,
    "MB",
    300 * scale,
  );
  await browser.close();
}

await demos();
for (const scale of [1, 10]) await archive(scale);
standIn.stop();
host.stop();
if (misses.length) throw new Error(`missed: ${misses.join("; ")}`);
