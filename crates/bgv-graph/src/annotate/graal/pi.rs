//! Pi nodes, which stand for a value whose type is known more exactly.

use crate::annotate::Annotated;
use crate::model::NodeIndex;

/// Connects each user of a pi node to the value behind it.
pub(super) fn bypass(graph: &mut Annotated) {
    let values = values_behind(graph);
    for edge in graph.edges().collect::<Vec<_>>() {
        let (from, to) = (graph[edge].from(), graph[edge].to());
        if values[from.index()] != from {
            graph.copy_edge(edge, values[from.index()], to);
            graph.remove_edge(edge);
        }
    }
}

/// For each node, the value at the end of its chain of pi nodes, or else itself.
pub(in crate::annotate) fn values_behind(graph: &Annotated) -> Vec<NodeIndex> {
    let is_pi =
        |node: NodeIndex| matches!(graph[node].graal_name(), "nodes.PiNode" | "nodes.PiArrayNode");
    let mut values: Vec<_> = graph.nodes().collect();
    let mut visited = vec![false; values.len()];
    let mut chain = Vec::new();
    for mut node in graph.nodes() {
        while is_pi(node)
            && !std::mem::replace(&mut visited[node.index()], true)
            && let Some(object) = graph.input(node, "object")
        {
            chain.push(std::mem::replace(&mut node, object));
        }
        let value = values[node.index()];
        chain.drain(..).for_each(|pi| values[pi.index()] = value);
    }
    values
}
