// The engine's access to the parsers and the verifier, which the page keeps in reader-pool.js.

/** @param {string} module */
export function load(module) {
  postMessage({ module });
}

/**
 * @param {string} module
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string | undefined} digest
 * @param {string | undefined} subject
 * @returns {Promise<string | undefined>} the result as JSON, or nothing if the module failed
 */
export async function inspect(module, bytes, digest, subject) {
  const { port1, port2 } = new MessageChannel();
  postMessage({ module, input: { bytes, digest, subject } }, { transfer: [bytes.buffer, port2] });
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  port1.close();
  return data;
}
