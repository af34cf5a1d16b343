//! Control flow: basic blocks, stack depths, loops, and lanes to draw branches in.

mod cfg;
mod depth;
mod forest;
mod graph;
mod lanes;
mod loops;

pub use cfg::{Block, BlockId, Cfg, Edge, EdgeKind};
pub use depth::stack_depths;
pub(crate) use forest::LoopForest;
pub(crate) use graph::Adjacency;
pub use lanes::{Arrow, Lane, Lanes};
pub use loops::Loops;
