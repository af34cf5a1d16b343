/**
 * An element of viewer.html.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element. Strings among its children stay text.
 * @param {string} tag
 * @param {(Node | string)[]} children
 * @param {string} [className]
 * @returns {HTMLElement}
 */
export function element(tag, children, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}
