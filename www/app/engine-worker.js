// The worker around the engine. A message with a job starts it; one without cancels it.
import start, { cancel, run } from "./engine.js";

const ready = start();

// A trap leaves the module in no state to go on, so the page starts a new worker.
const crash = () => postMessage({ crashed: true });
addEventListener("unhandledrejection", crash);
addEventListener("error", crash);

/**
 * Gives a file's name, and its bytes unless it is a folder.
 * @param {File} file
 */
async function read(file) {
  // One byte more than any limit, so that a huge file is refused for its size without being read whole.
  const bytes = await file
    .slice(0, (64 << 20) + 1)
    .arrayBuffer()
    .catch(() => undefined);
  return [file.name, bytes && new Uint8Array(bytes)];
}

addEventListener("message", async ({ data: { ping, id, job, site, files } }) => {
  if (ping) return postMessage({});
  await ready;
  if (!job) return cancel(id);
  const post = (/** @type {string} */ event) => postMessage({ id, event });
  await run(id, job, site, await Promise.all(files.map(read)), post);
});
