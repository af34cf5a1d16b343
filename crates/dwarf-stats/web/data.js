// What the page was given, and the tree of groups in it.

/**
 * @typedef {{ path: string, text: string | null, problem: string | null, lines: [number, number][] }} SourceFile
 * @typedef {{ title: string, summary: string, labels: string[], files: SourceFile[],
 *   nodes: [number, number, number, number, number][] }} Data
 * @typedef {{ label: string, bytes: number, file: number, line: number, parent: Group | null,
 *   children: Group[] }} Group
 */

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
export const data = JSON.parse(element("data").textContent ?? "");

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en-US");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
export function create(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/** @returns {Group} */
export function buildTree() {
  /** @type {Group[]} */
  const path = [{ label: data.title, bytes: 0, file: -1, line: 0, parent: null, children: [] }];
  for (const [depth, bytes, name, file, line] of data.nodes) {
    const [parent, text] = [path[depth], data.labels[name]];
    const label = line > 0 ? `${text.slice(text.lastIndexOf("/") + 1)}:${line}` : text;
    path[depth + 1] = { label, bytes, file, line, parent, children: [] };
    parent.children.push(path[depth + 1]);
  }
  path[0].bytes = path[0].children.reduce((sum, child) => sum + child.bytes, 0);
  return path[0];
}
