//! Switches: which units are their cases, and in what order those fall through.

use super::build::{Builder, Step, Way};
use super::placement::UnitKind;
use super::regions::Exit;
use super::{BodyId, Case, Item};

impl Builder<'_, '_> {
    /// The units that make up the body of the switch that ends `unit`, in order. Those that an
    /// earlier case falls into are taken from its `followers`.
    pub fn take_cases(&self, unit: usize, followers: &mut Vec<usize>) -> Vec<usize> {
        let placement = self.placement;
        let it = &placement.units[unit];
        let (UnitKind::Region, Exit::Switch(targets)) =
            (it.kind, &self.regions.all[it.region].exit)
        else {
            return Vec::new();
        };
        let children = &placement.children[unit];
        let mut cases: Vec<usize> = Vec::new();
        let mut taken = 0;
        for &child in children {
            let region = placement.units[child].region;
            let falls_in = |&source: &usize| {
                source == unit
                    || cases.last().is_some_and(|&before| placement.is_under(source, before))
            };
            let is_fallen_into = || {
                let is_end = Some(&child) == children.last() && region == self.default_of(unit);
                followers.get(taken) == Some(&child)
                    && targets.binary_search(&region).is_ok()
                    && self.way(unit, region) == Way::Jump(region)
                    && placement.sources[region].iter().all(falls_in)
                    && !is_end
            };
            if self.way(unit, region) == Way::Unit(child) {
                cases.push(child);
            } else if is_fallen_into() {
                cases.push(child);
                taken += 1;
            }
        }
        followers.drain(..taken);
        cases
    }

    pub fn switch(&mut self, body: BodyId, unit: usize, units: &[usize], next: Option<usize>) {
        let statement = self.regions.all[self.placement.units[unit].region].statements.end;
        let region_of = |unit: usize| self.placement.units[unit].region;
        let default = self.default_of(unit);
        let mut keys = self.keys_by_region(statement, default);
        let mut own = Vec::with_capacity(units.len());
        for (position, &case) in units.iter().enumerate() {
            let body = self.draft.body();
            let after = units.get(position + 1).map(|&after| region_of(after));
            let falls_to = after.filter(|&after| self.placement.reaches(case, after));
            match falls_to {
                Some(after) => self.steps.push((body, Step::Arrive(after))),
                None if after.is_some() && self.runs_into(Way::Unit(case), next) => {
                    self.steps.extend(next.map(|next| (body, Step::Follow(Way::Jump(next), None))));
                }
                None => {}
            }
            self.steps.push((body, Step::Follow(Way::Unit(case), falls_to.or(next))));
            let keys = keys.remove(&region_of(case)).unwrap_or_default();
            own.push(Case { keys, is_default: region_of(case) == default, body });
        }
        // The cases that only jump come first, where nothing can fall into them.
        let mut cases = Vec::new();
        for (region, keys) in keys {
            let way = self.way(unit, region);
            if region != default || !self.runs_into(way, next) {
                cases.push(Case {
                    keys,
                    is_default: region == default,
                    body: self.nested(way, None),
                });
            }
        }
        cases.append(&mut own);
        let item = self.draft.add(body, Item::Switch(statement, cases));
        self.draft.leads_to(item, next, None);
    }

    fn keys_by_region(
        &self,
        statement: usize,
        default: usize,
    ) -> std::collections::BTreeMap<usize, Vec<i32>> {
        let mut keys = std::collections::BTreeMap::from([(default, Vec::new())]);
        for &(key, target) in self.table(statement).map_or(&[][..], |table| &table.cases) {
            let region = self.regions.at(self.code, self.folded, target);
            if region != default {
                keys.entry(region).or_default().push(key);
            }
        }
        keys
    }

    fn default_of(&self, unit: usize) -> usize {
        let statement = self.regions.all[self.placement.units[unit].region].statements.end;
        self.table(statement)
            .map_or(0, |table| self.regions.at(self.code, self.folded, table.default))
    }

    fn table(&self, statement: usize) -> Option<&crate::Switch> {
        self.code.switch(self.folded.applied(self.code, self.folded.statements()[statement].root)?)
    }
}
