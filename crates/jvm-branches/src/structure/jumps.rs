//! Turning jumps to regions into `break` and `continue`, with a labelled block where no loop or
//! switch ends at the right place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyId, Item, ItemId, Structure, Test};

/// A structure whose jumps are not yet resolved.
pub(super) struct Draft<'a> {
    structure: Structure<'a>,
    /// The first statement of each region.
    region_starts: Vec<usize>,
    /// For each item, its body and its position there.
    places: Vec<(BodyId, usize)>,
    /// For each body, its item.
    owners: Vec<Option<ItemId>>,
    /// For each region that follows its dominator, where it starts.
    arrivals: Vec<Option<(BodyId, usize)>>,
    /// For each item, the regions that `break` and `continue` would lead to.
    exits: Vec<(Option<usize>, Option<usize>)>,
    jumps: Vec<(ItemId, usize)>,
}

/// A labelled block that is still to be put around some items of a body.
struct Wrap {
    block: ItemId,
    body: BodyId,
    start: usize,
    end: usize,
}

impl<'a> Draft<'a> {
    pub fn new(region_starts: Vec<usize>) -> Draft<'a> {
        Draft {
            structure: Structure { items: Vec::new(), bodies: vec![Vec::new()] },
            arrivals: vec![None; region_starts.len()],
            region_starts,
            places: Vec::new(),
            owners: vec![None],
            exits: Vec::new(),
            jumps: Vec::new(),
        }
    }

    pub fn body(&mut self) -> BodyId {
        self.structure.bodies.push(Vec::new());
        self.owners.push(None);
        BodyId(self.owners.len() - 1)
    }

    pub fn add(&mut self, body: BodyId, item: Item<'a>) -> ItemId {
        let id = ItemId(self.structure.items.len());
        item.bodies().for_each(|inner| self.owners[inner.0] = Some(id));
        self.structure.items.push(item);
        self.places.push((body, self.structure[body].len()));
        self.exits.push((None, None));
        self.structure.bodies[body.0].push(id);
        id
    }

    /// Takes back the last item of a body, if it is such a statement.
    pub fn pop_statement(&mut self, body: BodyId, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let Item::Statement(statement) = self.structure[*self.structure[body].last()?] else {
            return None;
        };
        self.structure.bodies[body.0].pop_if(|_| wanted(statement)).map(|_| statement)
    }

    pub fn jump(&mut self, body: BodyId, region: usize) {
        let item = self.add(body, Item::Goto(self.region_starts[region]));
        self.jumps.push((item, region));
    }

    pub fn arrive(&mut self, body: BodyId, region: usize) {
        self.arrivals[region] = Some((body, self.structure[body].len()));
    }

    pub fn leads_to(&mut self, item: ItemId, on_break: Option<usize>, on_continue: Option<usize>) {
        self.exits[item.0] = (on_break, on_continue);
    }

    /// Looks outward from a jump for the first construct that leads to its region.
    fn resolve_jump(
        &mut self,
        jump: ItemId,
        region: usize,
        wraps: &mut FxHashMap<usize, Wrap>,
    ) -> Option<Item<'a>> {
        let (mut past_loop, mut past_switch) = (false, false);
        let (mut body, mut position) = self.places[jump.0];
        loop {
            if let Some((_, end)) =
                self.arrivals[region].filter(|&(at, end)| at == body && position < end)
            {
                let wrap = wraps.entry(region).or_insert_with(|| {
                    self.structure.items.push(Item::Block(body));
                    Wrap {
                        block: ItemId(self.structure.items.len() - 1),
                        body,
                        start: position,
                        end,
                    }
                });
                wrap.start = wrap.start.min(position);
                return Some(Item::Break(wrap.block, true));
            }
            let owner = self.owners[body.0]?;
            match self.exits[owner.0] {
                (_, Some(again)) if again == region => {
                    return Some(Item::Continue(owner, past_loop));
                }
                (Some(after), _) if after == region => {
                    return Some(Item::Break(owner, past_loop || past_switch));
                }
                _ => {}
            }
            past_loop |= matches!(self.structure[owner], Item::Loop(_));
            past_switch |= matches!(self.structure[owner], Item::Switch(..));
            (body, position) = self.places[owner.0];
        }
    }
}

pub(super) fn resolve(mut draft: Draft) -> Structure {
    let mut wraps = FxHashMap::default();
    for (jump, region) in std::mem::take(&mut draft.jumps) {
        if let Some(resolved) = draft.resolve_jump(jump, region, &mut wraps) {
            draft.structure.items[jump.0] = resolved;
        }
    }
    let mut structure = draft.structure;
    let mut wraps: Vec<Wrap> = wraps.into_values().collect();
    wraps.sort_by_key(|wrap| (wrap.body.0, wrap.end, wrap.block.0));
    for wraps in wraps.chunk_by(|a, b| a.body == b.body) {
        structure.wrap(wraps);
    }
    structure.lift_loop_tests();
    structure
}

impl Structure<'_> {
    /// Makes the blocks of one body. One that would start inside another takes in all of it.
    fn wrap(&mut self, wraps: &[Wrap]) {
        let body = wraps[0].body;
        let mut wraps = wraps.iter().peekable();
        // Each item so far, with the position just past what it holds.
        let mut done: Vec<(ItemId, usize)> = Vec::new();
        for (item, end) in std::mem::take(&mut self.bodies[body.0]).into_iter().zip(1..) {
            done.push((item, end));
            while let Some(wrap) = wraps.next_if(|wrap| wrap.end == end) {
                let first = done.partition_point(|&(_, end)| end <= wrap.start);
                self.bodies.push(done.drain(first..).map(|(item, _)| item).collect());
                self.items[wrap.block.0] = Item::Block(BodyId(self.bodies.len() - 1));
                done.push((wrap.block, end));
            }
        }
        self.bodies[body.0] = done.into_iter().map(|(item, _)| item).collect();
    }

    /// Makes `if (c) break;` at the top or the bottom of a loop the loop's own test.
    fn lift_loop_tests(&mut self) {
        let continued = self.items.iter().filter_map(|item| match item {
            Item::Continue(target, _) => Some(*target),
            _ => None,
        });
        let continued: FxHashSet<ItemId> = continued.collect();
        for id in (0..self.items.len()).map(ItemId) {
            let Item::Loop(it) = &self[id] else { continue };
            let mut it = it.clone();
            let body = &self[it.body];
            it.before = body.first().and_then(|&first| self.stays_if(first, id));
            if it.before.is_none() && it.update.is_empty() && !continued.contains(&id) {
                it.after = body.last().and_then(|&last| self.stays_if(last, id));
            }
            let position = if it.before.is_some() { 0 } else { body.len().saturating_sub(1) };
            if it.before.or(it.after).is_some() {
                let lifted = self.bodies[it.body.0].remove(position);
                if let Item::If(_, then, _) = self[lifted] {
                    self.bodies[then.0].clear();
                }
                self.items[id.0] = Item::Loop(it);
            }
        }
    }

    /// The test under which `item` does not leave the loop, if leaving it is all that it does.
    fn stays_if(&self, item: ItemId, repeat: ItemId) -> Option<Test> {
        let Item::If(test, then, None) = self[item] else { return None };
        let only_breaks = matches!(self[then], [only] if self[only] == Item::Break(repeat, false));
        only_breaks.then_some(Test { holds_on_jump: !test.holds_on_jump, ..test })
    }
}

impl Item<'_> {
    /// The bodies directly inside it, in the order in which they are written.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        let (first, second, cases, catches) = match self {
            Item::If(_, then, otherwise) => (Some(*then), *otherwise, &[][..], &[][..]),
            Item::Loop(it) => (Some(it.body), None, &[][..], &[][..]),
            Item::Switch(_, cases) => (None, None, &cases[..], &[][..]),
            Item::Try(body, catches) => (Some(*body), None, &[][..], &catches[..]),
            Item::Synchronized(_, body, release) => (Some(*body), Some(*release), &[][..], &[][..]),
            Item::Unguarded(_, body) | Item::Block(body) => (Some(*body), None, &[][..], &[][..]),
            _ => (None, None, &[][..], &[][..]),
        };
        let listed =
            cases.iter().map(|case| case.body).chain(catches.iter().map(|catch| catch.body));
        first.into_iter().chain(second).chain(listed)
    }
}
