//! Where each region goes: a dominator tree in which loops and tries are nodes too.
//!
//! Regions are placed in topological order. Each starts under the nearest common ancestor of what
//! jumps to it, leaves the scopes that it cannot be in, and opens those that it needs. So every
//! scope has one entry, whatever the exception table says: a range that is entered twice becomes
//! two tries with one handler.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use super::guards::GuardId;
use super::regions::{Exit, Regions};
use crate::flow::{Adjacency, LoopForest};

pub(super) struct Placement {
    pub forest: LoopForest,
    /// Parents come before their children. The first is the method.
    pub units: Vec<Unit>,
    /// For each region that is reached, the outermost unit that starts with it.
    pub entry: Vec<Option<usize>>,
    /// For each region, the units that jump forward to it, and those that jump back.
    pub sources: Vec<Vec<usize>>,
    pub back_sources: Vec<Vec<usize>>,
    /// For each region, whether a `goto` or `jsr` names it.
    pub is_labelled: Vec<bool>,
    /// For each unit, those that it dominates in its own scope, in order.
    pub children: Adjacency,
    /// For each unit, the numbers that a walk of the tree gives it and its descendants.
    subtrees: Vec<Range<usize>>,
}

pub(super) struct Unit {
    pub kind: UnitKind,
    /// The region that it starts with. A scope's body starts with the very next unit.
    pub region: usize,
    pub scope: usize,
    parent: usize,
    depth: usize,
    /// The handlers in force inside it.
    pub guard: GuardId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitKind {
    Method,
    Region,
    Loop,
    Try,
    /// Inside a try, but not covered by it.
    Unguarded,
}

/// What all the regions of a loop have in common.
#[derive(Clone)]
struct LoopExtent {
    regions: RangeInclusive<usize>,
    guard: GuardId,
}

struct Placer<'a> {
    regions: &'a Regions<'a>,
    placement: Placement,
    loops: Vec<Option<LoopExtent>>,
    /// For each unit, whether only a handler leads to it.
    is_handling: Vec<bool>,
}

impl Placement {
    pub fn new(regions: &Regions) -> Placement {
        let count = regions.all.len();
        let successors = regions.successors();
        let forest = LoopForest::new(&successors);
        let order = topological_order(&successors, &forest);
        let method = Unit {
            kind: UnitKind::Method,
            region: 0,
            scope: 0,
            parent: 0,
            depth: 0,
            guard: GuardId::NONE,
        };
        let loops = loop_extents(regions, &forest, &order);
        let placement = Placement {
            forest,
            units: vec![method],
            entry: vec![None; count],
            sources: vec![Vec::new(); count],
            back_sources: vec![Vec::new(); count],
            is_labelled: vec![false; count],
            children: Adjacency::new(0, std::iter::empty()),
            subtrees: Vec::new(),
        };
        let mut placer = Placer { regions, placement, loops, is_handling: vec![false] };
        order.into_iter().for_each(|region| placer.place(region));
        placer.placement.finish()
    }

    /// Whether something in the tree of `unit` jumps to `region`.
    pub fn reaches(&self, unit: usize, region: usize) -> bool {
        let mut sources = self.sources[region].iter().chain(&self.back_sources[region]).rev();
        sources.any(|&source| self.is_under(source, unit))
    }

    pub fn is_under(&self, unit: usize, ancestor: usize) -> bool {
        self.subtrees[ancestor].contains(&self.subtrees[unit].start)
    }

    fn finish(mut self) -> Placement {
        let units = &self.units;
        let dominated = (1..units.len()).filter(|&unit| units[unit].parent != units[unit].scope);
        self.children =
            Adjacency::new(units.len(), dominated.map(|unit| (units[unit].parent, unit)));
        let mut sizes = vec![1; units.len()];
        for unit in (1..units.len()).rev() {
            sizes[units[unit].parent] += sizes[unit];
        }
        let mut next_free = vec![1; units.len()];
        self.subtrees.push(0..sizes[0]);
        for (unit, size) in sizes.into_iter().enumerate().skip(1) {
            let start = next_free[units[unit].parent];
            next_free[units[unit].parent] += size;
            next_free[unit] = start + 1;
            self.subtrees.push(start..start + size);
        }
        self
    }

    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let deeper = if self.units[a].depth > self.units[b].depth { &mut a } else { &mut b };
            *deeper = self.units[*deeper].parent;
        }
        a
    }
}

impl Placer<'_> {
    fn place(&mut self, region: usize) {
        let (regions, placement) = (self.regions, &self.placement);
        let sources = &placement.sources[region];
        let is_handling = !sources.is_empty()
            && sources.iter().all(|&source| {
                self.is_handling[source] || placement.units[source].kind == UnitKind::Try
            });
        let own = regions.all[region].guard;
        let outside = self.loops[region].as_ref().map_or(own, |extent| extent.guard);

        let mut parent =
            sources.iter().copied().reduce(|a, b| placement.common_ancestor(a, b)).unwrap_or(0);
        let mut scope = placement.units[parent].scope;
        while !self.may_stay(scope, region, outside, is_handling) {
            (parent, scope) = (scope, placement.units[scope].scope);
        }
        let around = placement.units[scope].guard;
        let is_unguarded = !regions.guards.encloses(around, outside) && !self.is_quiet_exit(region);
        let left_loop = placement.units[parent].kind == UnitKind::Loop;

        self.placement.entry[region] = Some(self.placement.units.len());
        let mut at = (parent, scope);
        if is_unguarded {
            self.open(UnitKind::Unguarded, region, regions.guards.common(around, outside), &mut at);
        }
        self.open_tries(region, outside, &mut at);
        if self.loops[region].is_some() {
            self.open(UnitKind::Loop, region, outside, &mut at);
            self.open_tries(region, own, &mut at);
        }
        let unit = self.open(UnitKind::Region, region, own, &mut at);
        self.is_handling.resize(unit + 1, is_handling && !left_loop);
        regions.all[region].exit.targets().for_each(|target| self.add_edge(unit, target));
        if let Exit::Jsr { subroutine, .. } = regions.all[region].exit {
            self.placement.is_labelled[subroutine] = true;
        }
    }

    /// Whether a region, all of whose sources are in a scope, belongs there too.
    fn may_stay(&self, scope: usize, region: usize, wanted: GuardId, is_handling: bool) -> bool {
        let (unit, guards) = (&self.placement.units[scope], &self.regions.guards);
        let is_covered = guards.encloses(unit.guard, wanted);
        let guard = &guards[unit.guard];
        match unit.kind {
            UnitKind::Method | UnitKind::Region => true,
            UnitKind::Loop if self.placement.forest.contains(unit.region, region) => true,
            // The way to a `break` or `return` is not part of the cycle, but is of the source's loop.
            UnitKind::Loop => {
                let extent = self.loops[unit.region].as_ref();
                let lies_within = extent.is_some_and(|extent| extent.regions.contains(&region));
                let is_handled_within = is_handling && !self.is_handling[scope];
                (lies_within || is_handled_within)
                    && (is_covered
                        || self.is_in_gap(unit.guard, region, wanted)
                        || self.is_quiet_exit(region))
            }
            UnitKind::Try if is_covered => true,
            UnitKind::Try => {
                let precedes_handlers = guard.clauses.iter().all(|clause| region < clause.handler);
                self.is_in_gap(unit.guard, region, wanted)
                    || precedes_handlers && self.is_quiet_exit(region)
            }
            UnitKind::Unguarded => {
                let lifted = self.placement.units[unit.scope].guard;
                is_covered
                    && !guards.encloses(lifted, wanted)
                    && region < guards[lifted].last_region
            }
        }
    }

    /// Whether a region lies between two ranges of a try, with one way into it.
    fn is_in_gap(&self, guard: GuardId, region: usize, wanted: GuardId) -> bool {
        let guards = &self.regions.guards;
        region < guards[guard].last_region
            && self.placement.sources[region].len() == 1
            && guards.encloses(wanted, guard)
    }

    /// Whether a region only returns, so that any handlers may be shown around it.
    fn is_quiet_exit(&self, region: usize) -> bool {
        let it = &self.regions.all[region];
        let sources = &self.placement.sources[region];
        let covers_it = |&source: &usize| {
            let source = &self.placement.units[source];
            source.kind == UnitKind::Region && self.regions.guards.encloses(it.guard, source.guard)
        };
        it.exit == Exit::Leave
            && !it.can_throw
            && self.loops[region].is_none()
            && sources.len() == 1
            && sources.iter().all(covers_it)
    }

    fn open_tries(&mut self, region: usize, wanted: GuardId, at: &mut (usize, usize)) {
        let guards = &self.regions.guards;
        let around = guards.common(self.placement.units[at.1].guard, wanted);
        if around != self.placement.units[at.1].guard {
            return;
        }
        let missing: Vec<GuardId> =
            guards.chain(wanted).take_while(|&guard| guard != around).collect();
        for guard in missing.into_iter().rev() {
            let unit = self.open(UnitKind::Try, region, guard, at);
            guards[guard].clauses.iter().for_each(|clause| self.add_edge(unit, clause.handler));
        }
    }

    /// Adds a unit under `at`, a parent and a scope, and moves `at` inside it.
    fn open(
        &mut self,
        kind: UnitKind,
        region: usize,
        guard: GuardId,
        at: &mut (usize, usize),
    ) -> usize {
        let units = &mut self.placement.units;
        let (parent, scope) = std::mem::replace(at, (units.len(), units.len()));
        units.push(Unit { kind, region, scope, parent, depth: units[parent].depth + 1, guard });
        units.len() - 1
    }

    fn add_edge(&mut self, unit: usize, target: usize) {
        let placement = &mut self.placement;
        let from = placement.units[unit].region;
        if placement.forest.is_side_entry(from, target) {
            placement.is_labelled[target] = true;
        } else if placement.forest.closes_loop(from, target) {
            placement.back_sources[target].push(unit);
        } else {
            placement.sources[target].push(unit);
        }
    }
}

/// The reached regions, each after those that jump forward to it, and otherwise by offset.
fn topological_order(successors: &Adjacency, forest: &LoopForest) -> Vec<usize> {
    let is_forward = |from, to| !forest.closes_loop(from, to) && !forest.is_side_entry(from, to);
    let mut waiting_for = vec![0; successors.nodes()];
    for (from, to) in successors.pairs() {
        waiting_for[to] += usize::from(forest.is_reached(from) && is_forward(from, to));
    }
    let mut order = Vec::with_capacity(successors.nodes());
    let mut ready = BinaryHeap::from([Reverse(0)]);
    while let Some(Reverse(from)) = ready.pop() {
        order.push(from);
        for &to in successors[from].iter().filter(|&&to| is_forward(from, to)) {
            waiting_for[to] -= 1;
            ready.extend((waiting_for[to] == 0).then_some(Reverse(to)));
        }
    }
    order
}

/// For each header, its loop's extent, and the tries that can lie around the whole loop.
fn loop_extents(
    regions: &Regions,
    forest: &LoopForest,
    order: &[usize],
) -> Vec<Option<LoopExtent>> {
    let guards = &regions.guards;
    let mut loops: Vec<Option<LoopExtent>> = vec![None; regions.all.len()];
    for &region in order.iter().rev() {
        let mut extent = LoopExtent { regions: region..=region, guard: regions.all[region].guard };
        // A region adds to its innermost loop. A header, which comes last, passes the whole on.
        for header in forest.loops_around(region).take(1 + usize::from(forest.is_header(region))) {
            if let Some(known) = &loops[header] {
                let (ours, theirs) = (&extent.regions, &known.regions);
                extent.regions = *ours.start().min(theirs.start())..=*ours.end().max(theirs.end());
                extent.guard = guards.common(extent.guard, known.guard);
            }
            if header == region {
                let handles_inside = |&guard: &GuardId| {
                    guards[guard]
                        .clauses
                        .iter()
                        .any(|clause| forest.contains(header, clause.handler))
                };
                let outermost = guards.chain(extent.guard).filter(handles_inside).last();
                extent.guard = outermost.map_or(extent.guard, |guard| guards[guard].parent);
            }
            loops[header] = Some(extent.clone());
        }
    }
    loops
}
