//! From the placement to items, after Ramsey's "Beyond Relooper".
//!
//! A unit with one way in is written at the branch that leads to it. The others follow their
//! dominator, in order. `next` is always the region that control runs into at the end of the body
//! being written, so a jump there needs no item.

use super::jumps::Draft;
use super::placement::{Placement, UnitKind};
use super::regions::{Exit, Regions};
use super::{BodyId, Catch, Item, Loop, Structure, Test};
use crate::{Code, Folded, Operation};

/// The most statements that are shown in the head of a `for`.
const LONGEST_UPDATE: usize = 3;

pub(super) struct Builder<'a, 'b> {
    pub code: &'b Code<'a>,
    pub folded: &'b Folded,
    pub regions: &'b Regions<'a>,
    pub placement: &'b Placement,
    pub draft: Draft<'a>,
    /// What is still to be written, last first. One body's steps stay in order.
    pub steps: Vec<(BodyId, Step)>,
    /// The units that were written in the head of a `for`.
    is_update: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Goes on along an edge, with the region that comes next.
    Follow(Way, Option<usize>),
    /// Says that this region starts here, for the jumps to it.
    Arrive(usize),
}

/// How an edge is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Unit(usize),
    Jump(usize),
    Goto(usize),
}

pub(super) fn build<'a>(
    code: &Code<'a>,
    folded: &Folded,
    regions: &Regions<'a>,
    placement: &Placement,
) -> Draft<'a> {
    let mut builder = Builder {
        code,
        folded,
        regions,
        placement,
        draft: Draft::new(regions.all.iter().map(|region| region.statements.start).collect()),
        steps: vec![(Structure::ROOT, Step::Follow(Way::Unit(1), None))],
        is_update: vec![false; placement.units.len()],
    };
    while let Some((body, step)) = builder.steps.pop() {
        match step {
            Step::Arrive(region) => builder.draft.arrive(body, region),
            Step::Follow(Way::Unit(unit), next) => builder.unit(body, unit, next),
            Step::Follow(Way::Jump(region), next) if next == Some(region) => {}
            Step::Follow(Way::Jump(region), _) => builder.draft.jump(body, region),
            Step::Follow(Way::Goto(region), _) => {
                builder.draft.add(body, Item::Goto(regions.all[region].statements.start));
            }
        }
    }
    builder.list_unreachable();
    builder.draft
}

impl Builder<'_, '_> {
    fn unit(&mut self, body: BodyId, unit: usize, next: Option<usize>) {
        let (placement, it) = (self.placement, &self.placement.units[unit]);
        let region = &self.regions.all[it.region];
        if placement.is_labelled[it.region] && placement.entry[it.region] == Some(unit) {
            self.draft.add(body, Item::Label(region.statements.start));
        }
        let mut followers = placement.children[unit].to_vec();
        followers.retain(|&child| !self.is_inline(child) && !self.is_update[child]);
        let cases = self.take_cases(unit, &mut followers);
        let next = followers.iter().rfold(next, |next, &follower| {
            let region = placement.units[follower].region;
            self.steps.push((body, Step::Follow(Way::Unit(follower), next)));
            self.steps.push((body, Step::Arrive(region)));
            Some(region)
        });
        match it.kind {
            UnitKind::Method | UnitKind::Region => self.region(body, unit, &cases, next),
            UnitKind::Loop => self.repeat(body, unit, next, followers.is_empty()),
            UnitKind::Try => self.attempt(body, unit, next),
            UnitKind::Unguarded => {
                let depth = |unit: usize| self.regions.guards[placement.units[unit].guard].depth;
                let lifted = depth(it.scope) - depth(unit);
                let inner = self.nested(Way::Unit(unit + 1), next);
                self.draft.add(body, Item::Unguarded(lifted, inner));
            }
        }
    }

    fn region(&mut self, body: BodyId, unit: usize, cases: &[usize], next: Option<usize>) {
        let region = &self.regions.all[self.placement.units[unit].region];
        for statement in region.statements.clone() {
            self.draft.add(body, Item::Statement(statement));
        }
        let branch = region.statements.end;
        match region.exit {
            Exit::Leave => {}
            Exit::Next(target) => {
                self.steps.push((body, Step::Follow(self.way(unit, target), next)))
            }
            Exit::Test { fall, jump } => {
                self.choose(body, branch, [fall, jump].map(|to| self.way(unit, to)), next)
            }
            Exit::Switch(_) => self.switch(body, unit, cases, next),
            Exit::Jsr { resume, subroutine } => {
                self.draft
                    .add(body, Item::Jsr(branch, self.regions.all[subroutine].statements.start));
                let resume =
                    resume.map(|resume| (body, Step::Follow(self.way(unit, resume), next)));
                self.steps.extend(resume);
            }
        }
    }

    /// Writes an `if`. An arm that leaves comes first, so that the other needs no `else`.
    fn choose(
        &mut self,
        body: BodyId,
        statement: usize,
        [fall, jump]: [Way; 2],
        next: Option<usize>,
    ) {
        let is_empty = |way| next.is_some_and(|next| way == Way::Jump(next));
        let is_unit = |way| matches!(way, Way::Unit(_));
        let holds_on_jump = !is_empty(jump) && (is_empty(fall) || is_unit(fall) && !is_unit(jump));
        let (first, second) = if holds_on_jump { (jump, fall) } else { (fall, jump) };
        let test = Test { statement, holds_on_jump };
        let needs_else = self.runs_into(first, next) && !is_empty(second);
        let then = self.nested(first, next);
        let otherwise = needs_else.then(|| self.nested(second, next));
        self.draft.add(body, Item::If(test, then, otherwise));
        if !needs_else {
            self.steps.push((body, Step::Follow(second, next)));
        }
    }

    fn repeat(&mut self, body: BodyId, unit: usize, mut next: Option<usize>, is_last: bool) {
        let header = self.placement.units[unit].region;
        // A loop whose own test leaves for somewhere else is followed by the jump there.
        if is_last && let Some(exit) = self.exit_of(unit).filter(|&exit| Some(exit) != next) {
            self.steps.push((body, Step::Follow(Way::Jump(exit), next)));
            next = Some(exit);
        }
        let latch = self.update_of(unit);
        latch.into_iter().for_each(|latch| self.is_update[latch] = true);
        let again = latch.map_or(header, |latch| self.placement.units[latch].region);
        let update = latch.map_or(0..0, |_| self.regions.all[again].statements.clone());
        let inner = self.nested(Way::Unit(unit + 1), Some(again));
        let item = self
            .draft
            .add(body, Item::Loop(Loop { before: None, body: inner, update, after: None }));
        self.draft.leads_to(item, next, Some(again));
    }

    /// Where the test at the top of a loop goes when it leaves the loop.
    fn exit_of(&self, unit: usize) -> Option<usize> {
        let first = &self.placement.units[unit + 1];
        let region = &self.regions.all[first.region];
        let is_test = first.kind == UnitKind::Region
            && region.statements.is_empty()
            && matches!(region.exit, Exit::Test { .. });
        let is_outside = |&target: &usize| {
            target != first.region
                && self.way(unit + 1, target) == Way::Jump(target)
                && self.placement.entry[target]
                    .is_some_and(|entry| !self.placement.is_under(entry, unit))
        };
        region.exit.targets().find(is_outside).filter(|_| is_test)
    }

    /// The unit that only steps a loop's variables, if every round ends there by one of several ways.
    fn update_of(&self, unit: usize) -> Option<usize> {
        let placement = self.placement;
        let header = placement.units[unit].region;
        let &[latch] = &placement.back_sources[header][..] else { return None };
        let it = &placement.units[latch];
        let region = &self.regions.all[it.region];
        let steps_a_local = |statement: usize| {
            let root = self.folded.applied(self.code, self.folded.statements()[statement].root);
            root.is_some_and(|root| {
                matches!(root.operation(), Operation::Increment | Operation::Store)
            })
        };
        let is_update = (it.kind, it.scope, &region.exit)
            == (UnitKind::Region, unit, &Exit::Next(header))
            && it.region != header
            && !self.is_inline(latch)
            && !placement.is_labelled[it.region]
            && (1..=LONGEST_UPDATE).contains(&region.statements.len())
            && region.statements.clone().all(steps_a_local);
        is_update.then_some(latch)
    }

    fn attempt(&mut self, body: BodyId, unit: usize, next: Option<usize>) {
        let inner = self.nested(Way::Unit(unit + 1), next);
        let clauses = &self.regions.guards[self.placement.units[unit].guard].clauses;
        let mut catches = Vec::with_capacity(clauses.len());
        for clause in clauses {
            let body = self.nested(self.way(unit, clause.handler), next);
            catches.push(Catch { classes: clause.classes.clone(), body });
        }
        let (code, folded) = (self.code, self.folded);
        let locks = |statement: usize| {
            let root = folded.applied(code, folded.statements()[statement].root);
            root.is_some_and(|root| root.operation() == Operation::MonitorEnter)
        };
        if let [clause] = &clauses[..]
            && clause.classes == [None]
            && self.only_unlocks(self.way(unit, clause.handler))
            && let Some(lock) = self.draft.pop_statement(body, locks)
        {
            self.draft.add(body, Item::Synchronized(lock, inner, catches[0].body));
        } else {
            self.draft.add(body, Item::Try(inner, catches));
        }
    }

    /// Whether a handler does nothing but release a lock and throw the exception again.
    fn only_unlocks(&self, handler: Way) -> bool {
        use Operation::*;
        let Way::Unit(unit) = handler else { return false };
        let start = self.regions.all[self.placement.units[unit].region].statements.start;
        let code = self.code.instructions[self.folded.statements()[start].first..].iter().take(5);
        let operations: Vec<Operation> = code.map(|instruction| instruction.operation()).collect();
        matches!(
            operations[..],
            [Store, Load, MonitorExit, Load, Throw] | [Load, MonitorExit, Throw, ..]
        )
    }

    fn list_unreachable(&mut self) {
        for (region, entry) in self.regions.all.iter().zip(&self.placement.entry) {
            let has_branch = !matches!(region.exit, Exit::Leave | Exit::Next(_));
            let statements =
                region.statements.start..region.statements.end + usize::from(has_branch);
            if entry.is_none() && !statements.is_empty() {
                self.draft.add(Structure::ROOT, Item::Unreachable(statements));
            }
        }
    }

    /// A new body that follows `way`.
    pub fn nested(&mut self, way: Way, next: Option<usize>) -> BodyId {
        let body = self.draft.body();
        self.steps.push((body, Step::Follow(way, next)));
        body
    }

    pub fn way(&self, from: usize, target: usize) -> Way {
        let placement = self.placement;
        match placement.entry[target] {
            _ if placement.forest.is_side_entry(placement.units[from].region, target) => {
                Way::Goto(target)
            }
            Some(entry) if placement.sources[target] == [from] && self.is_inline(entry) => {
                Way::Unit(entry)
            }
            _ => Way::Jump(target),
        }
    }

    /// Whether following `way` can end by running into `next`.
    pub fn runs_into(&self, way: Way, next: Option<usize>) -> bool {
        next.is_some_and(|next| match way {
            Way::Unit(unit) => self.placement.reaches(unit, next),
            _ => way == Way::Jump(next),
        })
    }

    /// Whether a unit is written at the one branch that leads to it.
    fn is_inline(&self, unit: usize) -> bool {
        let units = &self.placement.units;
        let &[source] = &self.placement.sources[units[unit].region][..] else { return false };
        let calls_it = matches!(self.regions.all[units[source].region].exit, Exit::Jsr { subroutine, .. } if subroutine == units[unit].region);
        units[source].scope == units[unit].scope && !calls_it
    }
}
