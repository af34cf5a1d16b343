//! How each kind of node and edge is drawn.

use irlens_draw::{Arrow, Dash, Edge, Flow, Font, Mark, Node, NodeId, Rgb, Shape};

use crate::{Annotated, AnnotatedEdge, AnnotatedNode, EdgeKind, NodeKind, Value};

pub(super) const BLOCK_FILL: Rgb = Rgb(0xfffbe6);
const CONTROL: Rgb = Rgb(0xcf3350);
const DATA: Rgb = Rgb(0x22958a);

pub(super) fn node(id: String, about: &AnnotatedNode) -> Node {
    let mut node = Node::new(id, &*about.label);
    node.tag = about.id.to_string();
    node.kind = about.kind.name().to_owned();
    (node.fill, node.ink) = match about.kind {
        NodeKind::Control => (Rgb(0xf7bcc4), Rgb::INK),
        NodeKind::Input => (Rgb(0xdcf3ef), Rgb::INK),
        NodeKind::Calc => (Rgb(0x8ad8cd), Rgb::INK),
        NodeKind::Memory => (Rgb(0xd6c2f0), Rgb::INK),
        NodeKind::Call | NodeKind::Alloc | NodeKind::Sync => (CONTROL, Rgb::WHITE),
        NodeKind::Guard => (Rgb(0xffc773), Rgb::INK),
        NodeKind::Virtual => (Rgb(0x3d4a63), Rgb::WHITE),
        NodeKind::Info | NodeKind::Other => (Rgb::PAPER, Rgb::INK),
    };
    if about.inlined {
        (node.shape, node.font) = (Shape::Oval, Font::Small);
    } else if about.kind == NodeKind::Calc {
        node.shape = Shape::Diamond;
    }
    if about.faded {
        node.mark = Mark::Faded;
    }
    node
}

pub(super) fn edge(from: NodeId, to: NodeId, graph: &Annotated, about: &AnnotatedEdge) -> Edge {
    let (source, target) = (&graph[about.from()], &graph[about.to()]);
    let mut edge = Edge::new(from, to);
    edge.kind = about.kind.name().to_owned();
    edge.label = match source.range {
        Some(range) => format!("{} {range}", about.label).trim_start().to_owned(),
        None => about.label.to_string(),
    };
    (edge.flow, edge.colour, edge.width, edge.dash) = match about.kind {
        EdgeKind::Control => (Flow::Control, CONTROL, 2.0, Dash::Solid),
        EdgeKind::Loop => (Flow::Control, CONTROL, 4.0, Dash::Solid),
        EdgeKind::Data => (Flow::Data, DATA, 1.0, Dash::Solid),
        EdgeKind::Info => (Flow::Info, Rgb::SLATE, 1.0, Dash::Dashed),
        EdgeKind::Other => (Flow::Control, Rgb::SLATE, 1.0, Dash::Solid),
    };
    if about.kind == EdgeKind::Control {
        edge.weight = weight(source, target, about);
    }
    if source.inlined {
        (edge.flow, edge.arrow) = (Flow::Data, Arrow::None);
    } else if about.reversed {
        edge.arrow = Arrow::Backward;
    }
    if source.faded || target.faded {
        edge.mark = Mark::Faded;
    }
    edge
}

/// How often control takes an edge: by the frequencies of its ends if the dump has them, or else by
/// the probability of the branch.
fn weight(source: &AnnotatedNode, target: &AnnotatedNode, edge: &AnnotatedEdge) -> f64 {
    let frequency = |node: &AnnotatedNode| node.property("relativeFrequency").as_float();
    let by_frequency = frequency(source).zip(frequency(target)).map(|(from, to)| from.min(to));
    let taken = || source.original?.true_probability();
    let weight = by_frequency.or_else(|| match &*edge.name {
        "trueSuccessor" => taken(),
        "falseSuccessor" => Some(1.0 - taken()?),
        "exceptionEdge" => Some(0.0),
        _ => None,
    });
    weight.filter(|weight| weight.is_finite() && *weight >= 0.0).unwrap_or(1.0)
}

/// What the viewer lists for a node: its source position, its class and its properties by name.
pub(super) fn details(about: &AnnotatedNode) -> Vec<(String, String)> {
    let Some(node) = about.original else { return Vec::new() };
    let frames = node.position().into_iter().flat_map(|position| position.frames());
    let names = std::iter::once("source").chain(std::iter::repeat("inlined into"));
    let mut details: Vec<_> =
        names.zip(frames).map(|(name, frame)| (name.to_owned(), frame.to_string())).collect();
    details.push(("class".to_owned(), node.class.name().to_owned()));
    let start = details.len();
    let properties = node.properties.iter();
    let shown =
        properties.filter(|(key, value)| *key != "nodeSourcePosition" && **value != Value::Null);
    details.extend(shown.map(|(key, value)| (key.to_owned(), value.to_string())));
    details[start..].sort();
    details
}
