// Makes JupyterLite behave as a page of the site: Back leaves it, and it links to the index.

// JupyterLite adds a history entry each time that it rewrites its own URL.
history.pushState = history.replaceState;

/**
 * Add the link to the index. If the URL names a document, open it without the file browser.
 * @param {any} app the JupyterLab application
 * @param {boolean} hasPath
 */
export async function configureShell({ commands, restored, shell }, hasPath) {
  // JupyterLite reveals the URL's document with no arguments. A menu item always passes some.
  const execute = commands.execute.bind(commands);
  commands.execute = (/** @type {string} */ id, /** @type {object} */ args) =>
    id === "docmanager:show-in-file-browser" && !args ? Promise.resolve() : execute(id, args);
  await restored;
  if (hasPath) shell.collapseLeft();
  // On a phone the two tab bars take a fifth of the width. The View menu shows them again.
  for (const side of hasPath && innerWidth < 600 ? ["left", "right"] : []) {
    if (shell.isSideTabBarVisible(side)) shell.toggleSideTabBarVisibility(side);
  }
  const link = Object.assign(document.createElement("a"), {
    href: "../../index.html",
    textContent: "‹ Home",
  });
  link.style.cssText = `flex: none; align-content: center; padding: 0 8px;
    font: 600 var(--jp-ui-font-size1) var(--jp-ui-font-family); color: var(--jp-content-link-color)`;
  document.getElementById("jp-top-panel")?.prepend(link);
}
