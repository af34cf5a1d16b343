use rustc_hash::FxHashMap;

use super::Layout;
use super::wires::Wire;
use crate::Diagram;

/// Where a [`Layout`] put its nodes and edges, by node id: the input of [`Diagram::layout_near`].
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// Each node's index and the x of its middle.
    nodes: FxHashMap<String, (usize, i32)>,
    /// By the indexes of an edge's ends, the x of its longest upright stretch.
    trunks: FxHashMap<(usize, usize), i32>,
}

/// The earlier x of each node and wire that had one.
pub(super) struct Hints {
    pub nodes: Vec<Option<i32>>,
    pub wires: Vec<Option<i32>>,
}

impl Layout<'_> {
    /// What a later layout needs in order to resemble this one.
    pub fn positions(&self) -> Positions {
        let nodes = self.diagram.nodes().iter().zip(&self.nodes).enumerate();
        let trunks = self.lines.iter().filter_map(|line| {
            let edge = &self.diagram.edges()[line.edge];
            let longest = line.path.windows(2).max_by_key(|ends| ends[0].y.abs_diff(ends[1].y))?;
            Some(((edge.from.index(), edge.to.index()), longest[0].x))
        });
        Positions {
            nodes: nodes
                .map(|(index, (node, placed))| (node.id.clone(), (index, placed.rect.centre().x)))
                .collect(),
            trunks: trunks.collect(),
        }
    }
}

impl Positions {
    pub(super) fn hints(&self, diagram: &Diagram, wires: &[Wire]) -> Hints {
        let mut known: Vec<_> =
            diagram.nodes().iter().map(|node| self.nodes.get(&node.id)).collect();
        if 2 * known.iter().flatten().count() < known.len() {
            known.fill(None);
        }
        let trunk = |wire: &Wire| {
            let edge = &diagram.edges()[wire.edge];
            self.trunks.get(&(known[edge.from.index()]?.0, known[edge.to.index()]?.0)).copied()
        };
        Hints {
            nodes: known.iter().map(|node| node.map(|&(_, x)| x)).collect(),
            wires: wires.iter().map(trunk).collect(),
        }
    }
}
