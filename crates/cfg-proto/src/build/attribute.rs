//! From a profile's addresses to edges between blocks.

use rustc_hash::FxHashSet;

use super::addresses::{MapPlace, Span, span_at};
use crate::profile::{BetweenBranches, Counts, OUTSIDE, of_another_binary};
use crate::{EdgeKind, Error, ErrorKind, Profile, Result};

/// The most bytes in the branches that end a block: on x86, a conditional jump and a jump.
const LONGEST_TERMINATORS: u64 = 11;
/// A repeated string instruction "jumps" to itself or to the instruction after it.
const LONGEST_REPEATED_INSTRUCTION: u64 = 4;
/// Inline assembly and `longjmp` branch into the middle of blocks, but seldom.
const MOST_STRAY_PERCENT: usize = 20;

pub(super) type MapEdge = (MapPlace, MapPlace, EdgeKind);

/// The edges of one profile.
pub(super) fn attribute(spans: &[Span], profile: &Profile) -> Result<Counts<MapEdge>> {
    let mut tally = Tally::new(spans);
    let lists_returns = matches!(profile.between, BetweenBranches::Runs(_));
    for ((from, to), count) in profile.branches.iter() {
        tally.branch(from, to, count, lists_returns);
    }
    if tally.stray * 100 > (tally.stray + tally.landed) * MOST_STRAY_PERCENT {
        let (stray, all) = (tally.stray, tally.stray + tally.landed);
        return Err(of_another_binary(format_args!(
            "{stray} of its {all} branches land inside blocks"
        )));
    }
    match &profile.between {
        BetweenBranches::Runs(runs) => runs.iter().for_each(|(run, count)| tally.run(run, count)),
        BetweenBranches::Instructions(executed) => {
            tally.fall_through_by_count(executed, &profile.branches)
        }
        BetweenBranches::NotTaken(not_taken) => tally.fall_through_by_flow(not_taken, |_| true),
        BetweenBranches::Listed => {
            let branches = tally.edges.iter().filter(|((.., kind), _)| *kind == EdgeKind::Branch);
            let observed: FxHashSet<usize> = branches.map(|((source, ..), _)| source.0).collect();
            tally.fall_through_by_flow(&Counts::default(), |span| observed.contains(&span.place.0));
        }
    }
    if tally.edges.is_empty() {
        let cause = "the profile gives no edges, as none of its branches is in a function with a \
            block map; profile this very build, and compile the code that runs with -fbasic-block-address-map";
        return Err(Error::new(ErrorKind::Mismatch, cause));
    }
    Ok(tally.edges)
}

struct Tally<'a> {
    spans: &'a [Span<'a>],
    edges: Counts<MapEdge>,
    /// For each span, the weight of the branches and calls to its start, and of the branches from it.
    entering: Vec<u64>,
    leaving: Vec<u64>,
    /// How many distinct branches reach the start of a block, and how many should but do not.
    landed: usize,
    stray: usize,
}

impl<'a> Tally<'a> {
    fn new(spans: &'a [Span<'a>]) -> Tally<'a> {
        let zeros = vec![0; spans.len()];
        Tally {
            spans,
            edges: Counts::default(),
            entering: zeros.clone(),
            leaving: zeros,
            landed: 0,
            stray: 0,
        }
    }

    fn branch(&mut self, from: u64, to: u64, count: u64, lists_returns: bool) {
        let Some(sink_at) = span_at(self.spans, to) else { return };
        let source_at = span_at(self.spans, from);
        let (source, sink) = (source_at.map(|at| self.spans[at]), self.spans[sink_at]);
        let is_at_start = to == sink.start;
        let is_local = source.is_some_and(|source| source.place.0 == sink.place.0);
        let is_return = source.is_none_or(|source| source.block.flags.has_return);

        if is_at_start
            && sink.starts_function()
            && !source.is_some_and(|source| is_back_edge(&source, from, &sink))
        {
            self.enter(sink_at, count);
            self.add(source, (sink.place.0, 0), EdgeKind::Call, count);
        } else if source_at == Some(sink_at)
            && to.wrapping_sub(from) <= LONGEST_REPEATED_INSTRUCTION
        {
            if is_at_start {
                self.enter(sink_at, count);
            }
        } else if is_return {
            // A call that ends its block returns to the start of the next.
            let is_after_call =
                is_at_start && sink.follows_previous && !sink.block.flags.is_landing_pad;
            let caller_at = sink_at - usize::from(is_after_call);
            self.add(source, self.spans[caller_at].place, EdgeKind::Return, count);
            if is_after_call && lists_returns && self.spans[caller_at].block.flags.can_fallthrough {
                self.fall_into(sink_at, count);
            }
        } else if let Some(source_at) = source_at.filter(|_| is_local && is_at_start) {
            self.enter(sink_at, count);
            self.leaving[source_at] = self.leaving[source_at].saturating_add(count);
            self.add(source, sink.place, EdgeKind::Branch, count);
        } else {
            self.stray += 1;
        }
    }

    /// Hardware repeats entries now and then, which gives runs that cannot have happened.
    fn run(&mut self, (from, to): (u64, u64), count: u64) {
        let (Some(first), Some(last)) = (span_at(self.spans, from), span_at(self.spans, to)) else {
            return;
        };
        if (first..last).all(|at| {
            self.spans[at].block.flags.can_fallthrough && self.spans[at + 1].follows_previous
        }) {
            (first..last).for_each(|at| self.fall_into(at + 1, count));
        }
    }

    /// What entered a block by no branch fell through, whatever the flag of the one before says:
    /// a jump to the very next instruction is not listed.
    fn fall_through_by_count(&mut self, executed: &Counts<u64>, branches: &Counts<(u64, u64)>) {
        for (at, span) in self.spans.iter().enumerate() {
            if !span.follows_previous || span.block.flags.is_landing_pad {
                continue;
            }
            // By default callgrind adds the cost of a PLT stub to the call, so there calls count better.
            let count = match (executed.get(span.start), branches.get((span.start, OUTSIDE))) {
                (count, calls)
                    if calls == 0
                        || span.block.flags.has_tail_call && span.block.flags.can_fallthrough =>
                {
                    count
                }
                (count, calls) => count.min(calls),
            };
            self.fall_into(at, count.saturating_sub(self.entering[at]));
        }
    }

    /// Where no count is given, what enters a block that takes no branch falls through.
    fn fall_through_by_flow(
        &mut self,
        not_taken: &Counts<u64>,
        is_observed: impl Fn(&Span) -> bool,
    ) {
        let given: Counts<usize> = not_taken
            .iter()
            .filter_map(|(address, count)| Some((span_at(self.spans, address)?, count)))
            .collect();
        for (at, pair) in self.spans.windows(2).enumerate() {
            if pair[0].block.flags.can_fallthrough
                && pair[1].follows_previous
                && is_observed(&pair[0])
            {
                let count = match given.get(at) {
                    0 if self.leaving[at] == 0 => self.entering[at],
                    given => given,
                };
                self.fall_into(at + 1, count);
            }
        }
    }

    fn fall_into(&mut self, at: usize, count: u64) {
        self.enter(at, count);
        self.edges.add((self.spans[at - 1].place, self.spans[at].place, EdgeKind::Branch), count);
    }

    fn enter(&mut self, at: usize, count: u64) {
        self.entering[at] = self.entering[at].saturating_add(count);
    }

    fn add(&mut self, source: Option<Span>, sink: MapPlace, kind: EdgeKind, count: u64) {
        if let Some(source) = source {
            self.landed += usize::from(kind != EdgeKind::Return);
            self.edges.add((source.place, sink, kind), count);
        }
    }
}

/// When the entry block is empty, a loop can branch to the function's own address, as a call does.
fn is_back_edge(source: &Span, from: u64, sink: &Span) -> bool {
    let is_call = match source.function.lists_calls {
        true => source.block.call_ends.iter().any(|&end| u64::from(end) > from - source.start),
        false => {
            source.block.flags.has_return || source.end.saturating_sub(from) > LONGEST_TERMINATORS
        }
    };
    source.place.0 == sink.place.0 && sink.place.1 != 0 && !is_call
}
