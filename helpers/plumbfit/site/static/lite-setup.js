// Runs inline at the top of JupyterLite's page, before any of its scripts.

// JupyterLite's settings, file list and notebooks have fixed URLs, so each load revalidates them.
{
  const originalFetch = fetch;
  self.fetch = (url, options) => originalFetch(url, { cache: "no-cache", ...options });
}

// JupyterLite takes any controller for its own service worker, which it then does not register.
// It also unregisters every other one of the origin, which would disable the offline pages.
if (navigator.serviceWorker) {
  Object.defineProperty(navigator.serviceWorker, "controller", { value: null });
}
