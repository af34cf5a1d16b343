//! Clusters: each is laid out by itself, and is then one large vertex of its parent.
//!
//! A wire that crosses a frame is cut there, at a gate. It always leaves by the bottom and enters
//! by the top, so a gate is a vertex in the last or first row inside, and a fixed port outside.

use rustc_hash::FxHashMap;

use super::flanks::Flanks;
use super::flat::{self, Drawing, End, Graph, HEAD, Link, Port, Role, TAIL, Vertex};
use super::positions::Hints;
use super::sizes::NodeSize;
use super::wires::Wire;
use super::{Caption, Frame, Placed};
use crate::geometry::extend_path;
use crate::{ClusterId, Diagram, Flow, Point, Rect, typeset};

const MARGIN: i32 = 12;
const TITLE_ROW: i32 = 12;
const TITLE_GAP: i32 = 6;

/// The inside of a cluster. Level 0 is the diagram itself, and level `n + 1` is cluster `n`.
#[derive(Default)]
struct Level {
    graph: Graph,
    parent: usize,
    depth: usize,
    /// The vertex of its frame in the parent, once it holds a node.
    frame: Option<usize>,
    /// The vertices of the exits at [`TAIL`] and of the entries at [`HEAD`].
    gates: [Vec<usize>; 2],
}

struct Nest {
    levels: Vec<Level>,
    /// The level and vertex of each node that does not hang on another.
    homes: Vec<Option<(usize, usize)>>,
    /// By level, end and the stream that passes: the gate's port number.
    gates: FxHashMap<(usize, usize, Stream), usize>,
    /// By level and ends: a link between shared ports, which several wires may follow.
    shared_links: FxHashMap<(usize, [(usize, Port); 2]), usize>,
}

/// Wires from one port that look alike pass a frame together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stream {
    Alone(usize),
    From(usize, Port, u32),
}

pub(super) fn arrange(
    diagram: &Diagram,
    wires: &[Wire],
    flanks: &Flanks,
    sizes: &[NodeSize],
    hints: &Hints,
) -> Placed {
    let mut nest = Nest::new(diagram);
    for (index, (node, size)) in diagram.nodes().iter().zip(sizes).enumerate() {
        let vertex = (!flanks.is_hanging(index)).then(|| Vertex {
            role: Role::Node,
            width: size.width,
            height: size.height,
            inset: size.inset,
            flanks: flanks.reach(index, wires, sizes),
            fixed_ports: size.ports.clone(),
            hint: hints.nodes[index],
        });
        let home = vertex.map(|vertex| nest.add_node(level_of(node.cluster), vertex));
        nest.homes.push(home);
    }
    let cut = |(index, wire)| match flanks.holds(wire) {
        true => Vec::new(),
        false => nest.add_wire(index, wire, hints.wires[index]),
    };
    let pieces: Vec<Vec<(usize, usize)>> = wires.iter().enumerate().map(cut).collect();
    let (drawings, frames) = nest.draw_levels(diagram);
    nest.assemble(&drawings, frames, wires, &pieces)
}

fn level_of(cluster: Option<ClusterId>) -> usize {
    cluster.map_or(0, |cluster| cluster.index() + 1)
}

impl Nest {
    fn new(diagram: &Diagram) -> Nest {
        let mut levels = vec![Level::default()];
        for cluster in diagram.clusters() {
            let parent = level_of(cluster.parent);
            levels.push(Level { parent, depth: levels[parent].depth + 1, ..Level::default() });
        }
        Nest {
            levels,
            homes: Vec::new(),
            gates: Default::default(),
            shared_links: Default::default(),
        }
    }

    fn add_node(&mut self, level: usize, vertex: Vertex) -> (usize, usize) {
        let mut inner = level;
        while inner != 0 && self.levels[inner].frame.is_none() {
            let parent = self.levels[inner].parent;
            let frame = Vertex { hint: vertex.hint, ..Vertex::point(Role::Node) };
            self.levels[inner].frame = Some(self.levels[parent].graph.add_vertex(frame));
            inner = parent;
        }
        (level, self.levels[level].graph.add_vertex(vertex))
    }

    /// Cuts a wire at every frame, and gives the level and link of each piece from tail to head.
    fn add_wire(&mut self, index: usize, wire: &Wire, hint: Option<i32>) -> Vec<(usize, usize)> {
        let stream = match wire.ports[TAIL] {
            Port::Own => Stream::Alone(index),
            port => Stream::From(wire.nodes[TAIL], port, wire.look),
        };
        let mut reached = [TAIL, HEAD].map(|end| {
            let (level, vertex) = self.homes[wire.nodes[end]].expect("the wire is on no flank");
            let label_width = if end == wire.label_end { wire.label_width() } else { 0 };
            (level, End { vertex, port: wire.ports[end], label_width })
        });
        let link = |ends, flow| Link {
            ends,
            flow,
            weight: wire.weight,
            edge_count: wire.edge_count,
            hint,
        };
        // Only the outermost piece of a back edge runs up.
        let inner_flow = if wire.flow == Flow::Back { Flow::Control } else { wire.flow };

        let mut pieces = [Vec::new(), Vec::new()];
        while reached[TAIL].0 != reached[HEAD].0 {
            let depth = |end: usize| self.levels[reached[end].0].depth;
            let end = if depth(TAIL) >= depth(HEAD) { TAIL } else { HEAD };
            let (level, inside) = reached[end];
            let port = self.gate(level, end, stream);
            let Level { parent, frame, ref gates, .. } = self.levels[level];
            let mut ends =
                [End { vertex: gates[end][port], port: Port::Fixed(0), label_width: 0 }; 2];
            ends[end] = inside;
            pieces[end].push(self.add_link(level, link(ends, inner_flow)));
            let vertex = frame.expect("the level holds a node");
            reached[end] = (parent, End { vertex, port: Port::Fixed(port), label_width: 0 });
        }
        let middle = self.add_link(reached[TAIL].0, link(reached.map(|(_, end)| end), wire.flow));
        let [outward, inward] = pieces;
        outward.into_iter().chain([middle]).chain(inward.into_iter().rev()).collect()
    }

    fn gate(&mut self, level: usize, end: usize, stream: Stream) -> usize {
        let Level { graph, gates, .. } = &mut self.levels[level];
        *self.gates.entry((level, end, stream)).or_insert_with(|| {
            let role = if end == TAIL { Role::Exit } else { Role::Entry };
            gates[end].push(graph.add_vertex(Vertex::point(role)));
            gates[end].len() - 1
        })
    }

    fn add_link(&mut self, level: usize, link: Link) -> (usize, usize) {
        let links = &mut self.levels[level].graph.links;
        let mut index = links.len();
        if link.ends.iter().all(|end| end.port != Port::Own && end.label_width == 0) {
            let ends = link.ends.map(|end| (end.vertex, end.port));
            index = *self.shared_links.entry((level, ends)).or_insert(index);
        }
        match links.get_mut(index) {
            Some(shared) => shared.edge_count += link.edge_count,
            None => links.push(link),
        }
        (level, index)
    }

    /// Draws each level, children first, with its corner at the origin. Gives the frames too.
    fn draw_levels(&mut self, diagram: &Diagram) -> (Vec<Drawing>, Vec<Option<Frame>>) {
        let total: usize = self.levels.iter().map(|level| level.graph.size()).sum();
        let mut drawings = vec![Drawing::default(); self.levels.len()];
        let mut frames = vec![None; diagram.clusters().len()];
        for (index, drawing) in drawings.iter_mut().enumerate().rev() {
            let level = &self.levels[index];
            *drawing = flat::draw(&level.graph, total);
            let Some(vertex) = level.frame else {
                drawing.pad([MARGIN; 2], [MARGIN; 2]);
                continue;
            };
            let title = frame(drawing, &level.gates, &diagram.clusters()[index - 1].label);
            let Rect { width, height, .. } = drawing.bounds;
            let offset = |&gate: &usize| drawing.boxes[gate].x - width / 2;
            let fixed_ports =
                level.gates.each_ref().map(|gates| gates.iter().map(offset).collect());
            let parent = level.parent;
            let outside = &mut self.levels[parent].graph.vertices[vertex];
            *outside = Vertex { width, height, fixed_ports, ..*outside };
            frames[index - 1] = Some(Frame { rect: drawing.bounds, title });
        }
        (drawings, frames)
    }

    fn assemble(
        &self,
        drawings: &[Drawing],
        mut frames: Vec<Option<Frame>>,
        wires: &[Wire],
        pieces: &[Vec<(usize, usize)>],
    ) -> Placed {
        let mut origins = vec![Point::default(); self.levels.len()];
        for (index, level) in self.levels.iter().enumerate().skip(1) {
            if let (Some(vertex), Some(frame)) = (level.frame, &mut frames[index - 1]) {
                origins[index] =
                    origins[level.parent] + drawings[level.parent].boxes[vertex].corner();
                frame.rect = frame.rect.moved(origins[index]);
                frame.title.rect = frame.title.rect.moved(origins[index]);
            }
        }
        let rect =
            |(level, vertex): (usize, usize)| drawings[level].boxes[vertex].moved(origins[level]);
        let path = |pieces: &Vec<(usize, usize)>| {
            let mut path = Vec::new();
            for &(level, link) in pieces {
                for &point in &drawings[level].paths[link] {
                    extend_path(&mut path, point + origins[level]);
                }
            }
            path
        };
        let label = |(wire, pieces): (&Wire, &Vec<(usize, usize)>)| {
            let &(level, link) =
                if wire.label_end == TAIL { pieces.first() } else { pieces.last() }?;
            Some(drawings[level].labels[link]? + origins[level])
        };
        Placed {
            bounds: drawings[0].bounds,
            nodes: self.homes.iter().map(|home| home.map(rect).unwrap_or_default()).collect(),
            paths: pieces.iter().map(path).collect(),
            labels: wires.iter().zip(pieces).map(label).collect(),
            frames,
        }
    }
}

/// Pads a cluster's drawing for its frame, and puts its title where no entering wire crosses it.
fn frame(drawing: &mut Drawing, gates: &[Vec<usize>; 2], label: &str) -> Caption {
    let mut title = Caption::new(&typeset::title(label), Point::new(0, 4));
    let row = if label.is_empty() { 0 } else { TITLE_ROW };
    let ungated = |end: usize| if gates[end].is_empty() { MARGIN } else { 0 };
    drawing.pad([MARGIN; 2], [row + ungated(HEAD), ungated(TAIL)]);

    let needed = title.rect.width + 2 * TITLE_GAP;
    let mut posts: Vec<i32> = gates[HEAD].iter().map(|&gate| drawing.boxes[gate].x).collect();
    posts.extend([0, drawing.bounds.width]);
    posts.sort_unstable();
    let free = posts.windows(2).find(|gap| gap[1] - gap[0] >= needed);
    title.rect.x = TITLE_GAP + free.map_or(0, |gap| gap[0]);
    if free.is_none() && !label.is_empty() {
        let more = needed - posts[1];
        let right = if gates[HEAD].is_empty() { more / 2 } else { 0 };
        drawing.pad([more - right, right], [0, 0]);
    }
    title
}
