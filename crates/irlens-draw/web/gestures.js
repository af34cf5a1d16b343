/** @import { SceneNode } from "./scene.js" */
/** @import { Stage } from "./stage.js" */

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 4;
const PIXELS_PER_LINE = 20;

/**
 * Lets the mouse, the touchpad and fingers move the view and pick a node.
 * @param {Stage} stage
 * @param {(node: SceneNode | undefined) => void} onPick
 */
export function followGestures(stage, onPick) {
  const { canvas } = stage;
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;
  /** @type {(event: MouseEvent) => [number, number]} */
  const pointOf = (event) => stage.pointAt(event.offsetX, event.offsetY);
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    if (pressed.size === 0) travelled = 0;
    pressed.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) {
      canvas.style.cursor = stage.scene.nodeAt(...pointOf(event)) ? "pointer" : "";
      return;
    }
    const other = [...pressed.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    const { zoom } = stage.camera;
    if (other) stage.zoomBy(apart(event, other) / (apart(last, other) || 1), pointOf(other));
    else stage.panBy((last.clientX - event.clientX) / zoom, (last.clientY - event.clientY) / zoom);
    travelled += apart(event, last);
    pressed.set(event.pointerId, event);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled < CLICK_SLACK) onPick(stage.scene.nodeAt(...pointOf(event)));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("dblclick", (event) => stage.zoomBy(2, pointOf(event)));

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    // A touchpad reports a pinch as Ctrl and a small scroll.
    if (event.ctrlKey || event.metaKey) stage.zoomBy(Math.exp(-Math.max(-30, Math.min(30, dy)) / 100), pointOf(event));
    else stage.panBy(dx / stage.camera.zoom, dy / stage.camera.zoom);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
