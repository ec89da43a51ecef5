// What the tests of history and sharing do again and again.
import { paste, shown } from "../support/browser.mjs";
import { tool } from "../support/replies.mjs";
import { healthy } from "../support/servers.mjs";

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });

// The weather server with one tool, at this version.
export function worded(description, version = "1.0.0") {
  return healthy("weather", { tools: [tool("get_forecast", description)], package: { version } });
}

// Does something that replaces the report on show, and gives the new one.
export async function nextReport(page, action) {
  await page.evaluate(() =>
    document
      .querySelectorAll("[data-verdict]")
      .forEach((old) => old.removeAttribute("data-verdict")),
  );
  await action();
  return shown(page);
}

export const check = (page, text) => nextReport(page, () => paste(page, text));

// Opens History, and gives the names of its rows.
export async function historyRows(page) {
  await link(page, "History").click();
  await page.getByRole("heading", { name: "History", exact: true }).waitFor();
  return page.locator("tbody th").allInnerTexts();
}

// Opens a server's own page in History, and gives its results, newest first.
export async function timeline(page, name) {
  await link(page, "History").click();
  await link(page, name).click();
  await page.getByRole("heading", { level: 1, name }).waitFor();
  return page.locator(".timeline > li").allInnerTexts();
}

export async function diff(page) {
  const texts = (name) =>
    page
      .locator(name)
      .allInnerTexts()
      .then((all) => all.join("").trim());
  return [await texts("del"), await texts("ins")];
}

// Writes into the page's storage, behind its back.
export function putRows(page, rows) {
  return page.evaluate(async (rows) => {
    const opened = indexedDB.open("mcp-vet", 1);
    opened.onupgradeneeded = () => opened.result.createObjectStore("histories");
    await new Promise((resolve) => (opened.onsuccess = resolve));
    const transaction = opened.result.transaction("histories", "readwrite");
    for (const [key, text] of Object.entries(rows))
      transaction.objectStore("histories").put(text, key);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, rows);
}

export function importFile(page, content) {
  return page.getByLabel("Import…").setInputFiles({
    name: "history.json",
    mimeType: "application/json",
    buffer: Buffer.from(content),
  });
}
