use irlens_draw::{Cluster, ClusterId, Diagram, Edge, NodeId};
use rustc_hash::FxHashMap;

use super::looks;
use crate::{Annotated, AnnotatedEdge, NodeIndex};

/// What a diagram has besides nodes and edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawOptions {
    /// A frame round each basic block.
    pub blocks: bool,
    /// Each node's properties and source position, which only a page shows.
    pub details: bool,
}

/// The visible part of a graph. A node is `nodeID`, and an inlined copy `inlineFROMxTO`.
pub fn diagram(graph: &Annotated, title: &str, options: DrawOptions) -> Diagram {
    let mut canvas = Canvas::new(graph, title, options);
    for edge in drawn_edges(graph) {
        let line = canvas.line(edge);
        canvas.diagram.add_edge(line);
    }
    canvas.diagram
}

/// The edges that a diagram of the graph has.
pub(super) fn drawn_edges<'a, 'g>(
    graph: &'a Annotated<'g>,
) -> impl Iterator<Item = &'a AnnotatedEdge<'g>> {
    graph.edges().map(|edge| &graph[edge]).filter(|edge| {
        let (source, target) = (&graph[edge.from()], &graph[edge.to()]);
        let is_context = source.inlined && target.faded && source.faded;
        !source.hidden && has_box(graph, edge.to()) && !is_context
    })
}

/// Whether a node is drawn once, and not hidden or repeated.
pub(super) fn has_box(graph: &Annotated, node: NodeIndex) -> bool {
    !graph[node].hidden && !graph[node].inlined
}

/// A diagram that has a graph's boxes, and takes its edges one by one.
pub(super) struct Canvas<'a, 'g> {
    pub(super) diagram: Diagram,
    graph: &'a Annotated<'g>,
    options: DrawOptions,
    /// By the node and, for an inlined copy, its user.
    pub(super) drawn: FxHashMap<(NodeIndex, Option<NodeIndex>), NodeId>,
}

impl<'a, 'g> Canvas<'a, 'g> {
    pub(super) fn new(graph: &'a Annotated<'g>, title: &str, options: DrawOptions) -> Self {
        let diagram = Diagram::new(title);
        let mut canvas = Canvas { diagram, graph, options, drawn: FxHashMap::default() };
        let clusters = if options.blocks { canvas.add_blocks() } else { FxHashMap::default() };
        for node in graph.nodes().filter(|&node| has_box(graph, node)) {
            let id = format!("node{}", graph[node].id);
            let added = canvas.add(id, graph, node, clusters.get(&node).copied());
            canvas.drawn.insert((node, None), added);
        }
        canvas
    }

    /// The line for one of the [`drawn_edges`]. Its inlined source is added if that is new.
    pub(super) fn line(&mut self, edge: &AnnotatedEdge) -> Edge {
        let (graph, from, to) = (self.graph, edge.from(), edge.to());
        let target = self.drawn[&(to, None)];
        let key = (from, graph[from].inlined.then_some(to));
        let source = self.drawn.get(&key).copied().unwrap_or_else(|| {
            let id = format!("inline{}x{}", graph[from].id, graph[to].id);
            let copy = self.add(id, graph, from, self.diagram[target].cluster);
            self.drawn.insert(key, copy);
            copy
        });
        looks::edge(source, target, graph, edge)
    }

    /// Adds a node of this graph or of another.
    pub(super) fn add(
        &mut self,
        id: String,
        graph: &Annotated,
        node: NodeIndex,
        cluster: Option<ClusterId>,
    ) -> NodeId {
        let mut drawn = looks::node(id, &graph[node]);
        drawn.cluster = cluster;
        if self.options.details {
            drawn.details = looks::details(&graph[node]);
        }
        self.diagram.add_node(drawn)
    }

    fn add_blocks(&mut self) -> FxHashMap<NodeIndex, ClusterId> {
        let mut clusters = FxHashMap::default();
        for block in self.graph.graph().blocks() {
            if block.nodes.iter().any(|&node| has_box(self.graph, node)) {
                let mut frame = Cluster::new(format!("B{}", block.id), None);
                frame.fill = looks::BLOCK_FILL;
                let frame = self.diagram.add_cluster(frame);
                clusters.extend(block.nodes.iter().map(|&node| (node, frame)));
            }
        }
        clusters
    }
}
