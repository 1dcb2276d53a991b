// A term of the equation lights its marks, and a mark lights its terms. Both say "role|name".

const NEAR = [[0, 0], [4, 0], [-4, 0], [0, 4], [0, -4]];

function belong(term, mark) {
  const [role, name] = term.split(/\|(.*)/s);
  return name ? mark.slice(mark.indexOf("|") + 1) === name : mark.startsWith(`${role}|`);
}

// Returns a function to call after each picture, whose elements may now stand for other marks.
export function lightTerms(root) {
  const all = (kind) => [...root.querySelectorAll(`[data-${kind}]`)];
  let chosen, mark; // a term or a matrix of terms; a mark's name

  function light(newChosen, newMark) {
    if (!chosen && !mark && !newChosen && !newMark) return;
    [chosen, mark] = [newChosen, newMark];
    const terms = all("term").filter((each) => chosen?.contains(each)).map((each) => each.dataset.term);
    for (const each of all("term")) {
      each.toggleAttribute("data-lit", terms.includes(each.dataset.term) || (!!mark && belong(each.dataset.term, mark)));
    }
    const lit = all("mark").filter((each) => each.toggleAttribute("data-lit", terms.some((term) => belong(term, each.dataset.mark))));
    root.toggleAttribute("data-dimmed", lit.length > 0);
  }

  function markAt(x, y) {
    const terms = all("term").map((each) => each.dataset.term);
    const under = NEAR.flatMap(([dx, dy]) => document.elementsFromPoint(x + dx, y + dy)).map((each) => each.dataset?.mark);
    return under.find((each) => each && terms.some((one) => belong(one, each)));
  }

  root.addEventListener("pointermove", ({ target, buttons, clientX, clientY, pointerType }) => {
    if (buttons || pointerType === "touch") return;
    light(target.closest("[data-term]"), target.closest(".pf-stage") && markAt(clientX, clientY));
  });
  root.addEventListener("focusin", ({ target }) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    light(target.closest(".pf-readout [tabindex]"), target.matches(".pf-handle:focus-visible") && markAt(x + width / 2, y + height / 2));
  });
  for (const kind of ["pointerleave", "pointerdown", "focusout"]) root.addEventListener(kind, () => light());
  return () => light(chosen, mark);
}
