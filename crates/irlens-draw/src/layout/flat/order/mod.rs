//! The order of the columns from left to right.
//!
//! One order serves every row, so trunks never cross each other midway. A few orders are tried:
//! each is [`seed`]ed from the control flow, shaken by [`sweep`]s down and up the rows, and
//! polished by [`sift`]ing. Effort is counted in steps and not in time, so the result is repeatable.

mod seed;
mod sift;
mod sweep;

use super::columns::{Columns, LOWER, UPPER};
use super::{Graph, Port};
use crate::Flow;

#[derive(Clone)]
pub(super) struct Order {
    /// From the left.
    pub columns: Vec<usize>,
    /// For each column, its index in `columns`.
    pub place: Vec<usize>,
}

impl Order {
    fn new(columns: Vec<usize>) -> Order {
        let mut place = vec![0; columns.len()];
        columns.iter().enumerate().for_each(|(index, &column)| place[column] = index);
        Order { columns, place }
    }
}

/// A link seen from one column: its piece that goes to the row above or below.
#[derive(Clone, Copy)]
struct Tie {
    /// The column at its other end.
    column: u32,
    /// How far along that column it ends, if at a fixed port.
    nudge: i32,
    /// What crossing it costs.
    weight: i32,
    is_control: bool,
    /// The link's vertices.
    vertices: [u32; 2],
}

/// The columns with their ties.
struct Web<'a> {
    columns: &'a Columns,
    /// For each column, its ties upward and downward.
    ties: Vec<[Vec<Tie>; 2]>,
}

/// `share` is how much of the picture's effort this graph may take.
pub(super) fn arrange(graph: &Graph, columns: &Columns, share: f64) -> Order {
    let web = Web::new(graph, columns);
    let count = columns.columns.len();
    let hints = seed::hints(graph, columns);
    if hints.iter().any(Option::is_some) {
        let mut order = seed::spread(&web, hints.clone());
        let settled: Vec<bool> = hints.iter().map(Option::is_some).collect();
        sift::improve(&web, &mut order, &settled, sift_steps(count, share) / 4);
        return order;
    }

    let mut random = fastrand::Rng::with_seed(0);
    let cells: usize =
        columns.columns.iter().map(|c| (c.rows[LOWER] - c.rows[UPPER]) as usize + 1).sum();
    let sweeps = ((4e6 * share) as usize / cells).min(8);
    let attempts = ((1500.0 * share) as usize / count).clamp(1, 12);
    let mut best: Option<(i64, Order)> = None;
    for attempt in 0..attempts {
        let mut order = seed::spread(&web, seed::walk(&web, (attempt > 0).then_some(&mut random)));
        if sweeps > 0 {
            order = sweep::improve(&web, order, sweeps);
        }
        sift::improve(&web, &mut order, &vec![false; count], sift_steps(count, share));
        let crossings = if attempts > 1 { sweep::crossings(&web, &order) } else { 0 };
        if best.as_ref().is_none_or(|(least, _)| crossings < *least) {
            best = Some((crossings, order));
        }
        if crossings == 0 {
            break;
        }
    }
    best.expect("there was an attempt").1
}

fn sift_steps(count: usize, share: f64) -> usize {
    (4000 * count).min((4e7 * share) as usize)
}

impl<'a> Web<'a> {
    fn new(graph: &Graph, columns: &'a Columns) -> Web<'a> {
        let mut ties: Vec<[Vec<Tie>; 2]> = vec![Default::default(); columns.columns.len()];
        for (link, strand) in graph.links.iter().zip(&columns.strands) {
            let is_control = link.flow == Flow::Control && !strand.upward;
            let weight = link.edge_count.min(1000) as i32 * if is_control { 3 } else { 2 };
            let vertices = strand.vertices.map(|vertex| vertex as u32);
            let tie = |column: usize, nudge| Tie {
                column: column as u32,
                nudge,
                weight,
                is_control,
                vertices,
            };
            for end in [UPPER, LOWER] {
                let (vertex, next) = (strand.vertices[end], strand.next_to(end));
                let nudge = match link.ends[strand.link_end(end)].port {
                    Port::Fixed(port) if !strand.upward => {
                        graph.vertices[vertex].fixed_ports[end][port]
                    }
                    _ => 0,
                };
                ties[next][end].push(tie(vertex, nudge));
                if strand.trunk.is_some() {
                    ties[vertex][1 - end].push(tie(next, 0));
                }
            }
        }
        Web { columns, ties }
    }
}
