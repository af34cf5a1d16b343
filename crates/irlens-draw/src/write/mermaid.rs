use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use irlens_report::escape;

use super::{Step, nested};
use crate::{Arrow, Dash, Diagram, Node, Shape};

/// A diagram as a Mermaid flowchart.
pub(crate) struct Mermaid<'a>(pub &'a Diagram);

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let diagram = self.0;
        let names: Vec<String> = diagram.nodes().iter().enumerate().map(name).collect();
        writeln!(f, "flowchart TD")?;
        for step in nested(diagram) {
            match step {
                Step::Open(index) => {
                    writeln!(
                        f,
                        "  subgraph cluster_{index} [{}]",
                        quoted(&diagram.clusters()[index].label)
                    )?;
                }
                Step::Node(index) => write_node(f, &names[index], &diagram.nodes()[index])?,
                Step::Close => writeln!(f, "  end")?,
            }
        }
        let mut styles: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (index, edge) in diagram.edges().iter().enumerate() {
            // Mermaid has no arrowhead at the source alone.
            let (from, to) = if edge.arrow == Arrow::Backward {
                (edge.to, edge.from)
            } else {
                (edge.from, edge.to)
            };
            let line = match (edge.dash, edge.arrow) {
                (Dash::Solid, Arrow::None) => "---",
                (Dash::Solid, _) => "-->",
                (_, Arrow::None) => "-.-",
                (_, _) => "-.->",
            };
            let label = if edge.label.is_empty() {
                String::new()
            } else {
                format!("|{}|", quoted(&edge.label))
            };
            writeln!(f, "  {} {line}{label} {}", names[from.index()], names[to.index()])?;
            let colour = edge.mark.halo().unwrap_or(edge.colours()[0]);
            let style = format!("stroke:{colour},stroke-width:{}px", edge.width);
            styles.entry(style).or_default().push(index.to_string());
        }
        styles
            .iter()
            .try_for_each(|(style, edges)| writeln!(f, "  linkStyle {} {style}", edges.join(",")))
    }
}

fn write_node(f: &mut Formatter<'_>, name: &str, node: &Node) -> fmt::Result {
    let (open, close) = match node.shape {
        Shape::Box => ("[", "]"),
        Shape::Oval => ("([", "])"),
        Shape::Diamond => ("{{", "}}"),
    };
    let [fill, ink, outline] = node.colours();
    let (outline, width) = node.mark.halo().map_or((outline, 1), |halo| (halo, 4));
    writeln!(f, "  {name}{open}{}{close}", quoted(&node.full_label()))?;
    writeln!(f, "  style {name} fill:{fill},color:{ink},stroke:{outline},stroke-width:{width}px")
}

/// Mermaid cannot quote an id, so only a word that ends in a digit, as no keyword does, is kept.
fn name((index, node): (usize, &Node)) -> String {
    let id = &node.id;
    let word = id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.bytes().all(|c| c.is_ascii_alphanumeric());
    if word && id.ends_with(|c: char| c.is_ascii_digit()) {
        id.clone()
    } else {
        format!("n_{index}")
    }
}

/// Mermaid reads markup, Markdown, formulas and its own directives in a label, unless they are
/// spelled as character codes.
fn quoted(text: &str) -> String {
    let code = |c: char| "\"#$%&*:;<>\\_`|".contains(c).then(|| format!("#{};", c as u32).into());
    let lines: Vec<_> = text.lines().map(|line| escape::after_controls(line, code)).collect();
    if text.is_empty() { "\" \"".into() } else { format!("\"{}\"", lines.join("<br>")) }
}
