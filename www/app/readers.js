// The engine's access to the parsers and the verifier. Each loads on demand into a worker of its own, so that one
// that is slow or crashes cannot take the engine's deadline with it.

/** WebAssembly never gives memory back, so a worker is replaced after an input of this size. */
const LARGE_INPUT = 8 << 20;
const PATIENCE = 25_000;

/** @type {Map<string, Worker>} */
const workers = new Map();
/** @type {Map<string, Promise<unknown>>} */
const queues = new Map();

/**
 * @param {string} module
 * @returns {Worker}
 */
export function load(module) {
  let worker = workers.get(module);
  if (!worker) {
    worker = new Worker(new URL("reader-worker.js", import.meta.url), {
      type: "module",
      name: module,
    });
    worker.onerror = (event) => {
      event.preventDefault();
      discard(module);
    };
    workers.set(module, worker);
  }
  return worker;
}

/** @param {string} module */
function discard(module) {
  workers.get(module)?.terminate();
  workers.delete(module);
}

/**
 * @param {string} module
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string | undefined} digest
 * @param {string | undefined} subject
 * @returns {Promise<string | undefined>} the result as JSON, or nothing if the module failed
 */
export function inspect(module, bytes, digest, subject) {
  const turn = async () => {
    const [worker, isLarge, { port1, port2 }] = [
      load(module),
      bytes.length > LARGE_INPUT,
      new MessageChannel(),
    ];
    /** @type {string | undefined} */
    const result = await new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
      worker.addEventListener("error", () => resolve(undefined), { once: true });
      setTimeout(resolve, PATIENCE);
      worker.postMessage({ bytes, digest, subject }, [bytes.buffer, port2]);
    });
    port1.close();
    if (isLarge || !result) discard(module);
    return result;
  };
  const result = (queues.get(module) ?? Promise.resolve()).then(turn, turn);
  queues.set(module, result);
  return result;
}
