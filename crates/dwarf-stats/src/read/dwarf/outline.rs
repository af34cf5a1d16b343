//! One quick pass over a unit, to find the few entries that matter.
//!
//! Most entries describe types and variables. This pass reads no attribute; those of the entries
//! that it finds are read afterwards.

use gimli::{Abbreviation, UnitOffset, constants};

use super::{Fault, Slice};

#[derive(Default)]
pub(super) struct Outline {
    /// The functions that have addresses, in order, each followed by the calls inlined in it.
    pub code: Vec<CodeEntry>,
    /// The entries whose names qualify those inside them, in order.
    scopes: Vec<Scope>,
}

pub(super) struct CodeEntry {
    pub offset: UnitOffset,
    /// For an inlined call, the index of the entry that it was inlined into.
    pub caller: Option<usize>,
}

struct Scope {
    start: UnitOffset,
    end: UnitOffset,
    parent: Option<usize>,
}

/// The innermost scope and code entry at some depth of the tree.
#[derive(Clone, Copy, Default)]
struct Context {
    scope: Option<usize>,
    code: Option<usize>,
}

impl Outline {
    pub fn of(unit: &gimli::Unit<Slice>) -> Result<Outline, Fault> {
        let mut outline = Outline::default();
        let mut entries = unit.entries_raw(None)?;
        let (mut context, mut outer_contexts) = (Context::default(), Vec::<Context>::new());
        while !entries.is_empty() {
            let offset = entries.next_offset();
            let Some(abbreviation) = entries.read_abbreviation()? else {
                let outer = outer_contexts.pop().unwrap_or_default();
                if let Some(scope) = context.scope.filter(|_| context.scope != outer.scope) {
                    outline.scopes[scope].end = offset;
                }
                context = outer;
                continue;
            };
            if outer_contexts.is_empty() && offset != unit.header.root_offset() {
                return Err(Fault::Invalid("entries follow the end of the unit's tree"));
            }
            entries.skip_attributes(abbreviation.attributes())?;
            let inner = outline.add(offset, abbreviation, context);
            if abbreviation.has_children() {
                outer_contexts.push(std::mem::replace(&mut context, inner));
            }
        }
        Ok(outline)
    }

    /// The innermost namespace, type or function around the entry at `offset`.
    pub fn scope_around(&self, offset: UnitOffset) -> Option<UnitOffset> {
        let mut index = self.scopes.partition_point(|scope| scope.start < offset).checked_sub(1)?;
        while self.scopes[index].end < offset {
            index = self.scopes[index].parent?;
        }
        Some(self.scopes[index].start)
    }

    /// Returns the context of the entry's children.
    #[inline]
    fn add(&mut self, offset: UnitOffset, entry: &Abbreviation, outer: Context) -> Context {
        let mut inner = outer;
        match entry.tag() {
            constants::DW_TAG_inlined_subroutine if outer.code.is_some() => {
                inner.code = Some(self.add_code(offset, outer.code));
            }
            constants::DW_TAG_subprogram => {
                inner.code = has_addresses(entry).then(|| self.add_code(offset, None));
                inner.scope = self.add_scope(offset, entry, outer.scope);
            }
            constants::DW_TAG_namespace
            | constants::DW_TAG_module
            | constants::DW_TAG_class_type
            | constants::DW_TAG_structure_type
            | constants::DW_TAG_union_type => {
                inner.scope = self.add_scope(offset, entry, outer.scope)
            }
            _ => {}
        }
        inner
    }

    fn add_code(&mut self, offset: UnitOffset, caller: Option<usize>) -> usize {
        self.code.push(CodeEntry { offset, caller });
        self.code.len() - 1
    }

    fn add_scope(
        &mut self,
        start: UnitOffset,
        entry: &Abbreviation,
        parent: Option<usize>,
    ) -> Option<usize> {
        entry.has_children().then(|| {
            self.scopes.push(Scope { start, end: UnitOffset(usize::MAX), parent });
            self.scopes.len() - 1
        })
    }
}

fn has_addresses(entry: &Abbreviation) -> bool {
    let mut names = entry.attributes().iter().map(|attribute| attribute.name());
    names.any(|name| name == constants::DW_AT_low_pc || name == constants::DW_AT_ranges)
}
