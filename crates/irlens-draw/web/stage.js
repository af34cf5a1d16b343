/** @import { Box } from "./deck.js" */
/** @import { Highlights } from "./paint.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Scene } from "./scene.js" */
import { Painter } from "./paint.js";
import { centre } from "./scene.js";

/** @typedef {{x: number, y: number, zoom: number}} Camera the point in the middle of the view */

const MOST_ZOOM = 6;
/** A painting of more things than this is moved as a picture, and made anew when the view rests. */
const QUICK_TO_PAINT = 1200;
const REST_MILLISECONDS = 120;

/** The canvas, and the part of a scene that it shows. */
export class Stage {
  /** @type {Camera} */
  camera = { x: 0, y: 0, zoom: 1 };
  /** @type {Highlights} */
  highlights = { matches: [] };
  /** Called when the view has come to rest. */
  onRest = () => {};

  #painting = document.createElement("canvas");
  /** @type {Camera | null} what the painting shows, unless it is out of date or quick to redo */
  #paintedAt = null;
  #framePending = false;
  #rest = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {Palette} palette
   */
  constructor(canvas, scene, palette) {
    this.canvas = canvas;
    this.scene = scene;
    this.palette = palette;
    new ResizeObserver(() => this.repaint()).observe(canvas);
  }

  /** @returns {number} the zoom at which everything shows */
  fittingZoom() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(1.5, clientWidth / this.scene.width, clientHeight / this.scene.height);
  }

  fit() {
    this.moveTo({ x: this.scene.width / 2, y: this.scene.height / 2, zoom: this.fittingZoom() });
  }

  /**
   * @param {number} left pixels from the canvas's left side
   * @param {number} top pixels from its top
   * @returns {[number, number]} the scene's point there
   */
  pointAt(left, top) {
    const { x, y, zoom } = this.camera;
    return [x + (left - this.canvas.clientWidth / 2) / zoom, y + (top - this.canvas.clientHeight / 2) / zoom];
  }

  /**
   * @param {number} dx in the scene's points
   * @param {number} dy
   */
  panBy(dx, dy) {
    this.moveTo({ ...this.camera, x: this.camera.x + dx, y: this.camera.y + dy });
  }

  /**
   * @param {number} factor
   * @param {[number, number]} [still] the scene's point that does not move
   */
  zoomBy(factor, [stillX, stillY] = [this.camera.x, this.camera.y]) {
    const { x, y, zoom } = this.camera;
    const next = Math.min(MOST_ZOOM, Math.max(this.fittingZoom() / 2, zoom * factor));
    this.moveTo({ x: stillX + ((x - stillX) * zoom) / next, y: stillY + ((y - stillY) * zoom) / next, zoom: next });
  }

  /**
   * Brings a box to the middle, at a size that can be read, unless it is near there already.
   * @param {Box} box
   */
  reveal(box) {
    const [x, y] = centre(box);
    const { camera, canvas } = this;
    const near =
      Math.abs(x - camera.x) * camera.zoom < canvas.clientWidth / 6 &&
      Math.abs(y - camera.y) * camera.zoom < canvas.clientHeight / 3;
    if (camera.zoom < 0.5) this.moveTo({ x, y, zoom: 1 });
    else if (!near) this.moveTo({ x, y, zoom: camera.zoom });
  }

  /** @param {Camera} camera */
  moveTo(camera) {
    this.camera = camera;
    if (!this.#framePending) requestAnimationFrame(() => this.#show());
    this.#framePending = true;
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => {
      this.onRest();
      if (this.#paintedAt && this.#paintedAt !== this.camera) this.repaint();
    }, REST_MILLISECONDS);
  }

  /** To be called when the scene, the palette or the highlights have changed. */
  repaint() {
    this.#paintedAt = null;
    this.moveTo(this.camera);
  }

  #show() {
    this.#framePending = false;
    const painted = this.#paintedAt ?? this.#paint();
    const { x, y, zoom } = this.camera;
    const context = this.#blank(this.canvas);
    const { width, height } = this.canvas;
    context.translate(width / 2, height / 2);
    context.translate((painted.x - x) * zoom * devicePixelRatio, (painted.y - y) * zoom * devicePixelRatio);
    context.scale(zoom / painted.zoom, zoom / painted.zoom);
    context.drawImage(this.#painting, -width / 2, -height / 2);
  }

  /** @returns {Camera} */
  #paint() {
    const { zoom } = this.camera;
    const [left, top] = this.pointAt(0, 0);
    const scale = zoom * devicePixelRatio;
    const context = this.#blank(this.#painting);
    // Half a pixel puts thin lines on whole pixels.
    context.setTransform(scale, 0, 0, scale, 0.5 - Math.round(left * scale), 0.5 - Math.round(top * scale));
    /** @type {Box} */
    const view = [left, top, this.canvas.clientWidth / zoom, this.canvas.clientHeight / zoom];
    const painter = new Painter(context, this.palette, view, zoom);
    painter.paint(this.scene, this.highlights);
    if (painter.painted > QUICK_TO_PAINT) this.#paintedAt = this.camera;
    return this.camera;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @returns {CanvasRenderingContext2D}
   */
  #blank(canvas) {
    const width = Math.max(1, Math.round(this.canvas.clientWidth * devicePixelRatio));
    const height = Math.max(1, Math.round(this.canvas.clientHeight * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.resetTransform();
    context.fillStyle = this.palette.page;
    context.fillRect(0, 0, width, height);
    return context;
  }
}
