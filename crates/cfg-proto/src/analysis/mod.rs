//! Questions about programs. Each answer is a plain value.

mod check;
mod diff;
mod identity;
mod merge;
mod stats;
mod verify;

pub use check::{Check, Imbalance, check};
pub use diff::{Change, Diff, EdgeChange, FunctionChange, diff};
pub use merge::merge;
use serde::Serialize;
pub use stats::{FunctionStats, Stats, WeightedEdge, stats};
pub use verify::{Fault, FaultKind, Verification, verify};

use crate::{BlockRef, EdgeKind, Program};

/// An edge as a person would name it, which holds from one program to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct EdgeName {
    /// The function of its source.
    pub function: String,
    /// The id of its source.
    pub from: u32,
    /// The function of its sink.
    pub to_function: String,
    /// The id of its sink.
    pub to: u32,
    /// How it transfers control.
    pub kind: EdgeKind,
}

impl EdgeName {
    fn new(program: &Program, source: BlockRef, sink: BlockRef, kind: EdgeKind) -> EdgeName {
        let (function, to_function) =
            (program[source.function()].title(), program[sink.function()].title());
        EdgeName { function, from: program[source].id, to_function, to: program[sink].id, kind }
    }
}
