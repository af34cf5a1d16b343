//! Pictures of program graphs.

mod diagram;
mod error;
mod format;
mod style;

pub use diagram::{Cluster, ClusterId, Diagram, Edge, EdgeId, Node, NodeId};
pub use error::Error;
pub use format::Format;
pub use style::{Arrow, Dash, Flow, Font, Mark, Rgb, Shape};
