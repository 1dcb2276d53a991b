// Stores the page and everything that it loads, for service-worker.js to serve offline.

// The first figure has the connection to itself, and the next ones have the processor.
const START_DELAY_MS = 2000;
const root = new URL("../../", import.meta.url).href;
const cacheName = `plumbfit ${root}`;
/** @type {import("./python.js").RuntimeOptions | undefined} */
const runtime = JSON.parse(document.getElementById("job")?.textContent ?? "{}").runtime;

/** Resolves when a figure is live or has failed, or at once if the page has none. */
async function waitForFirstFigure() {
  if (!document.querySelector("[data-figure]")) return;
  while (!document.querySelector("[data-figure][data-state]")) await sleep(100);
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string | URL} url
 * @param {RequestCache} cache
 */
async function download(url, cache) {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url} could not be downloaded (error ${response.status})`);
  return response;
}

/**
 * Deletes the files that no stored page needs, such as an earlier publication's.
 * @param {Cache} cache
 */
async function deleteUnusedFiles(cache) {
  const urls = (await cache.keys()).map(({ url }) => url);
  const neededUrls = new Set();
  for (const url of urls.filter((url) => url.endsWith("?dependencies"))) {
    const response = await cache.match(url);
    for (const dependency of (await response?.json()) ?? []) neededUrls.add(dependency);
  }
  for (const url of urls) if (!neededUrls.has(url)) await cache.delete(url);
}

/** Stores the page last, so that an interruption leaves its previous copy complete. */
async function storePage() {
  const pageUrl = location.origin + location.pathname.replace(/\/$/, "/index.html");
  const html = await (await download(pageUrl, "no-cache")).text();
  if (!html.includes(import.meta.url.slice(root.length))) return false; // republished meanwhile
  const listUrl = new URL("files.json", import.meta.url);
  /** @type {string[]} */
  const assetNames = await (await download(listUrl, "force-cache")).json();
  const resolveUrl = (/** @type {string} */ url) => new URL(url, pageUrl).href;
  const immutableUrls = [
    ...assetNames.map((name) => new URL(name, listUrl).href),
    ...(runtime?.offlineUrls ?? []).map(resolveUrl),
  ];
  const mutableUrls = [...document.images].map(({ src }) => src);
  if (runtime) mutableUrls.push(resolveUrl(runtime.notebookUrl));
  const cache = await caches.open(cacheName);
  for (const url of immutableUrls) {
    if (!(await cache.match(url))) await cache.put(url, await download(url, "force-cache"));
  }
  // A missing image does not make the page unusable.
  await Promise.allSettled(mutableUrls.filter((u) => u.startsWith(root)).map((u) => cache.add(u)));
  const dependenciesUrl = `${pageUrl}?dependencies`;
  const dependencies = [pageUrl, dependenciesUrl, ...immutableUrls, ...mutableUrls];
  await cache.put(dependenciesUrl, Response.json(dependencies.filter((u) => u.startsWith(root))));
  await cache.put(pageUrl, new Response(html, { headers: { "content-type": "text/html" } }));
  await deleteUnusedFiles(cache);
  return true;
}

async function saveOfflineCopy() {
  await waitForFirstFigure();
  await sleep(START_DELAY_MS);
  // This fills the HTTP cache, so that an import rarely waits, even with no service worker.
  if (runtime) await (await download(runtime.deferredUrl, "force-cache")).blob();
  if (!isSecureContext || self !== top) return;
  await navigator.serviceWorker.register(`${root}service-worker.js`);
  await navigator.serviceWorker.ready;
  const isStored = await navigator.locks.request(cacheName, storePage);
  const status = document.querySelector(".offline-status");
  if (isStored && status) status.textContent = "This page is saved for offline use.";
}

saveOfflineCopy().catch((error) => console.warn("The page is not saved for offline use:", error));
