/// A list of numbers for each node of a graph, in two allocations.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Adjacency {
    /// Groups pairs of a node and an item by node, keeping their order.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Adjacency {
        let mut starts = vec![0; nodes + 2];
        pairs.clone().for_each(|(node, _)| starts[node + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut items = vec![0; starts[nodes + 1]];
        for (node, item) in pairs {
            items[starts[node + 1]] = item;
            starts[node + 1] += 1;
        }
        starts.pop();
        Adjacency { starts, items }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..self.nodes()).flat_map(|node| self[node].iter().map(move |&item| (node, item)))
    }
}

impl std::ops::Index<usize> for Adjacency {
    type Output = [usize];

    fn index(&self, node: usize) -> &[usize] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }
}
