use std::ops::Range;

use super::dominators::DominatorTree;
use super::loops::{Few, LoopForest, Nesting};

/// A block or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Item(usize);

/// Where each block and loop of a CFG goes.
pub(super) struct Plan {
    successors: Vec<Few<usize>>,
    nesting: Vec<Nesting>,
    /// One for each item, and a last one for the function.
    places: Vec<Place>,
}

#[derive(Clone, Default)]
struct Place {
    first_label: u32,
    /// The items of a loop that no other item of it dominates, in order.
    members: Few<Item>,
    /// The items that this one dominates and that come after it, in order.
    followers: Few<Item>,
    /// The block on whose edge this item is emitted, being its only way in.
    nested_in: Option<usize>,
}

impl Plan {
    pub fn new<I: Iterator<Item = usize>>(blocks: usize, successors: impl Fn(usize) -> I) -> Plan {
        let successors: Vec<Few<usize>> = (0..blocks).map(|b| successors(b).collect()).collect();
        let LoopForest { items: nesting, order } = LoopForest::new(&successors);
        let function = nesting.len();
        let mut places = vec![Place::default(); function + 1];
        let mut next_label = vec![0; function + 1];
        let mut dominators = DominatorTree::new(function);
        for item in order {
            let Nesting { parent, ref entering, block_count, .. } = nesting[item];
            let parent = parent.unwrap_or(function);
            places[item].first_label = next_label[parent];
            next_label[item] = next_label[parent];
            next_label[parent] += block_count as u32;

            let siblings = entering.iter().map(|sibling| sibling.unwrap_or(function));
            match dominators.add(item, siblings) {
                root if root == function => places[parent].members.push(Item(item)),
                block if block < blocks && entering.len() == 1 => {
                    places[item].nested_in = Some(block);
                }
                dominator => places[dominator].followers.push(Item(item)),
            }
        }
        Plan { successors, nesting, places }
    }

    pub fn successors(&self, block: usize) -> &[usize] {
        &self.successors[block]
    }

    pub fn block_item(&self, block: usize) -> Item {
        Item(block)
    }

    pub fn as_block(&self, item: Item) -> Option<usize> {
        (item.0 < self.successors.len()).then_some(item.0)
    }

    pub fn top_level(&self) -> &[Item] {
        &self.places[self.nesting.len()].members
    }

    pub fn members(&self, item: Item) -> &[Item] {
        &self.places[item.0].members
    }

    pub fn followers(&self, item: Item) -> &[Item] {
        &self.places[item.0].followers
    }

    /// The item, if any, whose only way in is the edge to `to` from `from`.
    pub fn nested_at_edge(&self, to: usize, from: usize) -> Option<Item> {
        // With one way in, a loop is entered at its header, which is directly in it.
        let mut candidates = [Some(to), self.nesting[to].parent].into_iter().flatten();
        candidates.find(|&item| self.places[item].nested_in == Some(from)).map(Item)
    }

    /// The labels of an item's blocks. A loop's header has the first.
    pub fn labels(&self, item: Item) -> Range<u32> {
        let first = self.places[item.0].first_label;
        first..first + self.nesting[item.0].block_count as u32
    }

    /// The label of leaving the function.
    pub fn exit_label(&self) -> u32 {
        self.successors.len() as u32
    }

    pub fn entering_edges(&self, item: Item) -> usize {
        self.nesting[item.0].entering.len()
    }

    pub fn back_edges(&self, item: Item) -> usize {
        self.nesting[item.0].back_edges
    }
}
