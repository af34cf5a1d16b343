//! The greedy ExtTSP method of Newell and Pupyrev: join the pair of chains that gains most, until
//! no pair gains.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::LayoutOptions;
use super::chains::{ChainId, Chains, Join};
use super::graph::HotGraph;

/// A chain with more neighbours than this is not compared with each again whenever it grows, but
/// when the pair's old gain comes up. The dispatch loop of an interpreter has thousands.
const MOST_EAGER_NEIGHBOURS: usize = 64;
/// After this many offers the search hurries: a pair that comes up is joined if it still gains.
const CAREFUL_OFFERS: usize = 100_000;

/// The chains that are left, each as its nodes.
pub(super) fn build_chains(graph: &HotGraph, options: &LayoutOptions) -> Vec<Vec<usize>> {
    let mut search = Search {
        chains: Chains::new(graph, options),
        queue: BinaryHeap::new(),
        offers: FxHashMap::default(),
        changed_at: vec![0; graph.nodes.len()],
        clock: 0,
        offers_made: 0,
    };
    loop {
        (0..graph.nodes.len()).for_each(|chain| search.offer_neighbours(chain));
        if search.queue.is_empty() {
            return search.chains.into_nodes();
        }
        while let Some((_, Reverse(pair))) = search.queue.pop() {
            search.take(pair);
        }
    }
}

type Pair = (ChainId, ChainId);

struct Search<'a> {
    chains: Chains<'a>,
    /// By gain, whose bits order as it does, being positive; then by original position.
    queue: BinaryHeap<(u64, Reverse<Pair>)>,
    /// The best join of each pair, and when it was worked out.
    offers: FxHashMap<Pair, (Option<Join>, u32)>,
    changed_at: Vec<u32>,
    clock: u32,
    offers_made: usize,
}

impl Search<'_> {
    fn take(&mut self, pair: Pair) {
        let is_next =
            |join: &Join| self.queue.peek().is_none_or(|&(gain, _)| join.gain.to_bits() >= gain);
        match self.current_offer(pair) {
            Some(Some(join)) if is_next(&join) => self.join(&join),
            // The pair has been offered again since, for less or for nothing.
            Some(_) => {}
            None => {
                let (one, other) = (self.chains.chain_of(pair.0), self.chains.chain_of(pair.1));
                if !self.is_hurried() {
                    self.offer(one, other);
                } else if let Some(join) = self.chains.best_join(one, other) {
                    self.join(&join);
                }
            }
        }
    }

    fn is_hurried(&self) -> bool {
        self.offers_made > CAREFUL_OFFERS
    }

    fn join(&mut self, join: &Join) {
        let mut pair = [join.split, join.unsplit];
        pair.sort_by_key(|&chain| (Reverse(self.chains.neighbours(chain).len()), chain));
        let [kept, absorbed] = pair;
        let gained_neighbours: Vec<ChainId> = self.chains.neighbours(absorbed).collect();
        self.chains.apply(join, kept, absorbed);
        self.clock += 1;
        (self.changed_at[kept], self.changed_at[absorbed]) = (self.clock, u32::MAX);
        if self.chains.neighbours(kept).len() <= MOST_EAGER_NEIGHBOURS && !self.is_hurried() {
            self.offer_neighbours(kept);
        } else {
            gained_neighbours.into_iter().for_each(|neighbour| self.offer(kept, neighbour));
        }
    }

    fn offer_neighbours(&mut self, chain: ChainId) {
        let neighbours: Vec<ChainId> = self.chains.neighbours(chain).collect();
        neighbours.into_iter().for_each(|neighbour| self.offer(chain, neighbour));
    }

    fn offer(&mut self, one: ChainId, other: ChainId) {
        let pair = (one.min(other), one.max(other));
        if one != other && self.current_offer(pair).is_none() {
            let join = self.chains.best_join(pair.0, pair.1);
            self.offers_made += 1;
            self.offers.insert(pair, (join, self.clock));
            self.queue.extend(join.map(|join| (join.gain.to_bits(), Reverse(pair))));
        }
    }

    /// The pair's offer, unless one of its chains has changed since.
    fn current_offer(&self, pair: Pair) -> Option<Option<Join>> {
        let &(join, made_at) = self.offers.get(&pair)?;
        (made_at >= self.changed_at[pair.0].max(self.changed_at[pair.1])).then_some(join)
    }
}
