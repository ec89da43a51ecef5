// The small things that the page needs from the browser.

/** What happened to the static form before the WebAssembly arrived. */
export const shell = { submitted: false };

const LANGUAGE = "mcp-vet language";

/** @returns {string} the language that was picked, or else the browser's */
export function language() {
  try {
    const picked = localStorage.getItem(LANGUAGE);
    if (picked) return picked;
  } catch {
    // Storage is refused.
  }
  return (
    navigator.languages
      .map((tag) => tag.slice(0, 2))
      .find((code) => code === "de" || code === "en") ?? "en"
  );
}

/** @type {((code: string) => string | undefined) | undefined} */
let germanWordings;

/** If they do not load, the engine's messages stay English. */
export async function loadGerman() {
  try {
    const module = await import("./german.js");
    await module.default();
    germanWordings = module.wording;
  } catch {
    // The next switch of language tries again.
  }
}

/** @param {string} code a message's */
export function germanWording(code) {
  return germanWordings?.(code);
}

/** @param {string} code */
export async function pickLanguage(code) {
  if (code === "de") await loadGerman();
  document.documentElement.lang = code;
  try {
    localStorage.setItem(LANGUAGE, code);
  } catch {
    // The choice then lasts for this visit.
  }
}

/** @returns {[string, boolean, boolean]} the text in the static form, whether it was submitted, and whether it had the focus */
export function removeShell() {
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("target"));
  const hadFocus = document.activeElement === box;
  document.getElementById("shell")?.remove();
  return [box.value, shell.submitted, hadFocus];
}

/** @param {string} name */
export function queryParameter(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

/**
 * @param {string} href
 * @param {boolean} replace
 */
export function setAddress(href, replace) {
  const url = new URL(href === "?" ? location.pathname : href, location.href);
  if (url.href !== location.href) history[replace ? "replaceState" : "pushState"](null, "", url);
}

export function siteAddress() {
  return new URL(".", location.href).href;
}

/**
 * Waits a frame, so that an element that is about to be drawn can be named.
 * @param {string} id
 * @param {boolean} scroll
 */
export function focusSoon(id, scroll) {
  requestAnimationFrame(() => {
    const element = document.getElementById(id);
    element?.focus({ preventScroll: true });
    if (scroll)
      element?.scrollIntoView({
        block: element.getBoundingClientRect().top > innerHeight / 2 ? "start" : "nearest",
      });
  });
}

/** Lets the browser draw and take input. A timer would be slowed down in a background tab. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

/**
 * @param {string} name
 * @param {string} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copy(text) {
  return (
    (await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    )) ?? false
  );
}

/**
 * @param {string} url
 * @returns {Promise<string>}
 */
export async function fetchText(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.text();
}

/**
 * @param {string} target
 * @returns {Promise<[string, string] | undefined>} the image and its title, if this site serves badges
 */
export async function servedBadge(target) {
  const reply = fetch(`badge.svg?target=${encodeURIComponent(target)}`);
  const svg = await reply.then((response) => response.text()).catch(() => "");
  if (!svg.startsWith("<svg")) return undefined;
  const title = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("title");
  return [svg, title?.textContent ?? "mcp-vet"];
}

/**
 * Enough of a file to tell its kind. A folder has nothing.
 * @param {File} file
 */
export function startOf(file) {
  return file
    .slice(0, 200)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
}

/** Lets the rest of a double click do nothing, whatever is under the pointer by then. */
export function ignoreRepeatedClicks() {
  addEventListener(
    "click",
    function guard(event) {
      if (event instanceof UIEvent && event.detail < 2)
        return removeEventListener("click", guard, true);
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const timeFormats = new Map();

/**
 * Making a format is slow, and the first loads the browser's locale data.
 * @param {boolean} withTime
 * @param {string} code the language
 */
export function timeFormat(withTime, code) {
  const key = `${code} ${withTime}`;
  let format = timeFormats.get(key);
  if (!format) {
    const locale = navigator.languages.find((tag) => tag.startsWith(code)) ?? code;
    const timeStyle = withTime ? "short" : undefined;
    format = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle });
    timeFormats.set(key, format);
  }
  return format;
}

/**
 * @param {string} instant as in ISO 8601
 * @param {boolean} withTime
 * @param {string} code the language
 */
export function localTime(instant, withTime, code) {
  const date = new Date(instant);
  // A saved report can hold anything, and a format throws on what is no time.
  return Number.isNaN(date.getTime()) ? instant : timeFormat(withTime, code).format(date);
}

/** @param {(files: File[]) => void} listener */
export function onFilesDropped(listener) {
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    listener(files);
  });
}
