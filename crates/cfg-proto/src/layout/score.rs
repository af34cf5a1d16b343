//! The ExtTSP score of a layout, as Propeller reports it.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::options::extent;
use super::{Layout, Weights};
use crate::{BlockRef, EdgeKind, Program};

/// What a layout earns. Returns earn nothing, nor do edges between sections or to cold parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// From the branches within functions.
    pub score: f64,
    /// From calls, recursive ones too.
    pub call_score: f64,
    /// The share of each function that ran, in the program's order.
    pub functions: Vec<FunctionScore>,
}

/// One function's share of a [`Score`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FunctionScore {
    /// Its name.
    pub function: String,
    /// Its index.
    pub function_index: u32,
    /// From its branches.
    pub score: f64,
    /// From its calls.
    pub call_score: f64,
}

#[derive(Clone, Copy, Default)]
struct Position {
    address: i64,
    is_cold: bool,
}

/// Scores a layout of `program`. The empty layout leaves the program as it is.
pub fn score(program: &Program, layout: &Layout, weights: &Weights) -> Score {
    let positions = positions(program, layout);
    let position = |block: BlockRef| positions[block.function().position()][block.position()];
    let mut total = Score { score: 0.0, call_score: 0.0, functions: Vec::new() };
    for (caller, function) in program.functions().filter(|(_, function)| function.is_hot()) {
        let (mut score, mut call_score) = (0.0, 0.0);
        for (source, edge) in program.edges_from(caller) {
            let (from, to, callee) = (position(source), position(edge.sink), edge.sink.function());
            if edge.kind == EdgeKind::Return
                || from.is_cold != to.is_cold
                || program[callee].section != function.section
            {
                continue;
            }
            let earned = weights.earned(
                from.address,
                extent(program[source].size),
                to.address,
                edge.kind == EdgeKind::Call,
            );
            // A block's call to itself is part of the block: no order of functions can change it.
            let is_within =
                callee == caller && (edge.kind == EdgeKind::Branch || edge.sink == source);
            *(if is_within { &mut score } else { &mut call_score }) += earned * edge.weight as f64;
        }
        total.score += score;
        total.call_score += call_score;
        total.functions.push(FunctionScore {
            function: function.title(),
            function_index: function.index,
            score,
            call_score,
        });
    }
    total
}

/// Packs the parts with no alignment, and after them whatever they leave out.
fn positions(program: &Program, layout: &Layout) -> Vec<Vec<Position>> {
    let mut positions: Vec<Vec<Option<Position>>> =
        program.functions().map(|(_, function)| vec![None; function.blocks.len()]).collect();
    let placed =
        layout.parts.iter().flat_map(|part| part.blocks.iter().map(|&block| (block, part.is_cold)));
    let all = program.functions().flat_map(|(function, _)| program.blocks(function));
    let mut ends = FxHashMap::default();
    for (block, is_cold) in placed.chain(all.map(|(block, _)| (block, false))) {
        positions[block.function().position()][block.position()].get_or_insert_with(|| {
            let end = ends.entry((&program[block.function()].section, is_cold)).or_insert(0);
            let address = *end;
            *end += extent(program[block].size);
            Position { address, is_cold }
        });
    }
    positions.into_iter().map(|function| function.into_iter().flatten().collect()).collect()
}
