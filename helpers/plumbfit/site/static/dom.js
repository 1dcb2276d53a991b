// Element lookup and creation.

/**
 * Returns the first match of `selector`, which must exist.
 * @param {string} selector
 * @param {ParentNode} parent
 */
export function getElement(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children A string becomes a text node.
 */
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
