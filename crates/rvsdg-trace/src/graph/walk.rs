//! Visiting nodes in an order of dependence, without recursion.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Graph, Language, NodeId, RegionId};

/// An event of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// A region starts.
    Enter(RegionId),
    /// A node, after all that it depends on. Its regions follow.
    Node(NodeId),
    /// A region ends.
    Leave(RegionId),
    /// The last region of this node has ended.
    Close(NodeId),
}

/// Visits a region and everything in it. See [`Graph::walk`].
#[derive(Debug)]
pub struct Walk<'g, L: Language> {
    graph: &'g Graph<L>,
    pending: Vec<Visit>,
}

impl<L: Language> Iterator for Walk<'_, L> {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        let visit = self.pending.pop()?;
        match visit {
            Visit::Enter(region) => {
                self.pending.push(Visit::Leave(region));
                self.pending
                    .extend(self.graph.nodes(region).iter().rev().copied().map(Visit::Node));
            }
            Visit::Node(node) if self.graph.subregions(node).len() > 0 => {
                self.pending.push(Visit::Close(node));
                self.pending.extend(self.graph.subregions(node).rev().map(Visit::Enter));
            }
            _ => {}
        }
        Some(visit)
    }
}

impl<L: Language> Graph<L> {
    /// Visits a region and all that it holds, at any depth.
    pub fn walk(&self, region: RegionId) -> Walk<'_, L> {
        Walk { graph: self, pending: vec![Visit::Enter(region)] }
    }

    /// The nodes in a region at any depth, each after those that it depends on.
    pub fn descendants(&self, region: RegionId) -> impl Iterator<Item = NodeId> {
        self.walk(region).filter_map(|visit| match visit {
            Visit::Node(node) => Some(node),
            _ => None,
        })
    }

    /// The nodes directly in a region, each after those that it depends on.
    pub fn nodes(&self, region: RegionId) -> Cow<'_, [NodeId]> {
        let region = &self.regions[region.index()];
        let created = &self.members[region.nodes];
        if region.reordered { self.sorted(created).into() } else { created.into() }
    }

    /// Keeps the given order as far as dependence allows.
    fn sorted(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut unseen: FxHashSet<NodeId> = nodes.iter().copied().collect();
        let mut order = Vec::with_capacity(nodes.len());
        let mut pending: Vec<(NodeId, bool)> = nodes.iter().rev().map(|&n| (n, false)).collect();
        while let Some((node, is_ready)) = pending.pop() {
            if is_ready {
                order.push(node);
            } else if unseen.remove(&node) {
                pending.push((node, true));
                let producers = self.inputs(node).iter().filter_map(|&input| self.producer(input));
                pending.extend(producers.map(|producer| (producer, false)));
            }
        }
        order
    }
}
