// Histories in IndexedDB, as text under each server's target. Every function rejects where storage is refused.

const STORE = "histories";
const OPEN_PATIENCE = 2000;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * Settles once the transaction is on disk.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => void} work
 * @returns {Promise<void>}
 */
async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("mcp-vet", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    setTimeout(reject, OPEN_PATIENCE, new Error("storage does not open"));
  });
  database.catch(() => (database = undefined));
  const transaction = (await database).transaction(STORE, mode);
  work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @returns {Promise<[string, string][]>} */
export async function storedHistories() {
  /** @type {[string, string][]} */
  const found = [];
  await transact("readonly", (store) => {
    const request = store.openCursor();
    request.onsuccess = () => {
      const cursor = request.result;
      if (cursor) found.push([String(cursor.key), String(cursor.value)]);
      cursor?.continue();
    };
  });
  return found;
}

/**
 * Reads and writes in one transaction, so that two tabs lose no result.
 * @param {string} target
 * @param {(stored: string | undefined) => string[]} change gives the new text, then a key to keep the old text under if it is damaged
 */
export function updateHistory(target, change) {
  return transact("readwrite", (store) => {
    const request = store.get(target);
    request.onsuccess = () => {
      const [text, keepAs] = change(request.result === undefined ? undefined : String(request.result));
      if (keepAs) store.put(request.result, keepAs);
      store.put(text, target);
    };
  });
}

/** @param {string | undefined} target or nothing for all */
export function removeHistory(target) {
  return transact("readwrite", (store) => (target === undefined ? store.clear() : store.delete(target)));
}
