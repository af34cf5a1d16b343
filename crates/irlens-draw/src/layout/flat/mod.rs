//! The layered layout of one graph with no clusters.
//!
//! 1. [`cycles`] picks the links that run upward.
//! 2. [`ranks`] puts the vertices in rows.
//! 3. [`columns`] gives each link that skips rows one upright trunk, so nothing grows with its length.
//! 4. [`order`] sorts vertices and trunks from left to right, for few crossings.
//! 5. [`trunks`] merges neighbouring trunks that share an end.
//! 6. [`ports`] spreads each vertex's links along its top and bottom.
//! 7. [`across`] finds the x of everything, with heavy links straight.
//! 8. [`channels`] gives each sideways run a track between two rows, and [`routes`] joins it all up.

mod across;
mod channels;
mod columns;
mod cycles;
mod order;
mod ports;
mod ranks;
mod routes;
mod simplex;
mod trunks;

use crate::{Flow, Point, Rect};

/// Index of the end that a link leaves by, at the bottom of its vertex.
pub(super) const TAIL: usize = 0;
/// Index of the end that a link enters by, at the top of its vertex.
pub(super) const HEAD: usize = 1;
pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
/// The room that a label takes beside its line, besides its own width.
pub(super) const LABEL_GAP: i32 = 8;

#[derive(Default)]
pub(super) struct Graph {
    pub vertices: Vec<Vertex>,
    pub links: Vec<Link>,
}

pub(super) struct Vertex {
    pub role: Role,
    pub width: i32,
    pub height: i32,
    /// How far from each side the flat part of the top and bottom begins.
    pub inset: i32,
    /// Room to keep free on the left and right.
    pub flanks: [i32; 2],
    /// For each end, the offsets of the fixed ports from the middle.
    pub fixed_ports: [Vec<i32>; 2],
    /// The x that it had in an earlier layout.
    pub hint: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Node,
    /// A point on the top of the drawing.
    Entry,
    /// A point on the bottom of the drawing.
    Exit,
}

/// Never from a vertex to itself.
pub(super) struct Link {
    pub ends: [End; 2],
    pub flow: Flow,
    pub weight: f64,
    /// How many of the diagram's edges follow it.
    pub edge_count: u32,
    /// The x that its trunk had in an earlier layout.
    pub hint: Option<i32>,
}

#[derive(Clone, Copy)]
pub(super) struct End {
    pub vertex: usize,
    pub port: Port,
    /// The width of the label at this end, or 0.
    pub label_width: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Port {
    /// One of the vertex's fixed ports.
    Fixed(usize),
    /// Anywhere, together with the other links that give this number.
    Shared(u32),
    /// Anywhere, alone.
    Own,
}

#[derive(Clone, Default)]
pub(super) struct Drawing {
    pub bounds: Rect,
    pub boxes: Vec<Rect>,
    /// For each link, from its tail to its head.
    pub paths: Vec<Vec<Point>>,
    /// For each link, the top left corner of its label.
    pub labels: Vec<Option<Point>>,
}

/// `whole_size` is the [`Graph::size`] of all the graphs in the picture, which share the effort.
pub(super) fn draw(graph: &Graph, whole_size: usize) -> Drawing {
    if graph.vertices.is_empty() {
        return Drawing::default();
    }
    let upward = cycles::upward_links(graph);
    let ranks = ranks::assign(graph, &upward);
    let mut columns = columns::Columns::new(graph, &ranks, upward);
    let order = order::arrange(graph, &columns, graph.size() as f64 / whole_size as f64);
    trunks::merge(&mut columns, &order);
    let mut ports = ports::spread(graph, &columns, &order);
    let xs = across::place(graph, &columns, &order, &mut ports);
    routes::draw(graph, &columns, &ports, &xs)
}

impl Graph {
    pub fn add_vertex(&mut self, vertex: Vertex) -> usize {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    pub fn size(&self) -> usize {
        self.vertices.len() + self.links.len()
    }
}

impl Vertex {
    /// A vertex with no size, and one port at each end.
    pub fn point(role: Role) -> Vertex {
        let fixed_ports = [vec![0], vec![0]];
        Vertex { role, width: 0, height: 0, inset: 0, flanks: [0; 2], fixed_ports, hint: None }
    }
}

impl Link {
    fn vertices(&self) -> [usize; 2] {
        self.ends.map(|end| end.vertex)
    }
}

impl Drawing {
    /// Adds room on the left and right, and above and below. The corner stays at the origin.
    pub fn pad(&mut self, [left, right]: [i32; 2], [above, below]: [i32; 2]) {
        let shift = Point::new(left, above);
        self.bounds.width += left + right;
        self.bounds.height += above + below;
        self.boxes.iter_mut().for_each(|rect| *rect = rect.moved(shift));
        for point in self.paths.iter_mut().flatten().chain(self.labels.iter_mut().flatten()) {
            *point = *point + shift;
        }
    }
}
