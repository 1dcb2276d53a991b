// Trees of elements, as Python sends them: [tag, attributes, ...children], with strings for text.

const SVG = "http://www.w3.org/2000/svg";
const SAME = 0;

// A patch has SAME wherever the base holds the right branch, and null for an attribute to drop.
export function patched(patch, base) {
  if (patch === SAME) return base;
  if (typeof patch === "string" || !Array.isArray(base)) return patch;
  const attributes = patch[1] === SAME ? base[1] : { ...base[1], ...patch[1] };
  return patch.map((part, i) => (i === 0 ? part : i === 1 ? attributes : patched(part, base[i])));
}

// Elements are changed in place, so focus and a drag in progress survive each picture.
export function update(element, tree, old) {
  if (tree[1] !== old[1]) {
    for (const name in old[1]) if (tree[1][name] == null) element.removeAttribute(name);
    for (const [name, value] of Object.entries(tree[1])) {
      if (value !== null && value !== old[1][name]) element.setAttribute(name, value);
    }
  }
  for (let i = 2; i < tree.length; i++) {
    const [wanted, had] = [tree[i], old[i]];
    if (wanted === had) continue;
    const node = element.childNodes[i - 2];
    if (typeof wanted === "string" && typeof had === "string") node.data = wanted;
    else if (Array.isArray(wanted) && Array.isArray(had) && wanted[0] === had[0]) update(node, wanted, had);
    else if (node) node.replaceWith(create(wanted, element));
    else element.append(create(wanted, element));
  }
  for (let i = tree.length; i < old.length; i++) element.lastChild.remove();
}

export function create(tree, parent) {
  if (typeof tree === "string") return document.createTextNode(tree);
  const element = document.createElementNS(tree[0] === "svg" ? SVG : parent.namespaceURI, tree[0]);
  update(element, tree, [tree[0], {}]);
  return element;
}
