/// A dominator tree of an acyclic graph, grown in topological order.
///
/// There, a node's immediate dominator is the nearest common ancestor of its predecessors. Skip
/// pointers find that in logarithmic time, where the usual iteration (petgraph's) is quadratic on
/// a long run of early exits.
pub(super) struct DominatorTree {
    links: Vec<Link>,
    root: usize,
}

#[derive(Clone, Copy)]
struct Link {
    parent: usize,
    /// An ancestor, at a distance that depends only on the depth (Myers' skew-binary scheme).
    skip: usize,
    depth: usize,
}

impl DominatorTree {
    /// A tree for nodes below `root`.
    pub fn new(root: usize) -> DominatorTree {
        DominatorTree { links: vec![Link { parent: root, skip: root, depth: 0 }; root + 1], root }
    }

    /// Adds a node whose predecessors are all there, and gives its immediate dominator.
    pub fn add(&mut self, node: usize, predecessors: impl Iterator<Item = usize>) -> usize {
        let parent = predecessors.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(self.root);
        let near = self.links[parent];
        let far = self.links[near.skip];
        let equal_spans = near.depth - far.depth == far.depth - self.links[far.skip].depth;
        let skip = if equal_spans { far.skip } else { parent };
        self.links[node] = Link { parent, skip, depth: near.depth + 1 };
        parent
    }

    fn common_ancestor(&self, a: usize, b: usize) -> usize {
        let depth = self.links[a].depth.min(self.links[b].depth);
        let (mut a, mut b) = (self.ancestor_at(a, depth), self.ancestor_at(b, depth));
        while a != b {
            let (left, right) = (self.links[a], self.links[b]);
            (a, b) = match left.skip == right.skip {
                true => (left.parent, right.parent),
                false => (left.skip, right.skip),
            };
        }
        a
    }

    fn ancestor_at(&self, mut node: usize, depth: usize) -> usize {
        while self.links[node].depth > depth {
            let Link { parent, skip, .. } = self.links[node];
            node = if self.links[skip].depth >= depth { skip } else { parent };
        }
        node
    }
}
