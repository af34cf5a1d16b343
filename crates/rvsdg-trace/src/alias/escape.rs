//! Which objects can be reached by pointers that are not visibly derived from them.

use rustc_hash::FxHashMap;

use super::addresses::Addresses;
use super::sources::Sources;
use crate::{Meaning, NodeKind, PointerUse, RegionId, Semantics, Storage, ValueId, Visit};

/// The most that is done with any pointer derived from each base.
pub(super) struct Escapes(FxHashMap<ValueId, PointerUse>);

impl Escapes {
    pub fn new<L: Semantics>(sources: &Sources<L>, addresses: &Addresses) -> Escapes {
        let mut uses = FxHashMap::default();
        let mut pending = direct_uses(sources);
        while let Some((pointer, usage)) = pending.pop() {
            let base = addresses.base_of(pointer);
            let most = uses.entry(base).or_insert(PointerUse::Inspects);
            if usage > *most {
                *most = usage;
                let options = addresses.rank(base).map(|rank| addresses.merges[rank].1.options());
                pending.extend(options.into_iter().flatten().map(|option| (option, usage)));
            }
        }
        Escapes(uses)
    }

    /// Whether only pointers derived from `root` can reach its object.
    pub fn is_hidden(&self, root: ValueId, storage: Storage) -> bool {
        let most = self.0.get(&root).copied().unwrap_or(PointerUse::Inspects);
        match storage {
            Storage::Fresh | Storage::Restricted => most <= PointerUse::Lends,
            // Whoever borrows a global can also name it.
            Storage::PrivateGlobal => most == PointerUse::Inspects,
            Storage::Unknown | Storage::Parameter | Storage::Global => false,
        }
    }
}

fn direct_uses<L: Semantics>(sources: &Sources<L>) -> Vec<(ValueId, PointerUse)> {
    let (graph, language) = (sources.graph, sources.graph.language());
    let mut uses = Vec::new();
    let mut record = |value: ValueId, usage| {
        if usage > PointerUse::Inspects && graph.index_bits(value).is_some() {
            uses.extend(sources.of(value).map(|source| (source, usage)));
        }
    };
    for visit in graph.walk(RegionId::ROOT) {
        match visit {
            Visit::Node(node) => {
                let NodeKind::Simple(operation) = graph.kind(node) else { continue };
                // An output that is no pointer, such as a vector of them, is not followed.
                let is_followed =
                    graph.outputs(node).first().and_then(|&v| graph.index_bits(v)).is_some();
                for (index, &input) in graph.inputs(node).iter().enumerate() {
                    match is_followed.then(|| language.meaning(operation, 0)) {
                        Some(Meaning::Offset(_) | Meaning::Select | Meaning::Barrier(_)) => {}
                        _ => record(input, language.pointer_use(operation, index)),
                    }
                }
            }
            Visit::Leave(region) => {
                let usage = match graph.owner(region).map(|owner| graph.kind(owner)) {
                    // The function's own accesses are over when it returns a pointer.
                    Some(NodeKind::Lambda(_)) => PointerUse::Lends,
                    Some(NodeKind::Delta(_)) | None => PointerUse::Escapes,
                    Some(_) => continue,
                };
                graph.results(region).iter().for_each(|&result| record(result, usage));
            }
            _ => {}
        }
    }
    uses
}
