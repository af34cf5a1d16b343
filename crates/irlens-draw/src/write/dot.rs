use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use irlens_report::escape;

use super::{Step, nested};
use crate::{Arrow, Dash, Diagram, Edge, Flow, Font, Node, Shape};

/// A diagram in Graphviz's language.
pub(crate) struct Dot<'a>(pub &'a Diagram);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let diagram = self.0;
        writeln!(f, "digraph G {{\n  graph [bgcolor=\"white\"];")?;
        for step in nested(diagram) {
            match step {
                Step::Open(index) => {
                    let cluster = &diagram.clusters()[index];
                    let (label, fill) = (quotable(&cluster.label), cluster.fill);
                    writeln!(f, "  subgraph cluster_{index} {{")?;
                    writeln!(
                        f,
                        "  label=\"{label}\"; fontname=\"Arial\"; style=\"filled\"; fillcolor=\"{fill}\";"
                    )?;
                }
                Step::Node(index) => write_node(f, &diagram.nodes()[index])?,
                Step::Close => writeln!(f, "  }}")?,
            }
        }
        diagram.edges().iter().try_for_each(|edge| write_edge(f, diagram, edge))?;
        writeln!(f, "}}")
    }
}

fn write_node(f: &mut Formatter<'_>, node: &Node) -> fmt::Result {
    let full_label = node.full_label();
    let lines: Vec<_> = full_label.lines().map(quotable).collect();
    let label = if node.font == Font::Code { lines.join("\\l") + "\\l" } else { lines.join("\\n") };
    let shape = match node.shape {
        Shape::Box => "rectangle",
        Shape::Oval => "oval",
        Shape::Diamond => "diamond",
    };
    let font = if node.font == Font::Code { "Courier" } else { "Arial" };
    let [fill, ink, _] = node.colours();
    let outline =
        node.mark.halo().map_or("\"black\"".into(), |halo| format!("\"{halo}\",penwidth=4"));
    write!(f, "  {} [label=\"{label}\",shape=\"{shape}\",fontname=\"{font}\"", name(&node.id))?;
    write!(f, ",style=\"filled\",color={outline},fillcolor=\"{fill}\",fontcolor=\"{ink}\"")?;
    writeln!(f, "{}];", if node.font == Font::Small { ",fontsize=\"8\"" } else { "" })
}

fn write_edge(f: &mut Formatter<'_>, diagram: &Diagram, edge: &Edge) -> fmt::Result {
    write!(f, "  {} -> {} [", name(&diagram[edge.from].id), name(&diagram[edge.to].id))?;
    if !edge.label.is_empty() {
        write!(f, "label=\"{}\",", quotable(&edge.label))?;
    }
    let colour = edge.mark.halo().unwrap_or(edge.colours()[0]);
    write!(f, "fontname=\"Arial\",color=\"{colour}\",fontcolor=\"{colour}\"")?;
    if edge.width != 1.0 {
        write!(f, ",penwidth={}", edge.width)?;
    }
    let dash = match edge.dash {
        Dash::Solid => "",
        Dash::Dashed => ",style=\"dashed\"",
        Dash::Dotted => ",style=\"dotted\"",
    };
    let arrow = match edge.arrow {
        Arrow::Forward => "",
        Arrow::Backward => ",dir=\"back\"",
        Arrow::None => ",arrowhead=\"none\"",
    };
    let small = if diagram[edge.from].font == Font::Small { ",fontsize=\"8\"" } else { "" };
    let back = if edge.flow == Flow::Back { ",constraint=false" } else { "" };
    writeln!(f, "{dash}{arrow}{small}{back}];")
}

/// An id as it stands in DOT: bare if it is a word with a digit, which no keyword has.
fn name(id: &str) -> Cow<'_, str> {
    let word = id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    match word && id.bytes().any(|c| c.is_ascii_digit()) {
        true => id.into(),
        false => format!("\"{}\"", quotable(id)).into(),
    }
}

/// Graphviz reads backslash escapes in a label, and entities such as `&lt;`.
fn quotable(line: &str) -> Cow<'_, str> {
    let may_hold_entity = line.contains(';');
    escape::after_controls(line, |c| match c {
        '"' => Some("\\\"".into()),
        '\\' => Some("\\\\".into()),
        '&' if may_hold_entity => Some("&amp;".into()),
        _ => None,
    })
}
