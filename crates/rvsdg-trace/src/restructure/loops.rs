//! The loop-nesting forest, after Havlak (TOPLAS 1997): a loop's header is the block of it that a
//! depth-first search meets first.

use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

/// A list of edges or neighbours, of which most blocks have one or two.
pub(super) type Few<T> = SmallVec<[T; 2]>;

/// The blocks and loops of a CFG, as items. Item `b` is block `b`; loops follow the blocks.
pub(super) struct LoopForest {
    pub items: Vec<Nesting>,
    /// The items that can be reached, each after its loop and after the items that lead to it.
    pub order: Vec<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Nesting {
    /// The innermost loop around the item.
    pub parent: Option<usize>,
    /// For each edge that enters the item, the sibling that it leaves; `None` if it comes from
    /// outside the parent.
    pub entering: Few<Option<usize>>,
    /// How many edges go from inside a loop to its header.
    pub back_edges: usize,
    pub block_count: usize,
}

impl LoopForest {
    pub fn new(successors: &[Few<usize>]) -> LoopForest {
        let search = Search::new(successors);
        let mut finder = Finder::new(successors, &search);
        let mut loop_of_header = vec![None; successors.len()];
        for &header in search.preorder.iter().rev() {
            loop_of_header[header] = finder.collapse(header);
        }
        let mut order = Vec::with_capacity(finder.items.len());
        for &block in search.postorder.iter().rev() {
            order.extend(loop_of_header[block]);
            order.push(block);
        }
        for &item in &order {
            if finder.items[item].parent.is_none() {
                let sources = std::mem::take(&mut finder.sources[item]);
                finder.items[item].entering =
                    sources.into_iter().map(|source| Some(finder.outermost(source?))).collect();
            }
        }
        LoopForest { items: finder.items, order }
    }
}

struct Search {
    preorder: Vec<usize>,
    postorder: Vec<usize>,
    /// For each block, the preorder positions of it and its descendants; empty if not reached.
    spans: Vec<std::ops::Range<usize>>,
}

impl Search {
    fn new(successors: &[Few<usize>]) -> Search {
        let (mut preorder, mut postorder) =
            (Vec::with_capacity(successors.len()), Vec::with_capacity(successors.len()));
        preorder.push(0);
        let mut spans = vec![0..0; successors.len()];
        spans[0] = 0..1;
        // Taking the last successor first puts the first one first in reverse postorder.
        let mut path = vec![(0, successors[0].iter().rev())];
        while let Some((block, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|&&next| spans[next].is_empty()) {
                spans[next] = preorder.len()..preorder.len() + 1;
                preorder.push(next);
                path.push((next, successors[next].iter().rev()));
            } else {
                spans[*block].end = preorder.len();
                postorder.push(*block);
                path.pop();
            }
        }
        Search { preorder, postorder, spans }
    }

    fn descends(&self, block: usize, ancestor: usize) -> bool {
        self.spans[ancestor].contains(&self.spans[block].start)
    }
}

struct Finder<'a> {
    search: &'a Search,
    items: Vec<Nesting>,
    /// For each item not yet in a loop, the block that each entering edge leaves. The call of the
    /// function is an edge from `None`.
    sources: Vec<Few<Option<usize>>>,
    /// The blocks of each outermost item found so far, and that item for each set.
    sets: UnionFind<usize>,
    item_of_set: Vec<usize>,
}

impl<'a> Finder<'a> {
    fn new(successors: &[Few<usize>], search: &'a Search) -> Finder<'a> {
        let count = successors.len();
        let mut sources = vec![Few::new(); count];
        sources[0].push(None);
        for &block in &search.preorder {
            successors[block].iter().for_each(|&next| sources[next].push(Some(block)));
        }
        let items = vec![Nesting { block_count: 1, ..Nesting::default() }; count];
        Finder {
            search,
            items,
            sources,
            sets: UnionFind::new(count),
            item_of_set: (0..count).collect(),
        }
    }

    fn outermost(&mut self, block: usize) -> usize {
        self.item_of_set[self.sets.find_mut(block)]
    }

    /// Makes an item of the loop that `header` heads, if there is one.
    fn collapse(&mut self, header: usize) -> Option<usize> {
        let search = self.search;
        let inside = |source: Option<usize>| source.filter(|&block| search.descends(block, header));
        let mut pending: Vec<usize> =
            self.sources[header].iter().filter_map(|&s| inside(s)).collect();
        if pending.is_empty() {
            return None;
        }
        self.sources[header].retain(|source| inside(*source).is_none());
        let new = self.items.len();
        let mut nesting = Nesting { back_edges: pending.len(), ..Nesting::default() };
        let (mut outside, mut blocks) = (Few::new(), Vec::new());
        pending.push(header);
        while let Some(block) = pending.pop() {
            let member = self.outermost(block);
            if self.items[member].parent.replace(new).is_some() {
                continue;
            }
            blocks.push(block);
            nesting.block_count += self.items[member].block_count;
            for source in std::mem::take(&mut self.sources[member]) {
                let sibling = inside(source).map(|block| self.outermost(block));
                self.items[member].entering.push(sibling);
                match inside(source) {
                    Some(block) => pending.push(block),
                    None => outside.push(source),
                }
            }
        }
        for block in blocks {
            self.sets.union(header, block);
        }
        self.item_of_set[self.sets.find_mut(header)] = new;
        self.items.push(nesting);
        self.sources.push(outside);
        Some(new)
    }
}
