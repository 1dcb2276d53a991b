// A figure's sliders, number boxes and buttons.

// Playing only moves the slider, at a pace that crosses it in about six seconds.
function play(button, slider, slideTo, release) {
  const playing = button.toggleAttribute("data-playing");
  button.firstChild.data = playing ? "Pause" : "Play";
  button.setAttribute("aria-label", `${button.firstChild.data} ${button.dataset.play}`);
  cancelAnimationFrame(button.nextFrame);
  if (!playing) return release();
  const last = +slider.max, first = +slider.value < last ? +slider.value : 0, began = performance.now();
  let at = +slider.value;
  (function advance() {
    const due = Math.min(last, Math.floor(first + ((performance.now() - began) / 1000) * Math.max(4, last / 6)));
    const movedByHand = +slider.value !== at;
    if (due !== at && !movedByHand) slideTo((at = due));
    if (at === last || movedByHand || !button.isConnected) play(button, slider, slideTo, release);
    else button.nextFrame = requestAnimationFrame(advance);
  })();
}

// Returns a function that brings the inputs up to date with the last picture.
export function listenToControls(root, outbox) {
  const inputs = root.getElementsByTagName("input");
  const release = () => outbox.post({ do: "release" });
  let pressed = null, typing = null;

  function slide(slider, held) {
    outbox.post({ do: "slide", slider: slider.dataset.slider, stop: +slider.value, held });
  }
  function enter() {
    if (typing) outbox.post({ do: "type", slider: typing.dataset.slider, text: typing.value });
    typing = null;
  }

  root.addEventListener("input", ({ target }) => (target.type === "range" ? slide(target, target === pressed) : (typing = target)));
  root.addEventListener("focusout", enter);
  root.addEventListener("keydown", ({ key }) => key === "Enter" && enter());
  root.addEventListener("pointerdown", ({ target }) => {
    if (target.type !== "range") return;
    pressed = target;
    const listening = new AbortController(), options = { capture: true, signal: listening.signal };
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, () => (listening.abort(), (pressed = null), release()), options);
    }
  });
  root.addEventListener("click", ({ target }) => {
    const { press, save, by, play: label } = target.dataset;
    if (press !== undefined) outbox.post({ do: "press", button: press });
    if (save) outbox.post({ do: "save", kind: save });
    if (label === undefined) return;
    const slider = [...inputs].find((each) => each.dataset.slider === label);
    const slideTo = (stop) => ((slider.value = stop), slide(slider, !+by));
    if (+by) slideTo(+slider.value + +by);
    else play(target, slider, slideTo, release);
  });

  // Once an input has been touched it ignores its attribute. Setting `value` wakes every editor in
  // a notebook, so that is done only where needed, and never under the user's hand.
  return () => {
    for (const input of inputs) {
      if (input.value === input.defaultValue || input === pressed || input === typing) continue;
      const kind = input.type === "range" ? "slide" : "type";
      if (!outbox.unanswered.some((each) => each.do === kind && each.slider === input.dataset.slider)) input.value = input.defaultValue;
    }
  };
}
