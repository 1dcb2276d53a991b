// JupyterLab asks two things of an extension: `init` takes its packages, and `get` gives a plugin.

(() => {
  const here = document.currentScript.src;
  const FILES = ["entry.js", "plugin.js", "running.js", "slides.js", "show.js", "keys.js", "fit.js", "show.css"];
  let shared;

  async function load(name) {
    const versions = Object.values(shared[`@jupyterlab/${name}`]);
    const factory = await (versions.find((each) => each.loaded) ?? versions[0]).get();
    return factory();
  }

  async function get() {
    // The names carry no hash, so after an upgrade the browser must not trust its copies.
    await Promise.all(FILES.map((name) => fetch(new URL(name, here), { cache: "no-cache" }).then((reply) => reply.blob())));
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("show.css", here) }));
    const { plugin } = await import(new URL("plugin.js", here));
    const packages = await Promise.all(["application", "apputils", "notebook", "statedb", "ui-components"].map(load));
    return () => plugin(...packages);
  }

  (window._JUPYTERLAB ??= {}).plumbfit = { init: (scope) => (shared = scope), get };
})();
