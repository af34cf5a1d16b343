//! A guest function's arguments are loaded from an array. Each load becomes a node like a parameter.

use super::{of_class, unlink};
use crate::annotate::graal::pi;
use crate::annotate::{Annotated, NodeKind};
use crate::model::{Graph, Method, NodeIndex, Value};

/// What TruffleRuby passes before a method's own arguments.
const RUBY_ARGUMENTS: [&str; 8] = [
    "DECLARATION_FRAME",
    "CALLER_SPECIAL_VARIABLES",
    "METHOD",
    "DECLARATION_CONTEXT",
    "FRAME_ON_STACK_MARKER",
    "SELF",
    "BLOCK",
    "DESCRIPTOR",
];

pub(super) fn simplify(graph: &mut Annotated) {
    let values = pi::values_behind(graph);
    let loads = of_class(graph, "nodes.java.LoadIndexedNode").into_iter();
    let loads: Vec<_> =
        loads.filter_map(|load| Some((load, argument_number(graph, &values, load)?))).collect();
    let is_ruby = !loads.is_empty() && is_ruby(graph.graph());
    for &(load, number) in &loads {
        let label = match RUBY_ARGUMENTS.get(number) {
            _ if !is_ruby => format!("T({number})"),
            Some(name) => format!("T({name})"),
            None => format!("T(args[{}])", number - RUBY_ARGUMENTS.len()),
        };
        let argument = graph.add_node("TruffleArgument", label, NodeKind::Input);
        graph[argument].inlined = true;
        let uses: Vec<_> = graph.outputs(load).filter(|&edge| graph[edge].name != "next").collect();
        for edge in uses {
            graph.copy_edge(edge, argument, graph[edge].to());
            graph.remove_edge(edge);
        }
    }
    loads.into_iter().for_each(|(load, _)| unlink(graph, load));
}

/// The index of a load, if it is constant and the array is a parameter.
fn argument_number(graph: &Annotated, values: &[NodeIndex], load: NodeIndex) -> Option<usize> {
    let array = &graph[values[graph.input(load, "array")?.index()]];
    let index = &graph[graph.input(load, "index")?];
    let classes = (array.graal_name(), index.graal_name());
    let number = index.property("rawvalue").as_text()?.parse().ok()?;
    (classes == ("nodes.ParameterNode", "nodes.ConstantNode")).then_some(number)
}

fn is_ruby(graph: &Graph) -> bool {
    let in_ruby = |method: &Method| method.class.starts_with("org.truffleruby.");
    graph.nodes().iter().any(|node| {
        let mut frames = node.position().into_iter().flat_map(|position| position.frames());
        matches!(node.properties.get("code"), Value::Method(method) if in_ruby(method))
            || frames.any(|frame| in_ruby(&frame.method))
    })
}
