//! Changing a graph. Analyses borrow the graph, so none can outlive an edit.

use rustc_hash::FxHashSet;

use super::{Definition, Graph, Language, NodeId, RegionId, ValueId};

impl<L: Language> Graph<L> {
    /// Connects an input of a node to another origin.
    pub fn set_input(&mut self, node: NodeId, index: usize, origin: ValueId) {
        self.ports[self.nodes[node.index()].inputs][index] = origin;
        self.note_dependence(node, origin);
    }

    /// Connects a result of a region to another origin.
    pub fn set_result(&mut self, region: RegionId, index: usize, origin: ValueId) {
        self.ports[self.regions[region.index()].results][index] = origin;
    }

    /// Sets the control value that is 1 when a theta repeats.
    pub fn set_repeat(&mut self, theta: NodeId, predicate: ValueId) {
        self.set_result(self.body(theta), 0, predicate);
    }

    /// Sets the value with which the loop variable that starts an iteration as `pre` ends it.
    ///
    /// # Panics
    /// If `pre` is not an argument.
    pub fn set_post(&mut self, pre: ValueId, post: ValueId) {
        let Definition::Argument(body, index) = self.definition(pre) else {
            panic!("{pre} is not the argument of a loop variable");
        };
        self.set_result(body, index + 1, post);
    }

    /// Makes every user of `old` use `new`, except the node that computes `new`.
    ///
    /// Takes time in proportion to the region.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        let region = self.region_of(old);
        for node in self.nodes(region).into_owned() {
            for index in 0..self.inputs(node).len() {
                if self.inputs(node)[index] == old && self.producer(new) != Some(node) {
                    self.set_input(node, index, new);
                }
            }
        }
        let results = &mut self.ports[self.regions[region.index()].results];
        results.iter_mut().filter(|origin| **origin == old).for_each(|origin| *origin = new);
    }

    /// Removes the nodes of a region that none of its results depends on, and says how many went.
    /// Their ids are not used again.
    pub fn remove_dead_nodes(&mut self, region: RegionId) -> usize {
        let mut live = FxHashSet::default();
        let mut needed = self.results(region).to_vec();
        while let Some(value) = needed.pop() {
            if let Some(node) = self.producer(value).filter(|&node| live.insert(node)) {
                needed.extend(self.inputs(node));
            }
        }
        let nodes = &mut self.regions[region.index()].nodes;
        let before = nodes.len();
        self.members.retain(nodes, |node| live.contains(node));
        before - nodes.len()
    }

    /// The node of which a value is an output.
    pub fn producer(&self, value: ValueId) -> Option<NodeId> {
        match self.definition(value) {
            Definition::Output(node, _) => Some(node),
            Definition::Argument(..) => None,
        }
    }

    pub(super) fn note_dependence(&mut self, user: NodeId, origin: ValueId) {
        if self.producer(origin).is_some_and(|producer| producer >= user) {
            let region = self.parent(user);
            self.regions[region.index()].reordered = true;
        }
    }
}
