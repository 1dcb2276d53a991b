// Keeps a figure's state in its link, and restores it from the URL of the figure's own page.

/**
 * @typedef {object} FigureModel The page's side of a `LinkedViewSession`.
 * @property {(name: string) => string} get
 * @property {(event: string, listener: () => void) => void} on
 * @property {(gesture: object) => void} send
 */

/** @type {AbortController | undefined} */
let hashListener;

/**
 * Call it whenever `element` gets a new session.
 * @param {HTMLElement} element
 * @param {FigureModel} model
 */
export function connectLink(element, model) {
  const isStandalone = document.body.classList.contains("alone");
  const link = element.closest("figure")?.querySelector('figcaption a[href*="figures/"]');
  if (link instanceof HTMLAnchorElement && !isStandalone) link.href = link.href.split("#")[0];
  model.on("change:link", () => {
    const { fragment, errorMessage } = JSON.parse(model.get("link"));
    if (isStandalone) {
      dispatchEvent(new CustomEvent("figurestate", { detail: { fragment, errorMessage } }));
    } else if (link instanceof HTMLAnchorElement) link.hash = fragment;
  });
  if (!isStandalone) return;
  const restoreState = () => model.send({ do: "restore", fragment: location.hash.slice(1) });
  hashListener?.abort();
  hashListener = new AbortController();
  addEventListener("hashchange", restoreState, { signal: hashListener.signal });
  if (location.hash) restoreState();
}
