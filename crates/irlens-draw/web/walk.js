/** @import { Neighbour, SceneNode } from "./scene.js" */
import { centre } from "./scene.js";

/** Going from node to node by the arrow keys. */
export class Walk {
  /** @type {SceneNode[]} the nodes that the last step could have reached, from the left */
  #choices = [];

  /**
   * Follows the thickest of the edges, and of those the one that goes straightest.
   * @param {SceneNode} from
   * @param {Neighbour[]} edges its inputs or its outputs
   * @returns {SceneNode}
   */
  step(from, edges) {
    const onward = edges.filter(({ node }) => node !== from);
    if (onward.length === 0) return from;
    /** @type {(node: SceneNode) => number} */
    const aside = (node) => centre(node.box)[0] - centre(from.box)[0];
    this.#choices = [...new Set(onward.map(({ node }) => node))].sort((a, b) => aside(a) - aside(b));
    onward.sort((a, b) => b.line.look.width - a.line.look.width || Math.abs(aside(a.node)) - Math.abs(aside(b.node)));
    return onward[0].node;
  }

  /**
   * Takes the edge to the left (-1) or right (1) of the one just followed.
   * @param {SceneNode} from
   * @param {number} way
   * @returns {SceneNode}
   */
  sidestep(from, way) {
    const index = this.#choices.indexOf(from);
    return (index >= 0 && this.#choices[index + way]) || from;
  }
}
