//! What a dump holds, as it was written.

mod graph;
mod header;
mod node_class;
mod position;
mod value;

pub(crate) use graph::Adjacency;
pub use graph::{Block, DanglingEdge, Edge, Graph, Node, NodeIndex};
pub use header::{Group, Header, Phase, Version};
pub use node_class::{NodeClass, Port};
pub use position::{Location, Position};
pub(crate) use value::simple_name;
pub use value::{Class, Field, Method, Properties, Signature, Value};
