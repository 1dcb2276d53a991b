// Distinguishes a touch that drags from one that scrolls, so that scrolling never changes a figure.
// A touch drags if it starts sideways or after a hold. view.css lets the browser pan otherwise.

const HOLD_MS = 300; // also the delay of the [data-touch] transition in view.css
const SLOP_PIXELS = 8;
const DRAGGABLE = ".pf-handle, .pf-turn, [data-clicks~=paint]";

/**
 * Withhold a touch's `pointerdown` and `input` events from the listeners of `root` until it is
 * known to be a drag or a tap.
 * @param {HTMLElement} root
 */
export function filterTouches(root) {
  /** @type {{ down: PointerEvent, target: HTMLElement, replay: () => void } | undefined} */
  let touch;
  /** @type {"undecided" | "drag" | "scroll" | undefined} */
  let state;
  let initialValue = "";

  /** @param {typeof state} newState */
  function setState(newState) {
    state = newState;
    if (state === "drag") touch?.replay();
    if (state) touch?.target.setAttribute("data-touch", state);
    else touch?.target.removeAttribute("data-touch");
  }

  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => void} listener
   */
  function intercept(type, listener) {
    root.addEventListener(type, listener, { capture: true, passive: false });
  }

  intercept("pointerdown", (down) => {
    if (!down.isTrusted) return;
    const target = /** @type {HTMLElement} */ (down.target);
    if (!down.isPrimary) {
      // A second finger starts a pinch, unless the first is already dragging.
      if (state === "undecided") setState("scroll");
      return down.stopPropagation();
    }
    setState(undefined);
    touch = { down, target, replay() {} };
    if (down.pointerType === "mouse" || !target.matches(`${DRAGGABLE}, [type=range]`)) return;
    if (down.pointerType === "pen") return setState("drag");
    if (target instanceof HTMLInputElement) {
      initialValue = target.value;
    } else {
      down.stopPropagation();
      touch.replay = () => target.dispatchEvent(new PointerEvent("pointerdown", down));
    }
    setState("undecided");
  });

  // A browser moves a slider's thumb to the finger before it decides whether to scroll.
  intercept("input", (event) => {
    const slider = event.target;
    if (!touch || slider !== touch.target || !(slider instanceof HTMLInputElement)) return;
    if (state !== "undecided" && state !== "scroll") return;
    const { value } = slider;
    event.stopPropagation();
    slider.value = initialValue;
    touch.replay = () => {
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
  });

  intercept("pointermove", ({ clientX, clientY, timeStamp }) => {
    if (!touch || state !== "undecided") return;
    const { down, target } = touch;
    const [dx, dy] = [clientX - down.clientX, clientY - down.clientY].map(Math.abs);
    if (Math.hypot(dx, dy) < SLOP_PIXELS) return;
    const isHeld = timeStamp - down.timeStamp >= HOLD_MS && target.matches(DRAGGABLE);
    setState(isHeld || dx > dy ? "drag" : "scroll");
  });
  intercept("pointerup", () => state === "undecided" && setState("drag")); // a tap
  intercept("pointercancel", () => state === "undecided" && setState("scroll"));

  // The touch that stops a fling is not cancelable.
  intercept("touchstart", ({ cancelable }) => {
    if (!cancelable && state === "undecided") setState("scroll");
  });
  intercept("touchmove", (event) => {
    if (state === "drag" && event.cancelable && touch?.target.matches(DRAGGABLE)) {
      event.preventDefault();
    }
  });
  intercept("contextmenu", (event) => state && event.preventDefault());
  intercept("touchend", ({ touches }) => touches.length || setState(undefined));
  intercept("touchcancel", () => setState(undefined));
}
