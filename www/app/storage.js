// Rows of text in IndexedDB. crates/web/src/history says what they hold.

const STORE = "histories";
const OPEN_PATIENCE = 2000;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function open() {
  const forget = () => (database = undefined);
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("mcp-vet", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(Object.assign(request.result, { onclose: forget }));
    request.onerror = () => reject(request.error);
    setTimeout(reject, OPEN_PATIENCE, new Error("storage does not open"));
  });
  database.catch(forget);
  return database;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Reads and writes in one transaction, so that two tabs lose no result and a failure changes
 * nothing. Settles once that is on disk, and rejects where storage is full or refused.
 * @param {(keys: string[]) => string[]} pick the rows to read
 * @param {(keys: string[], texts: string[]) => [string, string | undefined][]} work
 *   gives each key to write, with its text or else nothing to delete it
 */
export async function withRows(pick, work) {
  const transaction = (await open()).transaction(STORE, "readwrite");
  const store = transaction.objectStore(STORE);
  const keys = pick((await answerTo(store.getAllKeys())).map(String));
  const texts = await Promise.all(keys.map((key) => answerTo(store.get(key))));
  try {
    for (const [key, text] of work(keys, texts.map(String))) {
      if (text === undefined) store.delete(key);
      else store.put(text, key);
    }
  } catch (error) {
    transaction.abort();
    throw error;
  }
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("storage gave up"));
  });
}
