use serde::Serialize;

use crate::llvm::{Function, Module};
use crate::{NodeId, NodeKind, RegionId};

/// How large a module's text and graph are.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// How many functions are defined.
    pub functions: usize,
    /// The whole module, with its globals.
    #[serde(flatten)]
    pub total: Size,
    /// Each function, in the order of the text.
    pub by_function: Vec<FunctionStats>,
}

/// How large one function is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionStats {
    /// Its name.
    pub function: String,
    /// Its size.
    #[serde(flatten)]
    pub size: Size,
}

/// The size of some text and of the graph made from it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// Blocks of the text.
    pub blocks: usize,
    /// Instructions of the text, less debug intrinsics.
    pub instructions: usize,
    /// Nodes of every kind.
    pub nodes: usize,
    /// Gamma nodes.
    pub gammas: usize,
    /// Theta nodes.
    pub thetas: usize,
    /// Inputs and region results.
    pub edges: usize,
    /// How deeply gammas and thetas nest.
    pub depth: usize,
}

impl Module {
    /// Counts the parts of the text and the graph.
    pub fn stats(&self) -> Stats {
        let describe =
            |f: &Function| FunctionStats { function: f.name.clone(), size: self.size_of(f) };
        let by_function: Vec<FunctionStats> = self.functions().iter().map(describe).collect();
        let graph = self.graph();
        let sum = |field: fn(&Size) -> usize| by_function.iter().map(|f| field(&f.size)).sum();
        let inputs = (0..graph.node_count()).map(|n| graph.inputs(NodeId::from_index(n)).len());
        let results =
            (0..graph.region_count()).map(|r| graph.results(RegionId::from_index(r)).len());
        let total = Size {
            blocks: sum(|size| size.blocks),
            instructions: sum(|size| size.instructions),
            nodes: graph.node_count(),
            gammas: sum(|size| size.gammas),
            thetas: sum(|size| size.thetas),
            edges: inputs.chain(results).sum(),
            depth: by_function.iter().map(|function| function.size.depth).max().unwrap_or(0),
        };
        Stats { functions: by_function.len(), total, by_function }
    }

    fn size_of(&self, function: &Function) -> Size {
        let (graph, body) = (self.graph(), self.graph().body(function.lambda));
        let mut size = Size {
            blocks: function.blocks,
            instructions: function.instructions,
            ..Size::default()
        };
        size.edges = graph.results(body).len();
        // The importer makes all the nodes of a function straight after its lambda.
        for node in (function.lambda.index() + 1..graph.node_count()).map(NodeId::from_index) {
            if graph.parent(node) < body {
                break;
            }
            size.nodes += 1;
            size.edges += graph.inputs(node).len();
            size.gammas += usize::from(matches!(graph.kind(node), NodeKind::Gamma));
            size.thetas += usize::from(matches!(graph.kind(node), NodeKind::Theta));
            for inner in graph.subregions(node) {
                size.edges += graph.results(inner).len();
                size.depth = size.depth.max(graph.depth(inner) - graph.depth(body));
            }
        }
        size
    }
}
