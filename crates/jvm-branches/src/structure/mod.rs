//! Structure from control flow: conditions, loops, switches and tries as a tree.
//!
//! The stages are `regions` (the graph of statements), `guards` (which handlers cover each region),
//! `placement` (a tree of scopes and dominators), `build` (items, with jumps still to regions) and
//! `jumps` (those as `break`, `continue` and labelled blocks). No statement is copied or reordered
//! within a path.

mod build;
mod guards;
mod jumps;
mod placement;
mod regions;
mod switch;

use std::ops::{Index, Range};

use crate::{Cfg, Code, Folded};

/// The statements of a [`Folded`] method, arranged in a tree.
#[derive(Clone, Debug, Default)]
pub struct Structure<'a> {
    items: Vec<Item<'a>>,
    bodies: Vec<Vec<ItemId>>,
}

/// An item of one [`Structure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(usize);

/// A sequence of items in one [`Structure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(usize);

/// A statement that is a conditional branch, read one way or the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    /// Its position in [`Folded::statements`].
    pub statement: usize,
    /// Whether the test holds when the branch is taken, or when it is not.
    pub holds_on_jump: bool,
}

/// A construct, with Java's meaning. Numbers are positions in [`Folded::statements`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item<'a> {
    /// A statement that is not a branch.
    Statement(usize),
    /// A test, the body for when it holds, and the other body.
    If(Test, BodyId, Option<BodyId>),
    /// `while`, `do` or `for`.
    Loop(Loop),
    /// The switch statement and its cases, which fall through.
    Switch(usize, Vec<Case>),
    /// A body and its handlers, in the order in which they are tried.
    Try(BodyId, Vec<Catch<'a>>),
    /// Code that this many of the innermost tries do not cover, such as a copy of `finally`.
    Unguarded(usize, BodyId),
    /// The `monitorenter`, the body, and the handler that releases the lock and throws again.
    Synchronized(usize, BodyId, BodyId),
    /// A block that is left by `break`.
    Block(BodyId),
    /// Leaves a loop, switch or block; the flag says that it must be named.
    Break(ItemId, bool),
    /// Starts a loop's next round; the flag says that it must be named.
    Continue(ItemId, bool),
    /// Jumps to a label inside a loop, past its header. Only irreducible flow has one.
    Goto(usize),
    /// The `jsr` statement, and the label of its subroutine.
    Jsr(usize, usize),
    /// Stands before the statement with this position.
    Label(usize),
    /// Statements that never run.
    Unreachable(Range<usize>),
}

/// A loop. With neither test it runs until something leaves it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// Must hold before each round.
    pub before: Option<Test>,
    /// The round.
    pub body: BodyId,
    /// The statements that follow each round and each `continue`, as in `for`.
    pub update: Range<usize>,
    /// Must hold after each round.
    pub after: Option<Test>,
}

/// The keys of a switch that share a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The keys, apart from those that only repeat the default.
    pub keys: Vec<i32>,
    /// Whether all other keys come here.
    pub is_default: bool,
    /// What runs.
    pub body: BodyId,
}

/// A handler of a try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Catch<'a> {
    /// The classes caught; `None` is everything.
    pub classes: Vec<Option<&'a str>>,
    /// What runs.
    pub body: BodyId,
}

impl<'a> Structure<'a> {
    /// The body of the method.
    pub const ROOT: BodyId = BodyId(0);

    /// Arranges a method. Every method has a structure.
    pub fn new(code: &Code<'a>, cfg: &Cfg, folded: &Folded) -> Structure<'a> {
        if cfg.edges().is_empty() && cfg.blocks().len() == 1 {
            let count = folded.statements().len();
            let items = (0..count).map(Item::Statement).collect();
            return Structure { items, bodies: vec![(0..count).map(ItemId).collect()] };
        }
        let regions = regions::Regions::new(code, cfg, folded);
        let placement = placement::Placement::new(&regions);
        jumps::resolve(build::build(code, folded, &regions, &placement))
    }

    /// Every item, in no particular order.
    pub fn items(&self) -> impl Iterator<Item = &Item<'a>> {
        self.bodies.iter().flatten().map(|&id| &self[id])
    }
}

impl<'a> Index<ItemId> for Structure<'a> {
    type Output = Item<'a>;

    fn index(&self, id: ItemId) -> &Item<'a> {
        &self.items[id.0]
    }
}

impl Index<BodyId> for Structure<'_> {
    type Output = [ItemId];

    fn index(&self, id: BodyId) -> &[ItemId] {
        &self.bodies[id.0]
    }
}
