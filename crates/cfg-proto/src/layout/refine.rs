//! Local search after the greedy method, which never undoes a join.
//!
//! A move cuts the order in three places, into A B C D, and makes it A C B D. Each taken jump
//! proposes a few moves that turn it into a fall-through or bring its ends together.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Weights;
use super::graph::{HotGraph, Jump};

const PASSES: usize = 3;
/// How many of the moves that make a jump fall through are worked out in full.
const TRIED_THIRD_CUTS: usize = 3;
/// The search stops after this many steps for each jump, or in all. The heaviest jumps come first.
const STEPS_PER_JUMP: usize = 10_000;
const MOST_STEPS: usize = 30_000_000;
/// Less than this share of the jump's weight may be rounding.
const LEAST_GAIN: f64 = 1e-6;

/// The ranks at which B, C and D start.
type Cuts = [usize; 3];

/// Improves an order of all the nodes of one function. The first stays first.
pub(super) fn refine(graph: &HotGraph, order: Vec<usize>, weights: &Weights) -> Vec<usize> {
    let mut search = Search::new(graph, order, weights);
    let mut jumps: Vec<&Jump> =
        graph.jumps.iter().filter(|jump| jump.source != jump.sink).collect();
    jumps.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for _ in 0..PASSES {
        let improvements = jumps.iter().filter(|jump| search.improve(jump)).count();
        if improvements == 0 {
            break;
        }
    }
    search.order
}

struct Search<'a> {
    graph: &'a HotGraph,
    weights: &'a Weights,
    order: Vec<usize>,
    /// By node.
    ranks: Vec<usize>,
    jumps_from: Vec<Vec<&'a Jump>>,
    /// By rank, with one more for the end: the address, and the weight that falls into it.
    offsets: Vec<i64>,
    falling: Vec<f64>,
    between: FxHashMap<(usize, usize), f64>,
    steps_left: usize,
}

impl<'a> Search<'a> {
    fn new(graph: &'a HotGraph, order: Vec<usize>, weights: &'a Weights) -> Search<'a> {
        let count = order.len();
        let mut search = Search {
            graph,
            weights,
            order,
            ranks: vec![0; count],
            jumps_from: vec![Vec::new(); count],
            offsets: vec![0; count + 1],
            falling: vec![0.0; count + 1],
            between: FxHashMap::default(),
            steps_left: STEPS_PER_JUMP.saturating_mul(graph.jumps.len()).min(MOST_STEPS),
        };
        for jump in &graph.jumps {
            search.jumps_from[jump.source].push(jump);
            *search.between.entry((jump.source, jump.sink)).or_default() += jump.weight;
        }
        search.renumber(0..count);
        search
    }

    /// Makes the best move that `jump` proposes, if one gains.
    fn improve(&mut self, jump: &Jump) -> bool {
        let (source, sink) = (self.ranks[jump.source], self.ranks[jump.sink]);
        if source + 1 == sink || self.steps_left == 0 {
            return false;
        }
        self.steps_left = self.steps_left.saturating_sub(self.order.len());
        let mut moves = self.fall_through_moves(source + 1, sink);
        let (from, to) = (self.run_at(source), self.run_at(sink));
        for (moved, other) in [(&from, &to), (&to, &from)] {
            moves.extend(
                [other.start, other.end, self.order.len()]
                    .map(|place| [moved.start, moved.end, place]),
            );
        }
        moves.iter_mut().for_each(|cuts| cuts.sort_unstable());
        moves.retain(|&[b, c, d]| 0 < b && b < c && c < d);
        let mut best = (LEAST_GAIN * jump.weight, None);
        for (at, &cuts) in moves.iter().enumerate() {
            let gain = if moves[..at].contains(&cuts) { 0.0 } else { self.gain(cuts) };
            if gain > best.0 {
                best = (gain, Some(cuts));
            }
        }
        let Some([b, c, d]) = best.1 else { return false };
        self.order[b..d].rotate_left(c - b);
        self.renumber(b - 1..d);
        true
    }

    /// The moves that put rank `sink` at the cut `after_source` and keep most other fall-throughs.
    fn fall_through_moves(&self, after_source: usize, sink: usize) -> Vec<Cuts> {
        if sink == 0 {
            return Vec::new();
        }
        let thirds = match after_source < sink {
            true => (1..after_source).chain(sink + 1..self.order.len() + 1),
            false => (sink + 1..after_source).chain(0..0),
        };
        let kept = |third: usize| {
            self.link(sink, third) + self.link(third, after_source) - self.falling[third]
        };
        let mut ranked: Vec<(f64, usize)> = thirds.map(|third| (kept(third), third)).collect();
        if ranked.len() > TRIED_THIRD_CUTS {
            let distance = |third: usize| third.abs_diff(sink).min(third.abs_diff(after_source));
            ranked.select_nth_unstable_by(TRIED_THIRD_CUTS, |a, b| {
                b.0.total_cmp(&a.0).then_with(|| (distance(a.1), a.1).cmp(&(distance(b.1), b.1)))
            });
            ranked.truncate(TRIED_THIRD_CUTS);
        }
        ranked.sort_by_key(|&(_, third)| third);
        ranked.into_iter().map(|(_, third)| [after_source, sink, third]).collect()
    }

    /// The weight that would fall through from the node before cut `end` to that after `start`.
    fn link(&self, end: usize, start: usize) -> f64 {
        let weight =
            self.order.get(start).and_then(|&sink| self.between.get(&(self.order[end - 1], sink)));
        weight.copied().unwrap_or(0.0)
    }

    /// The longest stretch round `rank` in which each node falls into the next.
    fn run_at(&self, rank: usize) -> Range<usize> {
        let is_break = |&cut: &usize| self.falling[cut] == 0.0;
        (0..=rank).rfind(is_break).unwrap_or(0)
            ..(rank + 1..).find(is_break).unwrap_or(self.order.len())
    }

    /// Only a jump from within reach of a cut can earn something else afterwards.
    fn gain(&mut self, cuts: Cuts) -> f64 {
        let [b, c, d] = cuts.map(|cut| self.offsets[cut]);
        let shift = |rank: usize| match rank {
            _ if rank < cuts[0] || rank >= cuts[2] => 0,
            _ if rank < cuts[1] => d - c,
            _ => b - c,
        };
        let (reach, mut gain, mut done) = (self.weights.reach(), 0.0, 0);
        for cut in [b, c, d] {
            let first = self.offsets[1..].partition_point(|&end| end + reach <= cut).max(done);
            done = self.offsets[..self.order.len()].partition_point(|&start| start < cut + reach);
            for source in first..done {
                let (jumps, source_shift) = (&self.jumps_from[self.order[source]], shift(source));
                self.steps_left = self.steps_left.saturating_sub(1 + jumps.len());
                for jump in jumps {
                    let (size, sink) = (self.graph.nodes[jump.source].size, self.ranks[jump.sink]);
                    let earned = |moved| {
                        self.weights.earned(
                            self.offsets[source],
                            size,
                            self.offsets[sink] + moved,
                            false,
                        )
                    };
                    match shift(sink) - source_shift {
                        0 => {}
                        moved => gain += jump.weight * (earned(moved) - earned(0)),
                    }
                }
            }
        }
        gain
    }

    fn renumber(&mut self, changed: Range<usize>) {
        for rank in changed {
            let node = self.order[rank];
            self.ranks[node] = rank;
            self.offsets[rank + 1] = self.offsets[rank] + self.graph.nodes[node].size;
            self.falling[rank + 1] = self.link(rank + 1, rank + 1);
        }
    }
}
