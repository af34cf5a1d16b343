use irlens_report::{Style, Text};

use crate::{Annotated, AnnotatedEdge, EdgeKind, NodeIndex, NodeKind, schedule};

/// The room for a label before the operands. A longer one pushes them along.
const LABEL_WIDTH: usize = 24;
/// A node with more successors than this gets a line for each.
const MOST_JUMPS_IN_LINE: usize = 3;

/// A graph as text: a line for each node, in the order of [`schedule`], with its inputs and, where
/// control does not go on to the next line, its successors.
///
/// It reads best if `hide_begin_end` was off, as begins and ends are what jumps and phis name.
pub fn listing(graph: &Annotated) -> Text {
    let id_width = graph.nodes().map(|node| graph[node].id).max().unwrap_or(0).to_string().len();
    let column = id_width + 2 + LABEL_WIDTH;
    let mut text = Text::new();
    for (number, run) in schedule(graph).iter().enumerate() {
        if number > 0 {
            text.newline();
        }
        let last_fixed = run.iter().rposition(|&node| jumps(graph, node).next().is_some());
        for (at, &node) in run.iter().enumerate() {
            text.integer(Style::Name, graph[node].id.into(), id_width).spaces(2);
            text.push(style_of(graph[node].kind), &graph[node].label);
            text.pad_to(column);
            push_inputs(&mut text, graph, node);
            let leaves_run = |(_, to): &(&str, NodeIndex)| !run[at + 1..].contains(to);
            if last_fixed == Some(at) {
                push_jumps(&mut text, graph, jumps(graph, node).filter(leaves_run), column);
            }
            text.trim_end().newline();
        }
    }
    text
}

fn push_inputs(text: &mut Text, graph: &Annotated, node: NodeIndex) {
    let is_operand = |edge: &&AnnotatedEdge| {
        let source = &graph[edge.from()];
        (source.inlined || !source.hidden)
            && match edge.kind {
                EdgeKind::Data => true,
                EdgeKind::Info => edge.name != "merge",
                EdgeKind::Control => edge.name == "ends",
                EdgeKind::Loop | EdgeKind::Other => false,
            }
    };
    let mut separator = "  ";
    for edge in graph.inputs(node).map(|edge| &graph[edge]).filter(is_operand) {
        text.plain(std::mem::replace(&mut separator, ", "));
        let name = match edge.kind {
            EdgeKind::Control => "from ",
            _ if edge.label.is_empty() || edge.name == "condition" => &edge.name,
            _ => &edge.label,
        };
        text.push(Style::Dim, name).push(Style::Dim, if name.ends_with(' ') { "" } else { ": " });
        match &graph[edge.from()] {
            source if source.inlined => text.push(Style::Literal, &source.label),
            source => text.integer(Style::Name, source.id.into(), 0),
        };
    }
}

/// Where control goes from a node, with a word for each way.
fn jumps<'a>(graph: &'a Annotated, node: NodeIndex) -> impl Iterator<Item = (&'a str, NodeIndex)> {
    let forward = graph.outputs(node).map(|edge| &graph[edge]).filter_map(|edge| match edge.kind {
        EdgeKind::Control => Some((&*edge.label, edge.to())),
        EdgeKind::Other => Some((&*edge.name, edge.to())),
        _ => None,
    });
    let back = graph.inputs(node).map(|edge| &graph[edge]);
    let back = back.filter(|edge| edge.kind == EdgeKind::Loop).map(|edge| ("back", edge.from()));
    forward.chain(back).filter(|(_, target)| !graph[*target].hidden)
}

fn push_jumps<'a>(
    text: &mut Text,
    graph: &Annotated,
    jumps: impl Iterator<Item = (&'a str, NodeIndex)>,
    column: usize,
) {
    let jumps: Vec<_> = jumps.collect();
    for &(way, target) in &jumps {
        if jumps.len() > MOST_JUMPS_IN_LINE {
            text.trim_end().newline().pad_to(column);
        }
        text.spaces(2).push(Style::Keyword, way).spaces(usize::from(!way.is_empty()));
        text.push(Style::Keyword, "-> ").integer(Style::Name, graph[target].id.into(), 0);
    }
}

fn style_of(kind: NodeKind) -> Style {
    match kind {
        NodeKind::Control => Style::Keyword,
        NodeKind::Call | NodeKind::Alloc | NodeKind::Sync => Style::Bad,
        NodeKind::Guard => Style::Warning,
        NodeKind::Memory => Style::Good,
        NodeKind::Input => Style::Literal,
        NodeKind::Info | NodeKind::Virtual => Style::Dim,
        NodeKind::Calc | NodeKind::Other => Style::Plain,
    }
}
