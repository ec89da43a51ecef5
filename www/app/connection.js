// Tells being offline from a source that fails, which a failed fetch does not.

/** @type {Promise<boolean> | undefined} */
let asking;

/**
 * @param {string} host of the request that failed
 * @returns {Promise<boolean>}
 */
export async function isOffline(host) {
  const isOnThisComputer = /^(localhost|127\.[\d.]+|\[::1\]|)$/.test(host);
  if (!navigator.onLine && !isOnThisComputer) return true;
  // The service worker answers only GET, so this reaches the site itself.
  asking ??= fetch(import.meta.url, { method: "HEAD", cache: "no-store" })
    .then(
      () => false,
      () => true,
    )
    .finally(() => (asking = undefined));
  return asking;
}
