//! Name templates: `{p#key}` stands for a property and `{i#port}` for the ids of some inputs.

use std::borrow::Cow;
use std::fmt::Write;

use super::Annotated;
use crate::model::{NodeIndex, Value, simple_name};

/// The label that the class of a dumped node asks for.
pub(super) fn class_label<'g>(graph: &Annotated<'g>, node: NodeIndex) -> Cow<'g, str> {
    let class = &graph.graph()[node].class;
    match class.template() {
        "" => class.short_name().into(),
        template => fill(template, graph, node),
    }
}

pub(super) fn fill<'t>(template: &'t str, graph: &Annotated, node: NodeIndex) -> Cow<'t, str> {
    let (mut label, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('{')
        && let Some((field, after)) = after.split_once('}')
    {
        label.push_str(before);
        // A suffix such as `/s` picks a length. A label always wants the short form.
        let name = field.split_once('/').map_or(field, |(name, _)| name);
        match name.split_once('#') {
            Some(("p", key)) => write_short(&mut label, graph[node].property(key)),
            Some(("i", port)) => write_input_ids(&mut label, graph, node, port),
            _ => write!(label, "{{{field}}}"),
        }
        .expect("a string takes any text");
        rest = after;
    }
    if rest.len() == template.len() { template.into() } else { (label + rest).into() }
}

fn write_short(label: &mut String, value: &Value) -> std::fmt::Result {
    match value {
        Value::Field(field) => write!(label, "{}.{}", simple_name(&field.class), field.name),
        Value::Method(method) => write!(label, "{}.{}", simple_name(&method.class), method.name),
        _ => write!(label, "{value}"),
    }
}

fn write_input_ids(
    label: &mut String,
    graph: &Annotated,
    node: NodeIndex,
    port: &str,
) -> std::fmt::Result {
    let edges = graph.inputs(node).map(|edge| &graph[edge]).filter(|edge| edge.name == port);
    edges.enumerate().try_for_each(|(count, edge)| {
        write!(label, "{}{}", if count == 0 { "" } else { ", " }, graph[edge.from()].id)
    })
}
