//! Putting the vertices in rows, so that links are as short as can be.

use super::simplex::Problem;
use super::{Graph, Role};
use crate::Flow;

/// Each vertex's row, from 0.
pub(super) fn assign(graph: &Graph, upward: &[bool]) -> Vec<u32> {
    let count = graph.vertices.len();
    // All entries are one variable, and all exits another.
    let (top, bottom) = (count, count + 1);
    let variable = |vertex: usize| match graph.vertices[vertex].role {
        Role::Node => vertex,
        Role::Entry => top,
        Role::Exit => bottom,
    };
    let mut problem = Problem::new(count + 2);
    for (link, &upward) in graph.links.iter().zip(upward) {
        let [tail, head] = link.vertices().map(variable);
        let (upper, lower) = if upward { (head, tail) } else { (tail, head) };
        let weight = match link.flow {
            Flow::Control if !upward => 4,
            _ => i64::from(link.edge_count),
        };
        problem.at_least(upper, lower, 1, weight);
    }
    let has = |role| graph.vertices.iter().any(|vertex| vertex.role == role);
    let (entries, exits) = (has(Role::Entry), has(Role::Exit));
    for vertex in (0..count).filter(|&vertex| variable(vertex) == vertex) {
        if entries {
            problem.at_least(top, vertex, 1, 0);
        }
        if exits {
            problem.at_least(vertex, bottom, 1, 0);
        }
    }

    let solved = problem.solve();
    let mut used: Vec<i32> = (0..count).map(|vertex| solved[variable(vertex)]).collect();
    used.sort_unstable();
    used.dedup();
    (0..count)
        .map(|vertex| used.partition_point(|&row| row < solved[variable(vertex)]) as u32)
        .collect()
}
