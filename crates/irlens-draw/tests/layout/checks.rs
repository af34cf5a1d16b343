//! What must hold of any layout, checked pair by pair.

use irlens_draw::{Arrow, ClusterId, Diagram, EdgeId, Layout, NodeId, Point, Rect};

/// A diagram, with the ids of everything in it.
#[derive(Default)]
pub struct Sample {
    pub diagram: Diagram,
    pub nodes: Vec<NodeId>,
    pub edges: Vec<EdgeId>,
    pub clusters: Vec<ClusterId>,
}

pub fn check(sample: &Sample, layout: &Layout) -> Result<(), String> {
    boxes_are_apart(sample, layout)?;
    edges_join_their_ends(sample, layout)?;
    edges_avoid_nodes(sample, layout)?;
    strangers_share_no_stretch(sample, layout)?;
    frames_hold_just_their_members(sample, layout)
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

fn span(a: Point, b: Point) -> Rect {
    Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
}

fn stretches<'a>(layout: &'a Layout, edge: EdgeId) -> impl Iterator<Item = Rect> + 'a {
    layout.path(edge).windows(2).map(|ends| span(ends[0], ends[1]))
}

fn ends(sample: &Sample, edge: EdgeId) -> [NodeId; 2] {
    [sample.diagram[edge].from, sample.diagram[edge].to]
}

fn boxes_are_apart(sample: &Sample, layout: &Layout) -> Result<(), String> {
    let mut boxes: Vec<Rect> = sample.nodes.iter().map(|&node| layout.node(node)).collect();
    // A sheaf of parallel edges has one label.
    let mut labelled = Vec::new();
    for &edge in &sample.edges {
        if let Some(label) =
            layout.label(edge).filter(|_| !labelled.contains(&layout.path(edge).as_ptr()))
        {
            labelled.push(layout.path(edge).as_ptr());
            boxes.push(label);
        }
    }
    for (index, &a) in boxes.iter().enumerate() {
        require(contains(layout.bounds(), a), || format!("{a:?} is outside the picture"))?;
        for &b in &boxes[..index] {
            require(!overlap(a, b), || format!("{a:?} overlaps {b:?}"))?;
        }
    }
    Ok(())
}

fn edges_join_their_ends(sample: &Sample, layout: &Layout) -> Result<(), String> {
    for &edge in &sample.edges {
        let path = layout.path(edge);
        for (node, point) in ends(sample, edge).into_iter().zip([path[0], path[path.len() - 1]]) {
            require(contains(layout.node(node), span(point, point)), || {
                format!("{edge:?} misses {node:?}")
            })?;
        }
        require(stretches(layout, edge).all(|stretch| contains(layout.bounds(), stretch)), || {
            format!("{edge:?} leaves the picture")
        })?;
        let last = if sample.diagram[edge].arrow == Arrow::Backward { 0 } else { path.len() - 2 };
        let Rect { width, height, .. } = span(path[last], path[last + 1]);
        require(width.min(height) == 0 && width.max(height) >= 6, || {
            format!("{edge:?} has no room for its arrowhead")
        })?;
    }
    Ok(())
}

fn edges_avoid_nodes(sample: &Sample, layout: &Layout) -> Result<(), String> {
    for &edge in &sample.edges {
        for &node in sample.nodes.iter().filter(|node| !ends(sample, edge).contains(node)) {
            let clear = !stretches(layout, edge).any(|stretch| overlap(stretch, layout.node(node)));
            require(clear, || format!("{edge:?} runs through {node:?}"))?;
        }
    }
    Ok(())
}

fn strangers_share_no_stretch(sample: &Sample, layout: &Layout) -> Result<(), String> {
    let along = |a: Rect, b: Rect| {
        let upright =
            a.width == 0 && b.width == 0 && a.x == b.x && a.y < b.bottom() && b.y < a.bottom();
        let level =
            a.height == 0 && b.height == 0 && a.y == b.y && a.x < b.right() && b.x < a.right();
        upright || level
    };
    for (index, &a) in sample.edges.iter().enumerate() {
        for &b in &sample.edges[..index] {
            let kin = ends(sample, a).iter().any(|node| ends(sample, b).contains(node));
            let apart = || !stretches(layout, a).any(|a| stretches(layout, b).any(|b| along(a, b)));
            require(kin || apart(), || {
                format!("{a:?} runs along {b:?}: {:?} {:?}", layout.path(a), layout.path(b))
            })?;
        }
    }
    Ok(())
}

fn frames_hold_just_their_members(sample: &Sample, layout: &Layout) -> Result<(), String> {
    let diagram = &sample.diagram;
    for &cluster in &sample.clusters {
        for &node in &sample.nodes {
            let mut holders =
                std::iter::successors(diagram[node].cluster, |&inner| diagram[inner].parent);
            let right = match (holders.any(|holder| holder == cluster), layout.frame(cluster)) {
                (true, frame) => frame.is_some_and(|frame| contains(frame, layout.node(node))),
                (false, frame) => frame.is_none_or(|frame| !overlap(frame, layout.node(node))),
            };
            require(right, || format!("{node:?} is on the wrong side of {cluster:?}"))?;
        }
    }
    Ok(())
}
