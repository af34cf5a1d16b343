use rvsdg_trace::{Graph, RegionId, Violation};

use crate::Numbered;

const ROOT: RegionId = RegionId::ROOT;

#[test]
fn the_verifier_names_what_is_wrong() {
    let mut graph = Graph::new(Numbered);
    let outer = graph.add_value(ROOT, 0, &[], ());
    let theta = graph.add_theta(ROOT);
    let body = graph.body(theta);
    assert_eq!(graph.verify(), Err(Violation::Unconnected(body)));
    graph.set_repeat(theta, outer);
    assert_eq!(graph.verify(), Err(Violation::OutsideRegion(outer, body)));
    let variable = graph.add_loop_variable(theta, outer);
    graph.set_repeat(theta, variable.pre);
    assert_eq!(graph.verify(), Err(Violation::PredicateType(theta)));
    let [stop, nonsense] = [0, 2].map(|number| graph.add_control(body, number));
    graph.set_repeat(theta, nonsense);
    assert_eq!(graph.verify(), Err(Violation::PredicateRange(theta)));
    graph.set_repeat(theta, stop);
    assert_eq!(graph.verify(), Ok(()));
    graph.set_post(variable.pre, stop);
    assert_eq!(graph.verify(), Err(Violation::Signature(body)));
    graph.set_input(theta, 0, variable.output);
    assert_eq!(graph.verify(), Err(Violation::NotYetComputed(variable.output)));
}

#[test]
fn edits_keep_nodes_in_an_order_of_dependence() {
    let mut graph = Graph::new(Numbered);
    let old = graph.add_value(ROOT, 1, &[], ());
    let user = graph.add_value(ROOT, 2, &[old], ());
    graph.add_result(ROOT, user);
    let new = graph.add_value(ROOT, 3, &[], ());
    graph.replace_uses(old, new);
    assert_eq!(graph.remove_dead_nodes(ROOT), 1);
    let order: Vec<_> =
        graph.nodes(ROOT).iter().map(|&node| *graph.operation(node).unwrap()).collect();
    assert_eq!((order, graph.verify()), (vec![3, 2], Ok(())));
}
