/** @import { Camera } from "./stage.js" */

/** @typedef {{slide: number, node: string, search: string, camera?: Camera}} Link what the address says of the view */

/** @returns {Link} */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [x, y, zoom] = (fields.get("at") ?? "").split("_").map(Number);
  return {
    slide: parseInt(fields.get("diagram") ?? "") || 0,
    node: fields.get("node") ?? "",
    search: fields.get("search") ?? "",
    camera: [x, y, zoom].every(Number.isFinite) && zoom > 0 ? { x, y, zoom } : undefined,
  };
}

/** @param {Required<Link>} link */
export function writeLink({ slide, node, search, camera }) {
  const at = `${Math.round(camera.x)}_${Math.round(camera.y)}_${camera.zoom.toPrecision(4)}`;
  const fields = Object.entries({ diagram: String(slide), node, search, at }).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(fields)}`);
}
