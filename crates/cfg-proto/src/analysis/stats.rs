use std::cmp::Reverse;

use serde::Serialize;

use super::EdgeName;
use crate::{Block, EdgeKind, Function, Program};

/// The totals of a program, and its hottest parts. Sums stop at `u64::MAX`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// How many functions there are.
    pub functions: u64,
    /// How many of them ran.
    pub hot_functions: u64,
    /// How many blocks there are.
    pub blocks: u64,
    /// How many of them ran.
    pub hot_blocks: u64,
    /// Bytes of code.
    pub bytes: u64,
    /// Bytes in the blocks that ran.
    pub hot_bytes: u64,
    /// How many edges there are.
    pub edges: u64,
    /// The weight of the branches and fall-throughs.
    pub branch_weight: u64,
    /// The weight of the calls.
    pub call_weight: u64,
    /// The weight of the returns.
    pub return_weight: u64,
    /// The sum of each block's size times its frequency.
    pub executed_bytes: u64,
    /// The functions that executed most bytes.
    pub hottest_functions: Vec<FunctionStats>,
    /// The heaviest edges.
    pub hottest_edges: Vec<WeightedEdge>,
}

/// The totals of one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FunctionStats {
    /// Its name.
    pub function: String,
    /// How often its entry ran.
    pub entry_count: u64,
    /// How many blocks it has.
    pub blocks: u64,
    /// How many of them ran.
    pub hot_blocks: u64,
    /// The sum of each block's size times its frequency.
    pub executed_bytes: u64,
}

/// An edge and its weight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WeightedEdge {
    /// Which edge.
    #[serde(flatten)]
    pub edge: EdgeName,
    /// How often it was taken.
    pub weight: u64,
}

/// Adds a program up, and lists its `top` hottest functions and edges.
pub fn stats(program: &Program, top: usize) -> Stats {
    let blocks = || program.functions().flat_map(|(_, function)| &function.blocks);
    let weight = |kind| {
        total(program.edges().filter(|(_, edge)| edge.kind == kind).map(|(_, edge)| edge.weight))
    };
    let mut hot: Vec<FunctionStats> = program
        .functions()
        .filter(|(_, function)| function.is_hot())
        .map(|(_, function)| function_stats(function))
        .collect();
    hot.sort_by_key(|function| Reverse(function.executed_bytes));
    Stats {
        functions: program.functions().len() as u64,
        hot_functions: hot.len() as u64,
        blocks: blocks().count() as u64,
        hot_blocks: total(hot.iter().map(|function| function.hot_blocks)),
        bytes: total(blocks().map(|block| block.size)),
        hot_bytes: total(blocks().filter(|block| block.frequency > 0).map(|block| block.size)),
        edges: program.edges().count() as u64,
        branch_weight: weight(EdgeKind::Branch),
        call_weight: weight(EdgeKind::Call),
        return_weight: weight(EdgeKind::Return),
        executed_bytes: total(hot.iter().map(|function| function.executed_bytes)),
        hottest_functions: hot.into_iter().take(top).collect(),
        hottest_edges: hottest_edges(program, top),
    }
}

fn function_stats(function: &Function) -> FunctionStats {
    let executed = |block: &Block| block.size.saturating_mul(block.frequency);
    FunctionStats {
        function: function.title(),
        entry_count: function.blocks[0].frequency,
        blocks: function.blocks.len() as u64,
        hot_blocks: function.blocks.iter().filter(|block| block.frequency > 0).count() as u64,
        executed_bytes: total(function.blocks.iter().map(executed)),
    }
}

fn hottest_edges(program: &Program, top: usize) -> Vec<WeightedEdge> {
    let mut edges: Vec<_> = program.edges().filter(|(_, edge)| edge.weight > 0).collect();
    edges.sort_by_key(|(_, edge)| Reverse(edge.weight));
    let named = edges.into_iter().take(top).map(|(source, edge)| WeightedEdge {
        edge: EdgeName::new(program, source, edge.sink, edge.kind),
        weight: edge.weight,
    });
    named.collect()
}

fn total(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, u64::saturating_add)
}
