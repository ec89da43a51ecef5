// Runs jobs in the engine's worker, which is started when the first one is near. See crates/web/src/protocol.rs.

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<string> | undefined} */
let settingsText;
/** @type {Map<number, (event: string) => void>} */
const listeners = new Map();
let lastId = 0;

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
  if (event === '"done"' || event === '"crashed"') listeners.delete(id);
}

function crash() {
  worker?.terminate();
  worker = undefined;
  for (const id of [...listeners.keys()]) deliver(id, '"crashed"');
}

export function warmUp() {
  if (!worker) {
    worker = new Worker(new URL("engine-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => (data.crashed ? crash() : deliver(data.id, data.event));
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
  const asksNobody = parsed.check?.demo || parsed === "import" || parsed.understand;
  (asksNobody ? Promise.resolve("") : settings()).then((text) => {
    const site = { settings: text, base: location.origin + location.pathname, github_token: token };
    if (listeners.has(id)) warmUp().postMessage({ id, job: parsed, site, files });
  }, () => deliver(id, '"crashed"'));
  return id;
}

/** @param {number} id */
export function cancelJob(id) {
  if (listeners.delete(id)) worker?.postMessage({ id });
}
