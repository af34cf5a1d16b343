// The pane with one annotated source file.
import { create, data, element, grouped } from "./data.js";

const chooser = /** @type {HTMLSelectElement} */ (element("files"));
const pane = element("lines");
let shownFile = -1;

export function listFiles() {
  const files = data.files.map(({ path, lines }, index) => {
    return { path, index, bytes: lines.reduce((sum, [, bytes]) => sum + bytes, 0) };
  });
  for (const { path, index, bytes } of files.sort((a, b) => b.bytes - a.bytes)) {
    chooser.add(new Option(`${path} (${grouped(bytes)} bytes)`, String(index)));
  }
  chooser.addEventListener("change", () => showSource(Number(chooser.value), 0));
  if (files.length === 0) pane.append(create("p", "This binary has no line table."));
}

/**
 * @param {number} file
 * @param {number} line The line to mark, or 0.
 */
export function showSource(file, line) {
  if (file !== shownFile) {
    shownFile = file;
    chooser.value = String(file);
    pane.replaceChildren(listing(data.files[file]));
    pane.scrollTop = 0;
  }
  pane.querySelector(".chosen")?.classList.remove("chosen");
  const row = pane.querySelector(`[data-line="${line}"]`);
  row?.classList.add("chosen");
  row?.scrollIntoView({ block: "center", inline: "start" });
}

/** @param {import("./data.js").SourceFile} file */
function listing({ text, problem, lines }) {
  const sizes = new Map(lines);
  const largest = lines.reduce((most, [line, bytes]) => (line ? Math.max(most, bytes) : most), 1);
  const texts = text?.replace(/\r?\n$/, "").split(/\r?\n/);
  const numbers = texts?.map((_, index) => index + 1) ?? [...sizes.keys()].filter(Boolean);
  const rows = document.createDocumentFragment();
  if (problem) rows.append(create("p", `No text: ${problem}.`));
  for (const line of numbers) {
    const bytes = sizes.get(line) ?? 0;
    const row = Object.assign(create("div", ""), { className: "line" });
    row.dataset.line = String(line);
    if (bytes) row.style.setProperty("--heat", `${5 + (45 * bytes) / largest}%`);
    const cells = [bytes ? grouped(bytes) : "", String(line), texts?.[line - 1] ?? ""];
    row.append(...cells.map((cell) => create("span", cell)));
    rows.append(row);
  }
  return rows;
}
