//! What hangs on the left and right of a node and moves with it: its constants and self-loops.

use super::flat::{HEAD, LEFT, RIGHT, TAIL};
use super::sizes::NodeSize;
use super::wires::Wire;
use super::{Caption, Placed};
use crate::{Diagram, Flow, Font, Point, Rect};

/// The height that each item on a flank gets.
pub(super) const SLOT: i32 = 22;
/// A node with more constants has them in the row above, like any other inputs.
const MOST_CONSTANTS: usize = 4;
const LOOP_REACH: i32 = 18;
const LOOP_HALF_HEIGHT: i32 = 6;
const SHORTEST_LINK: i32 = 16;

pub(super) struct Flanks {
    /// For each node, the wires on its left and right, from the top.
    items: Vec<[Vec<usize>; 2]>,
    /// For each node, whether it hangs on another.
    hanging: Vec<bool>,
}

pub(super) fn choose(diagram: &Diagram, wires: &[Wire]) -> Flanks {
    let count = diagram.nodes().len();
    let mut flanks = Flanks { items: vec![Default::default(); count], hanging: vec![false; count] };
    let mut degree = vec![0; count];
    let mut inputs = vec![Vec::new(); count];
    for (index, wire) in wires.iter().enumerate() {
        wire.nodes.iter().for_each(|&node| degree[node] += 1);
        if wire.nodes[TAIL] == wire.nodes[HEAD] {
            flanks.items[wire.nodes[HEAD]][RIGHT].push(index);
        } else if matches!(wire.flow, Flow::Data | Flow::Info) {
            inputs[wire.nodes[HEAD]].push(index);
        }
    }
    let is_constant = |index: &usize| {
        let [source, user] = wires[*index].nodes.map(|node| &diagram.nodes()[node]);
        let plain = source.inputs.is_empty() && source.outputs.is_empty() && user.inputs.is_empty();
        let short = source.font == Font::Small && !source.label.contains('\n');
        let fits = crate::typeset::Lines::of(source).lines.len() == 1;
        degree[wires[*index].nodes[TAIL]] == 1
            && source.cluster == user.cluster
            && plain
            && short
            && fits
    };
    for (node, inputs) in inputs.iter().enumerate() {
        let constants: Vec<usize> = inputs.iter().copied().filter(is_constant).collect();
        if constants.len() > MOST_CONSTANTS {
            continue;
        }
        for index in constants {
            // The first operand reads best on the left.
            let [left, right] = &flanks.items[node];
            let on_left = right.len() > left.len() || (index == inputs[0] && inputs.len() > 1);
            flanks.items[node][if on_left { LEFT } else { RIGHT }].push(index);
            flanks.hanging[wires[index].nodes[TAIL]] = true;
        }
    }
    flanks
}

impl Flanks {
    pub fn is_hanging(&self, node: usize) -> bool {
        self.hanging[node]
    }

    pub fn holds(&self, wire: &Wire) -> bool {
        wire.nodes[TAIL] == wire.nodes[HEAD] || self.hanging[wire.nodes[TAIL]]
    }

    /// The least height of a node that has room for its items.
    pub fn height(&self, node: usize) -> i32 {
        self.items[node].iter().map(Vec::len).max().unwrap_or(0) as i32 * SLOT
    }

    /// How far the items reach beyond the node's left and right sides.
    pub fn reach(&self, node: usize, wires: &[Wire], sizes: &[NodeSize]) -> [i32; 2] {
        let reach = |&index: &usize| match &wires[index] {
            wire if wire.nodes[TAIL] == node => LOOP_REACH + 3 + wire.label_width(),
            wire => link_length(wire) + sizes[wire.nodes[TAIL]].width,
        };
        self.items[node].each_ref().map(|items| items.iter().map(reach).max().unwrap_or(0))
    }

    /// Places the items, once their nodes have been placed.
    pub fn place(
        &self,
        diagram: &Diagram,
        wires: &[Wire],
        sizes: &[NodeSize],
        placed: &mut Placed,
    ) {
        for (node, flanks) in self.items.iter().enumerate() {
            let rect = placed.nodes[node];
            let shape = diagram.nodes()[node].shape;
            for (items, (side, outward)) in flanks.iter().zip([(rect.x, -1), (rect.right(), 1)]) {
                let outline = |y: i32| {
                    Point::new(side - outward * shape.recess(rect.height, y - rect.centre().y), y)
                };
                let first = rect.centre().y - (items.len() as i32 - 1) * SLOT / 2;
                for (&index, y) in items.iter().zip((first..).step_by(SLOT as usize)) {
                    let wire = &wires[index];
                    let source = wire.nodes[TAIL];
                    let (path, label) = if source == node {
                        let (far, low, high) =
                            (side + LOOP_REACH, y + LOOP_HALF_HEIGHT, y - LOOP_HALF_HEIGHT);
                        let turn = [Point::new(far, low), Point::new(far, high)];
                        let path = vec![outline(low), turn[0], turn[1], outline(high)];
                        (path, Point::new(far + 3, y - Caption::HEIGHT / 2))
                    } else {
                        let NodeSize { width, height, .. } = sizes[source];
                        let near = side + outward * link_length(wire);
                        let x = near.min(near + outward * width);
                        placed.nodes[source] = Rect { x, y: y - height / 2, width, height };
                        let label_x = (side + near - wire.label_width()) / 2;
                        (
                            vec![Point::new(near, y), outline(y)],
                            Point::new(label_x, y - Caption::HEIGHT - 1),
                        )
                    };
                    placed.paths[index] = path;
                    placed.labels[index] = Some(label);
                }
            }
        }
    }
}

fn link_length(wire: &Wire) -> i32 {
    SHORTEST_LINK.max(wire.label_width() + 8)
}
