// Makes the static form usable, then hands over to the WebAssembly page.
import { language, loadGerman, shell, timeFormat } from "./host.js";
import { warmUp } from "./jobs.js";
import start from "./page.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

if (language() === "de") {
  document.documentElement.lang = "de";
  for (const text of document.querySelectorAll("[data-de]"))
    text.textContent = text.getAttribute("data-de");
}
element("check").addEventListener("click", () => (shell.submitted = true));
element("target").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  shell.submitted = true;
});
if (/[?&](target|demo)=/.test(location.search)) warmUp();

// While the WebAssembly loads, so that drawing the first report need not wait for it.
setTimeout(() => timeFormat(false, language()));

try {
  if (language() === "de") await loadGerman();
  await start();
} catch (error) {
  element("failed").hidden = false;
  throw error;
}

// The rest of the site is fetched for offline use once the page has had the network to itself.
const OFFLINE_DELAY = 1500;
setTimeout(() => navigator.serviceWorker?.register("sw.js").catch(() => {}), OFFLINE_DELAY);
