// Runs jobs in the engine's worker, which is started when the first one is near. See crates/web/src/protocol.rs.
import { answerEngine } from "./reader-pool.js";

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<string> | undefined} */
let settingsText;
/** @type {Map<number, (event: string) => void>} */
const listeners = new Map();
/** The message that started each job that is still running. @type {Map<number, object>} */
const running = new Map();
let lastId = 0;

/** A worker that answers none of so many pings, one a second, is stuck. */
const PINGS_MISSED_AT_MOST = 15;
let pingsMissed = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let pinging;

/**
 * The text of config.json. Having none is fine; failing to get it is not, since the defaults could be the wrong sources.
 * @returns {Promise<string>}
 */
export function settings() {
  settingsText ??= fetch("config.json", { cache: "no-cache" }).then(async (response) => {
    if (response.status >= 500) throw new Error(`config.json: HTTP ${response.status}`);
    // Some hosts answer every unknown path with the page itself.
    const text = response.ok ? await response.text() : "";
    return text.trimStart().startsWith("<") ? "" : text;
  });
  settingsText.catch(() => (settingsText = undefined));
  return settingsText;
}

/**
 * @param {number} id
 * @param {string} event
 */
function deliver(id, event) {
  listeners.get(id)?.(event);
  if (event === '"done"' || event === '"crashed"') forget(id);
}

/** @param {number} id */
function forget(id) {
  listeners.delete(id);
  running.delete(id);
  if (running.size === 0) stopPinging();
}

function stopPinging() {
  clearInterval(pinging);
  [pinging, pingsMissed] = [undefined, 0];
}

/** A stuck worker cannot keep a check's deadline. A second one gets all the time that it needs. */
function ping() {
  if (++pingsMissed <= PINGS_MISSED_AT_MOST) return worker?.postMessage({ ping: true });
  stopPinging();
  worker?.terminate();
  worker = undefined;
  for (const message of running.values()) warmUp().postMessage(message);
}

function crash() {
  worker?.terminate();
  worker = undefined;
  for (const id of [...listeners.keys()]) deliver(id, '"crashed"');
}

export function warmUp() {
  if (!worker) {
    worker = new Worker(new URL("engine-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (message) => {
      const { data } = message;
      pingsMissed = 0;
      if (data.crashed) crash();
      else if (data.module) answerEngine(message);
      else if (data.event) deliver(data.id, data.event);
    };
    worker.onerror = crash;
  }
  return worker;
}

/**
 * @param {string} job as JSON
 * @param {string | undefined} token for GitHub's API
 * @param {File[]} files
 * @param {(event: string) => void} listener gets each event as JSON
 */
export function startJob(job, token, files, listener) {
  const id = ++lastId;
  const parsed = JSON.parse(job);
  listeners.set(id, listener);
  warmUp();
  const asksNobody =
    parsed.check?.demo || parsed === "import" || parsed.understand || parsed.markdown;
  (asksNobody ? Promise.resolve("") : settings()).then(
    (text) => {
      const site = {
        settings: text,
        base: location.origin + location.pathname,
        github_token: token,
      };
      if (!listeners.has(id)) return;
      const message = { id, job, site, files };
      running.set(id, message);
      warmUp().postMessage(message);
      pinging ??= setInterval(ping, 1000);
    },
    () => deliver(id, '"crashed"'),
  );
  return id;
}

/** @param {number} id */
export function cancelJob(id) {
  if (listeners.has(id)) worker?.postMessage({ id });
  forget(id);
}
