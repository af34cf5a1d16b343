//! How two paired nodes differ.

use std::collections::BTreeMap;

use super::structure::role;
use super::{Difference, Matching, Pairing};
use crate::model::{Edge, Graph, NodeIndex, Properties, Value};

/// What the dumper works out afresh for each graph. It changes when other nodes do, or when a phase
/// merely schedules the graph.
const DERIVED_PROPERTIES: [&str; 7] = [
    "relativeFrequency",
    "nodeToBlock",
    "localLoopFrequency",
    "localLoopFrequencySource",
    "nodeCostSize",
    "nodeCostCycles",
    "probability",
];

/// The ports whose edges differ.
pub(super) fn ports(
    (old, before): (&Graph, NodeIndex),
    (new, after): (&Graph, NodeIndex),
    matching: &Matching,
    pairing: Pairing,
) -> Vec<Difference> {
    let place = |graph, edge: &Edge| match pairing {
        Pairing::Id => (&*Graph::port(graph, edge).name, edge.position),
        Pairing::Structure => (role(graph, edge), edge.position),
    };
    let (old_edges, new_edges) = (old.edges_of(before), new.edges_of(after));
    let old_slots = old_edges.iter().map(|edge| (place(old, edge), matching.new_of(edge.named())));
    let new_slots = new_edges.iter().map(|edge| (place(new, edge), Some(edge.named())));
    if old_slots.clone().eq(new_slots.clone()) {
        return Vec::new();
    }
    let mut ports: BTreeMap<&str, [Contents; 2]> = BTreeMap::new();
    let sides =
        [(old, old_edges, old_slots.collect::<Vec<_>>()), (new, new_edges, new_slots.collect())];
    for (side, (graph, edges, slots)) in sides.into_iter().enumerate() {
        for (edge, ((name, position), node)) in edges.iter().zip(slots) {
            let contents = &mut ports.entry(name).or_default()[side];
            contents.slots.push((position, node));
            // Between compilations, a node and its replacement may well have the same id.
            let is_gone = pairing == Pairing::Structure && node.is_none();
            let id = graph[edge.named()].id;
            contents.push_id(edge, if is_gone { format!("{id}(removed)") } else { id.to_string() });
        }
    }
    ports.values_mut().flatten().for_each(|contents| contents.slots.sort_unstable());
    let differing = ports.into_iter().filter(|(_, [old, new])| old.slots != new.slots);
    differing
        .map(|(name, [old, new])| difference(name, old.ids.join(" "), new.ids.join(" ")))
        .collect()
}

/// What a port holds.
#[derive(Default)]
struct Contents {
    /// Each position, with its node in the new graph.
    slots: Vec<(u32, Option<NodeIndex>)>,
    /// The ids as people see them, with `_` for an empty place.
    ids: Vec<String>,
}

impl Contents {
    fn push_id(&mut self, edge: &Edge, id: String) {
        self.ids.resize(self.ids.len().max(edge.position as usize), "_".to_owned());
        self.ids.push(id);
    }
}

/// The properties that differ, by name.
pub(super) fn properties(old: &Properties, new: &Properties) -> Vec<Difference> {
    let is_own = |(key, _): &(&str, &Value)| !DERIVED_PROPERTIES.contains(key);
    if old.iter().filter(is_own).eq(new.iter().filter(is_own)) {
        return Vec::new();
    }
    let mut values: BTreeMap<&str, [&Value; 2]> = BTreeMap::new();
    for (side, properties) in [old, new].into_iter().enumerate() {
        for (key, value) in properties.iter().filter(is_own) {
            values.entry(key).or_insert([&Value::Null; 2])[side] = value;
        }
    }
    let unequal = values.into_iter().filter(|(_, [old, new])| old != new);
    let texts = unequal.map(|(key, [old, new])| difference(key, old.to_string(), new.to_string()));
    // NaN is unequal to itself, but reads the same.
    texts.filter(|difference| difference.old != difference.new).collect()
}

fn difference(name: &str, old: String, new: String) -> Difference {
    Difference { name: name.to_owned(), old, new }
}
