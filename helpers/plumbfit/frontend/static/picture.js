// The pointer and the arrow keys in a figure's picture.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const nameOf = ({ dataset }) => ("handle" in dataset ? { handle: dataset.handle } : { panel: +dataset.panel });

function fromPointerTo(element, { clientX, clientY }) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2 - clientX, y + height / 2 - clientY];
}

// Where rings overlap, the one whose middle is nearest is meant, not the one on top.
function grabbedBy(event, stage) {
  const hit = event.target.closest(".pf-handle, .pf-turn, [data-clicks~=paint]");
  if (!hit?.matches(".pf-handle")) return hit;
  const gap = (ring) => Math.hypot(...fromPointerTo(ring, event));
  return [...stage.querySelectorAll(".pf-handle")].reduce((best, ring) => (gap(ring) < gap(best) - 0.5 ? ring : best), hit);
}

export function listenToPicture(stage, post) {
  const inPicture = (x, y, box = stage.getBoundingClientRect()) =>
    [x - box.left, y - box.top].map((each) => (each * stage.dataset.width) / box.width);

  stage.addEventListener("pointerdown", (down) => {
    const grabbed = grabbedBy(down, stage);
    if (!grabbed || down.button) return;
    const box = stage.getBoundingClientRect(), what = { ...nameOf(grabbed), held: true };
    const paints = grabbed.matches("[data-clicks~=paint]");
    const [dx, dy] = "handle" in what ? fromPointerTo(grabbed, down) : [0, 0];
    let before = inPicture(down.clientX, down.clientY, box);
    grabbed.setPointerCapture(down.pointerId);
    grabbed.focus({ preventScroll: true, focusVisible: false });
    if ("handle" in what) post({ do: "nudge", ...what, pixels: [0, 0] });
    if (paints) post({ do: "paint", ...what, pixels: [before, before] });
    grabbed.onpointermove = ({ clientX, clientY, pointerId }) => {
      if (pointerId !== down.pointerId) return;
      const now = inPicture(clientX + dx, clientY + dy, box);
      if ("handle" in what) post({ do: "drag", ...what, pixels: now });
      else if (paints) post({ do: "paint", ...what, pixels: [before, now] });
      else post({ do: "turn", ...what, pixels: [now[0] - before[0], now[1] - before[1]] });
      before = now;
    };
    grabbed.onlostpointercapture = () => {
      grabbed.onpointermove = null;
      post({ do: "release" });
    };
  });
  for (const kind of ["click", "dblclick"]) {
    stage.addEventListener(kind, ({ target, clientX, clientY }) => {
      if (target.matches(`[data-clicks~=${kind}]`)) post({ do: kind, ...nameOf(target), pixels: inPicture(clientX, clientY) });
    });
  }
  stage.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const what = nameOf(event.target), size = event.shiftKey ? 30 : 6;
    post({ do: "handle" in what ? "nudge" : "turn", ...what, pixels: ARROWS[event.key].map((each) => each * size) });
  });
}
