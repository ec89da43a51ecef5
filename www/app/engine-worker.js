// The worker around the engine. A message with a job starts it; one without cancels it.
import start, { cancel, run } from "./engine.js";

const ready = start();

// A trap leaves the module in no state to go on, so the page starts a new worker.
const crash = () => postMessage({ crashed: true });
addEventListener("unhandledrejection", crash);
addEventListener("error", crash);

addEventListener("message", async ({ data: { id, job, site, file } }) => {
  await ready;
  if (!job) return cancel(id);
  // One byte more than any limit, so that a huge file is refused for its size without being read whole.
  const bytes = file && new Uint8Array(await file.slice(0, (64 << 20) + 1).arrayBuffer());
  await run(id, job, site, bytes, (/** @type {string} */ event) => postMessage({ id, event }));
});
