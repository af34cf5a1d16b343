//! What a layout promises, on made-up diagrams.

mod checks;
mod formats;
mod samples;

use checks::{Sample, check};
use irlens_draw::{Cluster, Flow, Layout, Node};

fn x(sample: &Sample, layout: &Layout, node: usize) -> i32 {
    layout.node(sample.nodes[node]).centre().x
}

#[test]
fn any_diagram_is_drawn_without_collisions() {
    for seed in 0..300 {
        let sample = Sample::random(seed);
        let layout = sample.diagram.layout();
        check(&sample, &layout).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        let following =
            sample.diagram.layout_near(&Sample::random(seed + 1).diagram.layout().positions());
        check(&sample, &following)
            .unwrap_or_else(|fault| panic!("seed {seed}, following: {fault}"));
    }
}

#[test]
fn control_runs_down_whatever_the_data_does() {
    let mut sample = Sample::flow(6, (0..5).map(|node| (node, node + 1)));
    for from in 1..6 {
        sample.edge(from, 0, |edge| (edge.flow, edge.weight) = (Flow::Data, 100.0));
    }
    let layout = sample.diagram.layout();
    assert!(
        sample.nodes.windows(2).all(|pair| layout.node(pair[0]).bottom() < layout.node(pair[1]).y)
    );
    assert!((1..6).all(|node| x(&sample, &layout, node) == x(&sample, &layout, 0)));
}

#[test]
fn the_heavy_path_is_straight() {
    for heavy in [1, 2] {
        let mut sample = Sample::flow(4, []);
        for (from, to) in [(0, 1), (0, 2), (1, 3), (2, 3)] {
            sample.edge(from, to, |edge| {
                edge.weight = if from == heavy || to == heavy { 90.0 } else { 10.0 }
            });
        }
        let layout = sample.diagram.layout();
        assert_eq!([heavy, 3].map(|node| x(&sample, &layout, node)), [x(&sample, &layout, 0); 2]);
    }
}

#[test]
fn a_back_edge_leaves_by_the_bottom_and_enters_by_the_top() {
    let sample = Sample::flow(4, [(0, 1), (1, 2), (2, 3), (2, 1)]);
    let layout = sample.diagram.layout();
    let path = layout.path(sample.edges[3]);
    assert_eq!(path[0].y, layout.node(sample.nodes[2]).bottom());
    assert_eq!(path[path.len() - 1].y, layout.node(sample.nodes[1]).y);
}

#[test]
fn a_constant_sits_beside_its_use() {
    let mut sample = Sample::flow(2, [(0, 1)]);
    sample.constant(1, "y");
    let layout = sample.diagram.layout();
    let [user, constant] = [1, 2].map(|node| layout.node(sample.nodes[node]));
    assert_eq!(user.centre().y, constant.centre().y);
    assert!((1..30).contains(&(constant.x - user.right())));
}

#[test]
fn parallel_edges_and_self_loops_each_show() {
    let sample = Sample::flow(2, [(0, 1), (0, 1), (0, 1), (1, 1), (1, 1)]);
    let layout = sample.diagram.layout();
    let starts: std::collections::HashSet<_> =
        sample.edges.iter().map(|&edge| layout.path(edge)[0]).collect();
    assert_eq!(starts.len(), 5);
}

#[test]
fn a_tree_has_no_crossing() {
    let mut random = fastrand::Rng::with_seed(1);
    let sample = Sample::flow(200, (1..200).map(|node| (random.usize(..node), node)));
    let layout = sample.diagram.layout();
    let ends = |&edge: &irlens_draw::EdgeId| {
        let path = layout.path(edge);
        (path[0], path[path.len() - 1])
    };
    for (top, bottom) in sample.edges.iter().map(ends) {
        for (other_top, other_bottom) in
            sample.edges.iter().map(ends).filter(|(other, _)| other.y == top.y)
        {
            assert!((top.x - other_top.x).signum() * (bottom.x - other_bottom.x).signum() >= 0);
        }
    }
}

#[test]
fn nodes_stay_where_an_earlier_layout_had_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut edges: Vec<_> = (1..60).map(|node| (random.usize(..node), node)).collect();
    let before = Sample::flow(60, edges.clone());
    // The same graph with one more node, told in an order that would turn it round.
    edges.reverse();
    let after = Sample::flow(61, edges.into_iter().chain([(59, 60)]));

    let earlier = before.diagram.layout();
    let moved = |layout: &Layout| {
        (0..60).map(|node| (x(&after, layout, node) - x(&before, &earlier, node)).abs()).max()
    };
    assert!(moved(&after.diagram.layout_near(&earlier.positions())) < Some(80));
    assert!(moved(&after.diagram.layout()) > Some(400));
}

#[test]
fn the_users_of_one_value_share_a_trunk() {
    let mut sample = Sample::flow(1000, (0..999).map(|node| (node, node + 1)));
    (1..1000).for_each(|user| sample.edge(0, user, |edge| edge.flow = Flow::Data));
    let width = sample.diagram.layout().bounds().width;
    assert!(width < 200, "{width}");
}

#[test]
fn depth_needs_no_stack() {
    let deep = || {
        let mut sample = Sample::flow(3000, (0..2999).map(|node| (node, node + 1)));
        let mut parent = None;
        for depth in 0..3000 {
            let mut node = Node::new(format!("inner{depth}"), "");
            parent = Some(sample.diagram.add_cluster(Cluster::new("", parent)));
            node.cluster = parent;
            sample.node(node);
            sample.edge(2999 + depth, 3000 + depth, |_| {});
        }
        let layout = sample.diagram.layout();
        assert!(
            sample.nodes.windows(2).all(|pair| layout.node(pair[0]).y < layout.node(pair[1]).y)
        );
        sample.diagram.write(irlens_draw::Format::Dot, &mut std::io::sink()).unwrap();
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(deep).unwrap().join().unwrap();
}
