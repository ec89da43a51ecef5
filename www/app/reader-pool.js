// The parsers and the verifier. Each loads on demand into a worker of its own, so that one that is slow or crashes
// cannot take the engine's deadline with it. The page starts them: in a worker, `new Worker` may never return.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, digest?: string, subject?: string }} Input */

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
function load(module) {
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
 * @param {Input} input
 * @returns {Promise<string | undefined>} the result as JSON, or nothing if the module failed
 */
function inspect(module, input) {
  const turn = async () => {
    const [worker, isLarge, { port1, port2 }] = [
      load(module),
      input.bytes.length > LARGE_INPUT,
      new MessageChannel(),
    ];
    /** @type {string | undefined} */
    const result = await new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
      worker.addEventListener("error", () => resolve(undefined), { once: true });
      setTimeout(resolve, PATIENCE);
      worker.postMessage(input, [input.bytes.buffer, port2]);
    });
    port1.close();
    if (isLarge || !result) discard(module);
    return result;
  };
  const result = (queues.get(module) ?? Promise.resolve()).then(turn, turn);
  queues.set(module, result);
  return result;
}

/**
 * Answers a message from readers.js. One without input only loads the module.
 * @param {MessageEvent<{ module: string, input?: Input }>} message
 */
export async function answerEngine({ data: { module, input }, ports: [reply] }) {
  if (input) reply.postMessage(await inspect(module, input).catch(() => undefined));
  else load(module);
}
