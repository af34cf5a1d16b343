/** @import { Box } from "./deck.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Caption, Frame, Line, Scene, SceneNode } from "./scene.js" */
import { overlap } from "./scene.js";

/** @typedef {{selected?: SceneNode, matches: SceneNode[]}} Highlights */

/** Below this zoom no text can be read, so none is drawn, and shapes are plain boxes. */
const READABLE = 0.35;
/** Arrowheads and labels reach this far beyond the box of their line. */
const OVERHANG = 260;

/** @type {Map<string, Path2D>} */
const outlines = new Map();

/** Paints the part of a scene that is in view, on a context that is already scaled and moved. */
export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Palette} palette
   * @param {Box} view
   * @param {number} zoom
   */
  constructor(context, palette, view, zoom) {
    this.context = context;
    this.palette = palette;
    this.zoom = zoom;
    this.detailed = zoom >= READABLE;
    /** @type {Box} */
    this.view = [view[0] - OVERHANG, view[1] - OVERHANG, view[2] + 2 * OVERHANG, view[3] + 2 * OVERHANG];
    this.captionFont = "";
    /** How many things have been painted. */
    this.painted = 0;
  }

  /**
   * @param {Scene} scene
   * @param {Highlights} highlights
   */
  paint(scene, { selected, matches }) {
    this.captionFont = scene.deck.captionFont;
    this.#visible(scene.frames).forEach((frame) => this.#frame(frame));
    this.#visible(scene.lines).forEach((line) => this.#line(line, 0));
    this.#visible(scene.nodes).forEach((node) => this.#node(node));
    if (selected) {
      this.context.globalAlpha = 0.62;
      this.context.fillStyle = this.palette.page;
      this.context.fillRect(...this.view);
      this.context.globalAlpha = 1;
      const neighbours = [...selected.inputs, ...selected.outputs];
      this.#visible([...new Set(neighbours.map(({ line }) => line))]).forEach((line) => this.#line(line, 1));
      this.#visible([...neighbours.map(({ node }) => node), selected]).forEach((node) => this.#node(node));
    }
    this.#visible(matches).forEach((node) => this.#ring(node, this.palette.match));
    if (selected) this.#ring(selected, this.palette.selection);
  }

  /**
   * @template {{box: Box}} Item
   * @param {Item[]} items
   * @returns {Item[]}
   */
  #visible(items) {
    const visible = items.filter((item) => overlap(item.box, this.view));
    this.painted += visible.length;
    return visible;
  }

  /** @param {Frame} frame */
  #frame({ box, colours: [fill, ink, outline], title }) {
    const shape = new Path2D();
    shape.roundRect(...box, 6);
    this.#fill(shape, this.palette.fill(fill));
    this.#stroke(shape, this.palette.line(outline), 1);
    this.#caption(title, this.palette.line(ink));
  }

  /**
   * @param {Line} line
   * @param {number} emphasis added to its width
   */
  #line(line, emphasis) {
    const { colours, halo, width, dashes } = line.look;
    const [path, head] = (line.shapes ??= [new Path2D(line.path), new Path2D(line.head)]);
    if (halo) this.#stroke(path, `${halo}66`, width / 10 + 4);
    if (this.detailed && dashes.length) this.context.setLineDash(dashes.map((length) => length / 10));
    this.#stroke(path, this.palette.line(colours[0]), Math.max(width / 10 + emphasis, (0.3 + emphasis) / this.zoom));
    if (!this.detailed) return;
    this.context.setLineDash([]);
    this.#fill(head, this.palette.line(colours[0]));
    if (line.label) this.#caption(line.label, this.palette.line(colours[1]));
  }

  /** @param {SceneNode} node */
  #node(node) {
    const { context } = this;
    const [fill, ink, outline] = node.look.colours;
    if (!this.detailed) {
      if (node.look.halo) this.#ring(node, node.look.halo);
      context.fillStyle = this.palette.fill(fill);
      context.fillRect(...node.box);
      context.strokeStyle = this.palette.line(outline);
      context.lineWidth = 0.5 / this.zoom;
      context.strokeRect(...node.box);
      return;
    }
    const shape = outlines.get(node.outline) ?? new Path2D(node.outline);
    outlines.set(node.outline, shape);
    context.save();
    context.translate(node.box[0], node.box[1]);
    if (node.look.halo) {
      this.#stroke(shape, node.look.halo, 10);
      this.#stroke(shape, this.palette.page, 4);
    }
    this.#fill(shape, this.palette.fill(fill));
    this.#stroke(shape, this.palette.line(outline), 1);
    this.#label(node);
    context.restore();
    node.ports.forEach((port) => this.#caption(port, this.palette.ink(ink)));
  }

  /** @param {SceneNode} node */
  #label({ look, tag, shown, start: [x, y] }) {
    const { context } = this;
    context.font = look.font;
    context.fillStyle = this.palette.ink(look.colours[1]);
    shown.split("\n").forEach((line, index) => {
      const prefix = index === 0 ? tag : "";
      const left = look.centred ? x - context.measureText(prefix + line).width / 2 : x;
      context.globalAlpha = 0.65;
      context.fillText(prefix, left, y);
      context.globalAlpha = 1;
      context.fillText(line, left + context.measureText(prefix).width, y + index * look.lineHeight);
    });
  }

  /**
   * @param {SceneNode} node
   * @param {string} colour
   */
  #ring({ box: [x, y, width, height] }, colour) {
    const ring = new Path2D();
    ring.roundRect(x - 4, y - 4, width + 8, height + 8, 6);
    this.#stroke(ring, colour, Math.max(2.5, 2.5 / this.zoom));
  }

  /**
   * @param {Caption} caption
   * @param {string} ink
   */
  #caption({ text, x, y }, ink) {
    if (!this.detailed) return;
    this.context.font = this.captionFont;
    this.context.fillStyle = ink;
    this.context.fillText(text, x, y);
  }

  /**
   * @param {Path2D} shape
   * @param {string} colour
   */
  #fill(shape, colour) {
    this.context.fillStyle = colour;
    this.context.fill(shape);
  }

  /**
   * @param {Path2D} shape
   * @param {string} colour
   * @param {number} width
   */
  #stroke(shape, colour, width) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke(shape);
  }
}
