//! Which function of one program is which of another. Indices differ from tool to tool.

use rustc_hash::FxHashMap;

use crate::{Function, Name, Program};

/// A function's least name and its rank among its namesakes; or, with no name, its index.
pub(super) type Identity<'a> = (Option<&'a Name>, u32);

/// The identity of each function, by position.
pub(super) fn identities(program: &Program) -> Vec<Identity<'_>> {
    let mut seen: FxHashMap<&Name, u32> = FxHashMap::default();
    let identities = program.functions().map(|(_, function)| match function.names.iter().min() {
        Some(name) => (Some(name), *seen.entry(name).and_modify(|rank| *rank += 1).or_default()),
        None => (None, function.index),
    });
    identities.collect()
}

pub(super) fn have_same_blocks(one: &Function, other: &Function) -> bool {
    let shape = |block: &crate::Block| (block.id, block.size);
    one.blocks.iter().map(shape).eq(other.blocks.iter().map(shape))
}
