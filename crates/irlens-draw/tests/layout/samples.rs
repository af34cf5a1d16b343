//! Making diagrams to test with.

use fastrand::Rng;
use irlens_draw::{Arrow, Cluster, Diagram, Edge, Flow, Font, Node, Shape};

use crate::checks::Sample;

impl Sample {
    /// Plain boxes `n0`, `n1` and so on, joined by control flow.
    pub fn flow(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Sample {
        let mut sample = Sample { diagram: Diagram::new("test"), ..Sample::default() };
        (0..count)
            .for_each(|index| sample.node(Node::new(format!("n{index}"), format!("n{index}"))));
        edges.into_iter().for_each(|(from, to)| sample.edge(from, to, |_| {}));
        sample
    }

    pub fn node(&mut self, node: Node) {
        self.nodes.push(self.diagram.add_node(node));
    }

    pub fn edge(&mut self, from: usize, to: usize, change: impl FnOnce(&mut Edge)) {
        let mut edge = Edge::new(self.nodes[from], self.nodes[to]);
        change(&mut edge);
        self.edges.push(self.diagram.add_edge(edge));
    }

    /// A tangle with some of everything that a diagram can hold.
    pub fn random(seed: u64) -> Sample {
        let mut random = Rng::with_seed(seed);
        let mut sample = Sample::default();
        for _ in 0..random.usize(..8) * random.usize(..2) {
            let parent = random.choice(sample.clusters.clone()).filter(|_| random.bool());
            sample
                .clusters
                .push(sample.diagram.add_cluster(Cluster::new(word(&mut random), parent)));
        }
        let count = random.usize(1..30);
        for index in 0..count {
            let mut node = Node::new(
                format!("n{index}"),
                word(&mut random) + ["", "\nmore"][random.usize(..2)],
            );
            node.shape = [Shape::Box, Shape::Oval, Shape::Diamond][random.usize(..3)];
            node.font = [Font::Normal, Font::Small, Font::Code][random.usize(..3)];
            node.cluster = random.choice(sample.clusters.clone()).filter(|_| random.u8(..4) > 0);
            if random.u8(..4) == 0 {
                node.inputs = (0..random.usize(..4)).map(|_| word(&mut random)).collect();
                node.outputs = (0..random.usize(..4)).map(|_| word(&mut random)).collect();
            }
            sample.node(node);
        }
        for _ in 0..random.usize(..2 * count) {
            let hub_or_any =
                |random: &mut Rng| if random.u8(..5) == 0 { 0 } else { random.usize(..count) };
            let (from, to) = (hub_or_any(&mut random), hub_or_any(&mut random));
            let flow =
                [Flow::Control, Flow::Control, Flow::Data, Flow::Data, Flow::Info, Flow::Back]
                    [random.usize(..6)];
            let arrow = if random.u8(..8) == 0 { Arrow::Backward } else { Arrow::Forward };
            let ports = [(); 2].map(|()| Some(random.usize(..3)).filter(|_| random.bool()));
            for _ in 0..[1, 1, 1, 1, 1, 2, 3, 6][random.usize(..8)] {
                sample.edge(from, to, |edge| {
                    (edge.flow, edge.arrow, edge.from_port, edge.to_port) =
                        (flow, arrow, ports[0], ports[1]);
                    (edge.label, edge.weight) = (word(&mut random), random.f64() * 100.0);
                });
            }
        }
        for _ in 0..random.usize(..8) {
            sample.constant(random.usize(..count), &word(&mut random));
        }
        sample
    }

    /// Adds a constant that only `user` uses.
    pub fn constant(&mut self, user: usize, label: &str) {
        let mut node = Node::new(format!("c{}", self.nodes.len()), "C(0)");
        (node.font, node.shape, node.cluster) =
            (Font::Small, Shape::Oval, self.diagram[self.nodes[user]].cluster);
        self.node(node);
        self.edge(self.nodes.len() - 1, user, |edge| {
            (edge.flow, edge.label) = (Flow::Data, label.into())
        });
    }
}

fn word(random: &mut Rng) -> String {
    "W".repeat(random.usize(..3) * random.usize(..6))
}
