// Runs in the page, so that no time is spent crossing to the driver. `root` holds one figure.
async (root, { way, target, picture, steps, seconds }) => {
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const frame = () => new Promise(requestAnimationFrame);
  let last = 0, waiter;
  const changed = () => ((last = performance.now()), waiter?.());
  const quietFor = async (ms) => {
    do await sleep(ms / 2); while (performance.now() - last < ms);
  };

  // Some libraries rewrite an old value or an empty label before they draw. That is no picture.
  const isNew = ({ type, attributeName, oldValue, target, addedNodes }) =>
    type === "childList"
      ? [...addedNodes].some((node) => node.matches?.(picture === "img" ? "img, :has(img)" : "*"))
      : picture !== "img" && attributeName !== "data-lit" && (!attributeName || target.getAttribute(attributeName) !== oldValue);
  const observer = new MutationObserver((records) => records.some(isNew) && changed());
  const { drawImage } = CanvasRenderingContext2D.prototype;
  const everything = { attributeOldValue: true, childList: true, characterData: true, subtree: true };
  if (picture === "canvas") {
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
      drawImage.apply(this, given);
      if (this.canvas.isConnected) changed();
    };
  } else for (const each of picture === "img" ? [root] : root.querySelectorAll(picture)) observer.observe(each, everything);

  // Each way of moving goes to and fro: `swing` counts 0 to 11 and back.
  const swing = (i) => Math.abs(((i + 11) % 22) - 11);
  const input = root.querySelector("[type=range]"), theirs = root.querySelector(".noUi-target")?.noUiSlider;
  const stops = theirs ? Math.round(theirs.options.range.max / theirs.options.step) : +input?.max;
  function slideTo(stop, slider = input) {
    if (theirs) return theirs.set(stop * theirs.options.step);
    if (stop === +slider.value) return;
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const grabbed = way === "paint" ? root.querySelector(target) : root.querySelector(".pf-stage :focus");
  const centre = (element) => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(element.getBoundingClientRect());
  const [x, y] = grabbed ? centre(grabbed) : [];
  // Towards the middle of its panel, so that no edge stops it.
  const [middle] = [...root.querySelectorAll(".pf-surface")].map(centre).sort((a, b) => Math.abs(a[0] - x) - Math.abs(b[0] - x));
  const [right, down] = [x > middle?.[0] ? -1 : 1, y > middle?.[1] ? -1 : 1];
  const point = (dx, dy) => grabbed.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, buttons: 1, bubbles: true, clientX: x + dx, clientY: y + dy }));
  const drag = (i) => point(8 * right * swing(i), 8 * down * swing(i));
  const buttons = [root.querySelector("[data-press=Reset]"), root.querySelector(target)];
  let keys = down > 0 ? ["ArrowDown", "ArrowUp"] : ["ArrowUp", "ArrowDown"], strokes = 0;
  const move = {
    slider: (i) => slideTo(stops < 22 ? Math.abs((i % (2 * stops)) - stops) : Math.floor(stops / 4) + Math.floor(stops / 22) * swing(i)),
    drag,
    turn: drag,
    // A widening spiral, since paint on paint changes nothing.
    paint: () => point(...[Math.cos, Math.sin].map((f) => 1.6 * ++strokes ** 0.9 * f(strokes / 6))),
    key: (i) => grabbed.dispatchEvent(new KeyboardEvent("keydown", { key: keys[i % 8 < 4 ? 0 : 1], bubbles: true })),
    button: (i) => buttons[i % 2].click(),
    play() {},
  }[way];

  await sleep(120);
  if (way === "slider") input?.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  // Some handles move along one axis only.
  if (way === "key" && ((last = 0), move(0), await sleep(200), !last)) keys = ["ArrowLeft", "ArrowRight"];

  const times = [];
  for (let i = 1; way !== "play" && i <= (way === "button" ? 2 : steps + 1); i++) {
    const began = performance.now();
    const seen = new Promise((done) => (waiter = () => done(true)));
    move(i);
    if ((await Promise.race([seen, sleep(400)])) && i > 1) times.push(last - began);
    // Let the last reply finish, and start at no fixed point of the screen's refresh.
    if (steps < 1000) await quietFor(way === "button" ? 130 : 45 + ((i * 7) % 17));
  }

  const play = root.querySelector("[data-play][data-by='0']");
  const played = play && [...root.querySelectorAll("[type=range]")].find((each) => each.dataset.slider === play.dataset.play);
  // Few stops cannot give many pictures, so only their step is timed.
  const few = way === "button" || (way === "slider" && stops < 22) || (way === "play" && played.max < 360);
  if (way === "play" && !few) slideTo(0, played), await sleep(150), play.click();
  let pictures = 0, counted = last, moved, began = await frame();
  for (let i = 1; !few && performance.now() - began < seconds * 1000; i++) {
    move(i);
    moved = performance.now();
    await frame();
    if (last === counted) continue;
    // The first picture's wait is the step, so the count starts there.
    if (!pictures++) began = performance.now();
    counted = last;
  }
  const elapsed = (performance.now() - began) / 1000;
  if (play?.hasAttribute("data-playing")) play.click();
  if (!few) await quietFor(seconds > 2 ? 400 : 160);
  const settle = few || way === "play" ? null : Math.max(0, last - moved);
  if (way === "slider" && input) dispatchEvent(new PointerEvent("pointerup"));
  observer.disconnect();
  CanvasRenderingContext2D.prototype.drawImage = drawImage;
  times.sort((a, b) => a - b);
  return { step: times[times.length >> 1] ?? null, rate: few ? null : Math.max(0, pictures - 1) / elapsed, settle };
}
