// Serves the offline copy that offline.js stores. It is published at the root of the site.

// TypeScript's DOM library has no types for a service worker's global scope.
const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const NETWORK_TIMEOUT_MS = 4000;
// A URL with a content hash always has the same response.
const IMMUTABLE_URL = /^(lite\/)?static\/.*\b[0-9a-f]{12}[/.]|\?v=[0-9a-f]{12}$/;

/** @param {Request} request */
async function getResponse(request) {
  const url = new URL(request.url);
  const isImmutable = IMMUTABLE_URL.test(request.url.slice(scope.length));
  const key = isImmutable ? url : url.origin + url.pathname.replace(/\/$/, "/index.html");
  const stored = await caches.match(key, { cacheName: `plumbfit ${scope}` }).catch(() => undefined);
  if (isImmutable) return stored ?? fetch(request);
  // Revalidation makes a new publication visible, whatever cache headers the host sends.
  const response = fetch(request, { cache: "no-cache" });
  if (!stored) return response;
  const timeout = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, stored));
  return Promise.race([response.catch(() => stored), timeout]);
}

worker.oninstall = () => worker.skipWaiting();
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(worker.clients.claim());
worker.onfetch = (/** @type {any} */ event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(scope)) event.respondWith(getResponse(event.request));
};
