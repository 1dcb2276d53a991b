// Loads Pyodide, plumbfit and a notebook's data files in a worker.

/**
 * @typedef {object} RuntimeOptions The result of `describe_runtime` in assets.py.
 * @property {string} indexUrl The directory of Pyodide's own files.
 * @property {string} lockUrl
 * @property {string[]} archiveUrls numpy's startup modules, and plumbfit.
 * @property {string} deferredUrl The rest of numpy and of the standard library.
 * @property {string} notebookUrl
 * @property {string[]} offlineUrls Every file of the runtime that the notebook needs.
 * @property {number} byteCount The total size of the initial downloads.
 * @property {Record<string, string>} environment
 * @property {string} directory The notebook's directory in the course.
 * @property {Record<string, string>} files The URLs of the data files, by path in the course.
 */

const INSTALL_SCRIPT = `
import importlib, io, lzma, sysconfig, zipfile
for buffer in archives:
    archive = zipfile.ZipFile(io.BytesIO(lzma.decompress(buffer.to_bytes())))
    archive.extractall(sysconfig.get_path("purelib"))
importlib.invalidate_caches()
from plumbfit.site.browser.deferred import DeferredModuleFinder
DeferredModuleFinder(download)
`;

/**
 * Wraps `fetch`, since Pyodide reports no progress and hangs after a failed download.
 * @param {(byteCount: number) => void} onChunk
 * @param {(error: Error) => void} onError
 * @returns {typeof fetch}
 */
function monitorFetch(onChunk, onError) {
  const originalFetch = fetch;
  return async (url, options) => {
    const name = String(url).split("?")[0].split("/").pop();
    /** @param {string} cause */
    const reportError = (cause) => onError(new Error(`${name} could not be downloaded (${cause})`));
    const response = await originalFetch(url, options).catch((error) => {
      reportError("no connection");
      throw error;
    });
    if (!response.ok) reportError(`error ${response.status}`);
    const counter = new WritableStream({ write: (chunk) => onChunk(chunk.length) });
    const { body } = response.clone();
    body?.pipeTo(counter).catch(() => reportError("the connection broke"));
    return response;
  };
}

/**
 * Returns the response's body, or undefined on failure. It blocks, as an import statement must.
 * @param {string} url
 */
function downloadSynchronously(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

/**
 * @param {RuntimeOptions} options
 * @param {string} pageUrl
 */
async function createInterpreter(options, pageUrl) {
  const { directory, files } = options;
  const resolveUrl = (/** @type {string} */ url) => new URL(url, pageUrl).href;
  const download = async (/** @type {string} */ url) => (await fetch(resolveUrl(url))).bytes();
  const indexURL = resolveUrl(options.indexUrl);
  const { loadPyodide } = await import(`${indexURL}pyodide.js`);
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide({
      indexURL,
      stdLibURL: `${indexURL}stdlib-startup.zip`,
      lockFileURL: resolveUrl(options.lockUrl),
      env: options.environment,
    }),
    ...options.archiveUrls.map(download),
  ]);
  const downloadDeferred = () => downloadSynchronously(resolveUrl(options.deferredUrl));
  const globals = pyodide.pyimport("builtins").dict();
  globals.set("archives", archives);
  globals.set("download", downloadDeferred);
  pyodide.runPython(INSTALL_SCRIPT, { globals });
  globals.clear();
  // Otherwise a package that depends on these would download their complete wheels.
  Object.assign(pyodide.loadedPackages, { numpy: "default channel", plumbfit: "default channel" });
  for (const [name, url] of Object.entries(files)) {
    pyodide.FS.mkdirTree(`/course/${name}`.replace(/[^/]*$/, ""));
    pyodide.FS.writeFile(`/course/${name}`, await download(url));
  }
  pyodide.FS.mkdirTree(`/course/${directory}`);
  pyodide.FS.chdir(`/course/${directory}`);
  return pyodide;
}

/**
 * Returns Pyodide's API, with the notebook's directory as the working directory.
 * Rejects with the file's name if a download fails.
 * @param {RuntimeOptions} options
 * @param {string} pageUrl The base of the URLs in `options`.
 * @param {(fraction: number) => void} onProgress
 */
export async function loadPython(options, pageUrl, onProgress) {
  const originalFetch = fetch;
  const { promise: failure, reject } = Promise.withResolvers();
  let receivedCount = 0;
  self.fetch = monitorFetch((byteCount) => {
    receivedCount += byteCount;
    onProgress(receivedCount / options.byteCount);
  }, reject);
  try {
    return await Promise.race([createInterpreter(options, pageUrl), failure]);
  } finally {
    self.fetch = originalFetch;
  }
}
