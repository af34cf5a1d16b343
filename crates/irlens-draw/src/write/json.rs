use std::io::{self, Write};

use serde::Serialize;

use crate::{Layout, Rect};

#[derive(Serialize)]
struct Drawing<'a> {
    title: &'a str,
    width: i32,
    height: i32,
    nodes: Vec<DrawnNode<'a>>,
    edges: Vec<DrawnEdge<'a>>,
    clusters: Vec<DrawnCluster<'a>>,
}

#[derive(Serialize)]
struct DrawnNode<'a> {
    id: &'a str,
    label: &'a str,
    kind: &'a str,
    #[serde(flatten)]
    rect: Rect,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<usize>,
    #[serde(skip_serializing_if = "str::is_empty")]
    mark: &'a str,
}

#[derive(Serialize)]
struct DrawnEdge<'a> {
    from: &'a str,
    to: &'a str,
    label: Option<&'a str>,
    kind: &'a str,
    points: Vec<[i32; 2]>,
    #[serde(skip_serializing_if = "str::is_empty")]
    mark: &'a str,
}

#[derive(Serialize)]
struct DrawnCluster<'a> {
    label: &'a str,
    parent: Option<usize>,
    #[serde(flatten)]
    rect: Option<Rect>,
}

pub(crate) fn write(layout: &Layout, out: &mut impl Write) -> io::Result<()> {
    let diagram = layout.diagram;
    let nodes = diagram.nodes().iter().zip(&layout.nodes).map(|(node, placed)| DrawnNode {
        id: &node.id,
        label: &node.label,
        kind: &node.kind,
        rect: placed.rect,
        cluster: node.cluster.map(|cluster| cluster.index()),
        mark: node.mark.name(),
    });
    let edges = diagram.edges().iter().zip(&layout.line_of).map(|(edge, &line)| DrawnEdge {
        from: &diagram[edge.from].id,
        to: &diagram[edge.to].id,
        label: Some(edge.label.as_str()).filter(|label| !label.is_empty()),
        kind: &edge.kind,
        points: layout.lines[line].path.iter().map(|point| [point.x, point.y]).collect(),
        mark: edge.mark.name(),
    });
    let clusters =
        diagram.clusters().iter().zip(&layout.frames).map(|(cluster, frame)| DrawnCluster {
            label: &cluster.label,
            parent: cluster.parent.map(|parent| parent.index()),
            rect: frame.as_ref().map(|frame| frame.rect),
        });
    let drawing = Drawing {
        title: &diagram.title,
        width: layout.bounds.width,
        height: layout.bounds.height,
        nodes: nodes.collect(),
        edges: edges.collect(),
        clusters: clusters.collect(),
    };
    serde_json::to_writer(&mut *out, &drawing)?;
    writeln!(out)
}
