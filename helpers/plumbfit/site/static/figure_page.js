// A figure's own page: its link and embed code, or its scale inside a frame.

import { createElement, getElement } from "./dom.js";

const WIDE_FRAME_WIDTHS = [700, 780, 860, 970];
const NARROW_FRAME_WIDTHS = [330, 400];
// Allow for one more line of text, and on a phone for the taller touch controls.
const WIDE_PADDING = 24;
const NARROW_PADDING = 72;
const MIN_SCALE = 0.5;
// Browsers limit the rate of `history.replaceState`.
const URL_DELAY_MS = 350;

const main = getElement("main");
const figure = getElement("figure");
const staticCopy = /** @type {HTMLElement} */ (figure.cloneNode(true));
const url = new URL(location.href);
let heights = { wide: 0, narrow: 0 };
let urlTimer = 0;

/**
 * Returns the greatest height of this page's figure in frames of `widths` pixels.
 * @param {number[]} widths
 */
function measureHeight(widths) {
  const probe = createElement("main", {}, staticCopy);
  document.body.append(probe);
  const results = widths.map((width) => {
    probe.style.cssText = `position: absolute; width: ${width - 16}px`;
    return probe.offsetHeight;
  });
  probe.remove();
  return Math.max(...results);
}

function updateShareFields() {
  const title = getElement("h1").textContent;
  const frame = createElement("iframe", { title, width: "100%", height: `${heights.wide}` });
  Object.assign(frame, { src: url.href, allow: "fullscreen", loading: "lazy" });
  // The minimum height applies only on a screen under 700 px wide, where the parts are stacked.
  const minHeight = `min(${heights.narrow}px, (700px - 100vw) * 999)`;
  frame.setAttribute("style", `border: 0; min-height: ${minHeight}`);
  Object.assign(getElement("#link"), { value: url.href });
  Object.assign(getElement("#embed-code"), { value: frame.outerHTML });
}

/** Scales the page down to the frame's height, but not during a drag. */
function fitToFrame() {
  let isDragging = false;
  const updateScale = () => {
    if (isDragging) return;
    const scale = Math.max(MIN_SCALE, Math.min(1, innerHeight / (main.offsetHeight + 1)));
    main.style.scale = `${scale}`;
    document.body.style.height = `${Math.floor(main.offsetHeight * scale)}px`;
  };
  document.body.classList.add("framed");
  new ResizeObserver(updateScale).observe(main);
  for (const type of ["resize", "pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      isDragging = type === "pointerdown";
      updateScale();
    });
  }
}

// The static picture shows the initial values, so it is dimmed until the link's are restored.
figure.ariaBusy = String(Boolean(location.hash));
addEventListener("figurestate", (event) => {
  const { fragment, errorMessage } = /** @type {CustomEvent} */ (event).detail;
  figure.ariaBusy = "false";
  getElement(".link-error").textContent =
    errorMessage && `The values in this link were not applied. ${errorMessage}`;
  url.hash = fragment;
  updateShareFields();
  clearTimeout(urlTimer);
  if (!errorMessage) urlTimer = setTimeout(() => history.replaceState(null, "", url), URL_DELAY_MS);
});
addEventListener("hashchange", () => clearTimeout(urlTimer));

if (self === top) {
  measureHeight([WIDE_FRAME_WIDTHS[0]]); // starts loading the figure's fonts
  await document.fonts.ready;
  heights = {
    wide: measureHeight(WIDE_FRAME_WIDTHS) + WIDE_PADDING,
    narrow: measureHeight(NARROW_FRAME_WIDTHS) + NARROW_PADDING,
  };
  updateShareFields();
  for (const field of document.querySelectorAll("textarea")) field.onfocus = () => field.select();
  getElement(".share").hidden = false;
} else fitToFrame();
