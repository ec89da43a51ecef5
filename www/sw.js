// Keeps the site for offline use. It stores only the site's own files, and never sees a request to a source as its own.

/** Filled in by scripts/finish-site.mjs. @type {{ name: string, files: string[] }} */
const RELEASE = { name: "", files: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Several sites can share an origin under different paths.
const PREFIX = `mcp-vet ${scope} `;
const CACHE = PREFIX + RELEASE.name;
const SETTINGS = "config.json";
const NETWORK_PATIENCE = 3000;

worker.addEventListener("install", (event) => {
  event.waitUntil(
    (async () => {
      const cache = await caches.open(CACHE);
      await cache.addAll(RELEASE.files.map((file) => new Request(file, { cache: "no-cache" })));
      await keepSettings(cache, await fetch(SETTINGS, { cache: "no-cache" }));
      await worker.skipWaiting();
    })(),
  );
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(
    (async () => {
      // The release before this one stays, since an open tab may still load its parsers.
      const older = (await caches.keys()).filter(
        (name) => name.startsWith(PREFIX) && name !== CACHE,
      );
      await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
      await worker.clients.claim();
    })(),
  );
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const file = request.url.slice(scope.length).split(/[?#]/)[0] || "index.html";
  if (/^app-[0-9a-f]+\//.test(file)) {
    event.respondWith(caches.match(scope + file).then((kept) => kept ?? fetch(request)));
  } else if (file === SETTINGS || RELEASE.files.includes(file)) {
    event.respondWith(freshOrKept(request, file));
  }
});

/**
 * A site need not have settings. That is kept too, since offline it looks like a failure.
 * @param {Cache} cache
 * @param {Response} response
 */
async function keepSettings(cache, response) {
  // Where the storage is full, the page still gets the reply.
  if (response.status < 500) await cache.put(scope + SETTINGS, response).catch(() => {});
}

/**
 * The network goes first, so that a new release and new settings show at once.
 * @param {Request} request
 * @param {string} file
 */
async function freshOrKept(request, file) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(scope + file);
  const fresh = fetch(request).then(async (response) => {
    if (file === SETTINGS) await keepSettings(cache, response.clone());
    return response;
  });
  if (!kept) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_PATIENCE, kept));
  return Promise.race([
    fresh.then(
      (response) => (response.status >= 500 ? kept : response),
      () => kept,
    ),
    late,
  ]);
}
