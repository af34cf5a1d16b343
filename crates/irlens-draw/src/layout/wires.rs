//! Deciding which edges are drawn as one line, which ends they share, and where labels go.

use rustc_hash::FxHashMap;

use super::flat::{HEAD, Port, TAIL};
use super::{Caption, PlacedWire};
use crate::typeset::{self, CAPTION};
use crate::{Arrow, Diagram, Edge, Flow, Point};

/// More parallel edges than this become one line with a count.
const MOST_PARALLEL: usize = 3;
/// More like edges than this at one side of a node share a port.
const CROWD: u32 = 4;

/// One edge, or a sheaf of parallel ones.
pub(super) struct Wire {
    /// The first of its edges.
    pub edge: usize,
    pub edge_count: u32,
    /// The nodes at its tail and head, which control or data flows from and to.
    pub nodes: [usize; 2],
    pub ports: [Port; 2],
    /// Whether the tail is the edge's target.
    pub flipped: bool,
    pub flow: Flow,
    pub weight: f64,
    /// Equal for wires that look alike.
    pub look: u32,
    pub label: String,
    pub label_end: usize,
    has_twin: bool,
}

impl Wire {
    pub fn label_width(&self) -> i32 {
        CAPTION.width(&self.label)
    }

    pub fn placed(&self, mut path: Vec<Point>, label: Option<Point>) -> PlacedWire {
        if self.flipped {
            path.reverse();
        }
        let label = label.filter(|_| !self.label.is_empty());
        PlacedWire { edge: self.edge, path, label: label.map(|at| Caption::new(&self.label, at)) }
    }
}

/// The wires, and for each edge the index of its wire.
pub(super) fn gather(diagram: &Diagram) -> (Vec<Wire>, Vec<usize>) {
    let mut looks = FxHashMap::default();
    let mut key_of = |edge: &Edge| {
        let look = (edge.colour, edge.width.to_bits(), edge.dash, edge.arrow, edge.mark, edge.flow);
        let next = looks.len() as u32;
        (edge.from, edge.to, edge.from_port, edge.to_port, *looks.entry(look).or_insert(next))
    };
    let keys: Vec<_> = diagram.edges().iter().map(&mut key_of).collect();
    let mut sheaves: FxHashMap<_, (usize, Option<usize>)> = FxHashMap::default();
    for key in &keys {
        sheaves.entry(key).or_default().0 += 1;
    }

    let mut wires: Vec<Wire> = Vec::new();
    let mut wire_of = Vec::with_capacity(keys.len());
    for (index, (edge, key)) in diagram.edges().iter().zip(&keys).enumerate() {
        let (parallel, shared) = sheaves.entry(key).or_default();
        let own = shared.unwrap_or(wires.len());
        if shared.is_none() {
            let mut wire = new_wire(diagram, index, key.4);
            wire.has_twin = *parallel > 1;
            if *parallel > MOST_PARALLEL {
                wire.label = format!("{parallel} × {}", wire.label).trim_end().to_owned();
                *shared = Some(own);
            }
            wires.push(wire);
        } else if edge.label != diagram.edges()[wires[own].edge].label
            && !wires[own].label.ends_with('…')
        {
            wires[own].label.push('…');
        }
        wires[own].edge_count += 1;
        wires[own].weight += if edge.weight.is_finite() { edge.weight.max(0.0) } else { 0.0 };
        wire_of.push(own);
    }
    share_ports(&mut wires);
    join_labels_at_fixed_ports(&mut wires);
    (wires, wire_of)
}

fn new_wire(diagram: &Diagram, index: usize, look: u32) -> Wire {
    let edge = &diagram.edges()[index];
    let fixed = |port: Option<usize>, names: &[String]| {
        port.filter(|port| *port < names.len()).map_or(Port::Own, Port::Fixed)
    };
    let flipped = edge.flow == Flow::Control && edge.arrow == Arrow::Backward;
    let (from, to) = (edge.from.index(), edge.to.index());
    let ports = [
        fixed(edge.from_port, &diagram[edge.from].outputs),
        fixed(edge.to_port, &diagram[edge.to].inputs),
    ];
    Wire {
        edge: index,
        edge_count: 0,
        nodes: if flipped { [to, from] } else { [from, to] },
        ports: if flipped { [Port::Own; 2] } else { ports },
        flipped,
        flow: if flipped { Flow::Back } else { edge.flow },
        weight: 0.0,
        look,
        label: typeset::caption(&edge.label),
        label_end: HEAD,
        has_twin: false,
    }
}

/// A wire needs a port to itself at one end, to carry its label and to tell it from its twins.
/// For a branch that is the tail and for an operand the head, unless that end is crowded.
fn share_ports(wires: &mut [Wire]) {
    let mut counts: FxHashMap<(usize, usize, u32), u32> = FxHashMap::default();
    for wire in wires.iter() {
        for end in [TAIL, HEAD] {
            *counts.entry((wire.nodes[end], end, wire.look)).or_default() += 1;
        }
    }
    for wire in wires {
        let count = [TAIL, HEAD].map(|end| counts[&(wire.nodes[end], end, wire.look)]);
        let usual = if matches!(wire.flow, Flow::Control | Flow::Back) { TAIL } else { HEAD };
        let crowded = count[usual] > CROWD && count[usual] > count[1 - usual];
        let own = if crowded { 1 - usual } else { usual };
        let needs_own = count[own] <= CROWD || wire.has_twin || !wire.label.is_empty();
        wire.label_end = own;
        for end in [TAIL, HEAD] {
            if wire.ports[end] == Port::Own && !(end == own && needs_own) {
                wire.ports[end] = Port::Shared(wire.look);
            }
        }
    }
}

/// A port has room for one label.
fn join_labels_at_fixed_ports(wires: &mut [Wire]) {
    let mut first_at = FxHashMap::default();
    for index in 0..wires.len() {
        let Wire { label_end: end, nodes, ports, .. } = wires[index];
        if let Port::Fixed(port) = ports[end]
            && !wires[index].label.is_empty()
            && nodes[TAIL] != nodes[HEAD]
        {
            let first = *first_at.entry((nodes[end], end, port)).or_insert(index);
            if first != index {
                let label = std::mem::take(&mut wires[index].label);
                wires[first].label = typeset::caption(&format!("{}, {label}", wires[first].label));
            }
        }
    }
}
