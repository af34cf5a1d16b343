use super::{Annotated, Pass, template};

/// Labels the nodes that no pass before it did, such as those of Truffle's ASTs and call trees:
/// with their `label` property, or else by their class's template.
#[derive(Clone, Copy, Debug)]
pub struct FallbackPass;

impl Pass for FallbackPass {
    fn apply(&self, graph: &mut Annotated<'_>) {
        for node in graph.graph().indices() {
            if graph[node].label.is_empty() {
                graph[node].label = match graph[node].property("label") {
                    label if label.is_set() => label.to_string().into(),
                    _ => template::class_label(graph, node),
                };
            }
        }
    }
}
