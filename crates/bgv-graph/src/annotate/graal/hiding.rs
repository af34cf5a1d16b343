//! Leaving out what is rarely worth its room.

use crate::annotate::{Annotated, EdgeIndex, EdgeKind};
use crate::model::NodeIndex;

pub(super) fn hide_frame_states(graph: &mut Annotated) {
    for node in graph.nodes() {
        let class = graph[node].graal_name();
        graph[node].hidden |=
            matches!(class, "nodes.FrameState" | "virtual.nodes.MaterializedObjectState");
    }
}

/// A begin that anchors guards has further edges, and stays.
pub(super) fn bypass_begins_and_ends(graph: &mut Annotated) {
    for node in graph.nodes() {
        if matches!(graph[node].graal_name(), "nodes.BeginNode" | "nodes.EndNode")
            && let Some(before) = only(graph.inputs(node))
            && let Some(after) = only(graph.outputs(node))
        {
            graph.bypass(before, after);
        }
    }
}

pub(super) fn hide_floating(graph: &mut Annotated) {
    for node in graph.nodes() {
        let is_control = |edge: EdgeIndex| graph[edge].kind == EdgeKind::Control;
        let is_fixed = graph.inputs(node).chain(graph.outputs(node)).any(is_control);
        graph[node].hidden |= !is_fixed;
    }
}

pub(super) fn inline_inputs(graph: &mut Annotated) {
    for node in graph.nodes() {
        let class = graph[node].graal_name();
        graph[node].inlined |= matches!(class, "nodes.ConstantNode" | "nodes.ParameterNode");
    }
}

/// Hides each node whose users are all hidden, and so on up its inputs.
pub(super) fn hide_unused(graph: &mut Annotated) {
    let mut users = vec![0_usize; graph.node_count()];
    for edge in graph.edges().map(|edge| &graph[edge]) {
        users[edge.from().index()] += usize::from(!graph[edge.to()].hidden);
    }
    let mut unused: Vec<_> = graph.nodes().filter(|node| users[node.index()] == 0).collect();
    while let Some(node) = unused.pop() {
        if graph[node].hidden || stands_alone(graph, node) {
            continue;
        }
        graph[node].hidden = true;
        for input in graph.inputs(node).map(|edge| graph[edge].from()) {
            users[input.index()] -= 1;
            unused.extend((users[input.index()] == 0).then_some(input));
        }
    }
}

/// Whether a node matters without a user: it is in the control flow, anchored to it, or a call
/// tree's.
fn stands_alone(graph: &Annotated, node: NodeIndex) -> bool {
    let mut inputs = graph.inputs(node).map(|edge| &graph[edge]);
    inputs.any(|edge| edge.kind == EdgeKind::Control || edge.name == "anchor")
        || graph[node].property("truffleCallees").is_set()
}

fn only(mut edges: impl Iterator<Item = EdgeIndex>) -> Option<EdgeIndex> {
    edges.next().filter(|_| edges.next().is_none())
}
