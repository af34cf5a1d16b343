//! The label and kind of each edge.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::annotate::{Annotated, EdgeIndex, EdgeKind};
use crate::model::NodeIndex;

pub(super) fn label(graph: &mut Annotated) {
    for edge in graph.edges().collect::<Vec<_>>() {
        let (kind, label) = by_port(graph, edge);
        let edge = &mut graph[edge];
        (edge.kind, edge.label) = (kind, label);
        edge.reversed = matches!(kind, EdgeKind::Info | EdgeKind::Loop);
    }
    let mut ends_by_merge = FxHashMap::default();
    for node in graph.nodes() {
        if graph[node].graal_name() == "nodes.ValuePhiNode"
            && let Some(merge) = graph.input(node, "merge")
        {
            let ends = ends_by_merge.entry(merge).or_insert_with(|| ends_of(graph, merge));
            label_phi(graph, node, ends);
        } else if graph.outputs(node).any(|edge| graph[edge].name == "successors") {
            label_switch(graph, node);
        }
    }
}

fn by_port<'g>(graph: &Annotated<'g>, edge: EdgeIndex) -> (EdgeKind, Cow<'g, str>) {
    let edge = &graph[edge];
    let (kind, label) = match &*edge.name {
        "next" | "ends" | "successors" => (EdgeKind::Control, ""),
        "trueSuccessor" => (EdgeKind::Control, "T"),
        "falseSuccessor" => (EdgeKind::Control, "F"),
        "exceptionEdge" => (EdgeKind::Control, "unwind"),
        "loopBegin" if graph[edge.to()].graal_name() == "nodes.LoopEndNode" => (EdgeKind::Loop, ""),
        "loopBegin" | "frameState" | "stateAfter" | "callTarget" | "merge" => (EdgeKind::Info, ""),
        "condition" => (EdgeKind::Data, "?"),
        "arguments" => return (EdgeKind::Data, format!("arg[{}]", edge.position).into()),
        _ => return (EdgeKind::Data, edge.name.clone()),
    };
    (kind, label.into())
}

/// The predecessors of a merge in the order of its phis' values: the forward ends, and then the
/// loop ends by their `endIndex`.
fn ends_of(graph: &Annotated, merge: NodeIndex) -> Vec<NodeIndex> {
    let forward = graph.inputs(merge).map(|edge| &graph[edge]).filter(|edge| edge.name == "ends");
    let back = graph.outputs(merge).map(|edge| &graph[edge]);
    let mut back: Vec<_> =
        back.filter(|edge| edge.kind == EdgeKind::Loop).map(|edge| edge.to()).collect();
    back.sort_by_cached_key(|&end| graph[end].property("endIndex").as_integer());
    forward.map(|edge| edge.from()).chain(back).collect()
}

fn label_phi(graph: &mut Annotated, phi: NodeIndex, ends: &[NodeIndex]) {
    for edge in graph.inputs(phi).collect::<Vec<_>>() {
        if graph[edge].name == "values"
            && let Some(&end) = ends.get(graph[edge].position as usize)
        {
            graph[edge].label = format!("from {}", graph[end].id).into();
            graph[edge].arrives_by = Some(end);
        }
    }
}

/// Key `i` leads to the successor `keySuccessors[i]`, and the last entry there is the default.
fn label_switch(graph: &mut Annotated, switch: NodeIndex) {
    let targets = graph[switch].property("keySuccessors").items();
    let mut cases: FxHashMap<_, Vec<String>> = FxHashMap::default();
    for (key, target) in targets.iter().enumerate() {
        let case = if key + 1 == targets.len() { "default".into() } else { format!("k[{key}]") };
        cases.entry(target.as_integer()).or_default().push(case);
    }
    for edge in graph.outputs(switch).collect::<Vec<_>>() {
        let edge = &mut graph[edge];
        if edge.name == "successors"
            && let Some(cases) = cases.get(&Some(edge.position.into()))
        {
            edge.label = cases.join(", ").into();
        }
    }
}
