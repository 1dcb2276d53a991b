// Shrinks a slide until it fits. show.css turns --pf-fit into sizes, and what is still too long scrolls.

const SMALLEST = 0.45;
// A readout may gain a line, and the slide should not change size for that.
const FILL = 0.96;
const SIDEWAYS = ".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, mjx-container[display]";

// With the longest reply of a prediction open, so that no choice moves when one is clicked.
function fullHeight(slide) {
  const heights = [slide.offsetHeight], choices = [...slide.querySelectorAll(".pf-on-slide .pf-question details")];
  const chosen = choices.filter((choice) => choice.open);
  for (const choice of choices) {
    choice.open = true;
    heights.push(slide.offsetHeight);
    choice.open = false;
  }
  for (const choice of chosen) choice.open = true;
  return Math.max(...heights);
}

const isTooWide = (slide) =>
  [...slide.querySelectorAll(`.pf-on-slide :is(${SIDEWAYS})`)].some((part) => part.clientWidth > 50 && part.scrollWidth > part.clientWidth + 2);

export function fit({ node, outerNode: screen, viewportNode: slide }) {
  function fitsAt(size) {
    node.style.setProperty("--pf-fit", size);
    return fullHeight(slide) <= FILL * screen.clientHeight && !isTooWide(slide);
  }
  let [low, high] = [fitsAt(1) ? 1 : SMALLEST, 1];
  while (high - low > 0.02) {
    const middle = (low + high) / 2;
    [low, high] = fitsAt(middle) ? [middle, high] : [low, middle];
  }
  node.style.setProperty("--pf-fit", low);
  node.style.setProperty("--pf-above", `${Math.max(0, Math.floor(0.35 * (screen.clientHeight - fullHeight(slide))))}px`);
}
