//! Writes a page that steps through a made-up optimisation: `phases --out phases.html`.

use std::fs::File;

use irlens_draw::{Diagram, Edge, Flow, Font, Mark, Node, Rgb, Shape, Viewer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(2).ok_or("usage: phases --out FILE")?;
    let mut viewer = Viewer::new("max(a, 0)");
    viewer.add(&phase("After parsing", None), "6 nodes");
    viewer.add_unchanged("After inlining");
    viewer.add(&phase("After instrumenting", Some("log(\"</script><b>&\")")), "1 added");
    Ok(viewer.write(&mut File::create(path)?)?)
}

fn phase(title: &str, first_statement: Option<&str>) -> Diagram {
    let mut diagram = Diagram::new(title);
    let [start, test, keep, clamp, end] = ["start", "if", "keep", "clamp", "return"].map(|id| {
        let mut node = Node::new(id, id);
        node.fill = Rgb(0xffd9dd);
        node.details.push(("line".into(), format!("max.c:{}", diagram.nodes().len() + 1)));
        diagram.add_node(node)
    });

    let mut before_test = start;
    if let Some(statement) = first_statement {
        let mut node = Node::new("added", statement);
        node.mark = Mark::Added;
        before_test = diagram.add_node(node);
        diagram.add_edge(Edge::new(start, before_test));
    }
    let control = [
        (before_test, test, "", 10.0),
        (test, keep, "T", 9.0),
        (test, clamp, "F", 1.0),
        (keep, end, "", 9.0),
        (clamp, end, "", 1.0),
    ];
    for (from, to, label, weight) in control {
        let mut edge = Edge::new(from, to);
        (edge.label, edge.weight) = (label.into(), weight);
        diagram.add_edge(edge);
    }

    let mut zero = Node::new("zero", "0");
    (zero.font, zero.shape) = (Font::Small, Shape::Oval);
    let mut operand = Edge::new(diagram.add_node(zero), clamp);
    operand.flow = Flow::Data;
    diagram.add_edge(operand);
    diagram
}
