//! Readable pictures of program graphs, at sizes where Graphviz gives up, with no system dependency.
//!
//! Build a [`Diagram`], then write it in a [`Format`], or ask its [`Layout`] where things went.
//!
//! ```
//! use irlens_draw::{Diagram, Edge, Format, Node};
//!
//! let mut diagram = Diagram::new("countdown");
//! let [entry, body, exit] = ["entry", "body", "exit"].map(|id| diagram.add_node(Node::new(id, id)));
//! diagram.add_edge(Edge::new(entry, body));
//! diagram.add_edge(Edge::new(body, body));
//! let mut done = Edge::new(body, exit);
//! done.label = "n == 0".into();
//! diagram.add_edge(done);
//!
//! let layout = diagram.layout();
//! assert_eq!(layout.node(entry).centre().x, layout.node(exit).centre().x);
//!
//! let mut svg = Vec::new();
//! layout.write(Format::Svg, &mut svg)?;
//! assert!(String::from_utf8_lossy(&svg).contains("n == 0"));
//! # Ok::<(), irlens_draw::Error>(())
//! ```
//!
//! The features `png`, `pdf` and `html` add those formats; `html` also adds `Viewer`, one page for
//! a series of diagrams.

mod diagram;
mod error;
mod format;
mod geometry;
mod layout;
mod style;
mod typeset;
mod write;

pub use diagram::{Cluster, ClusterId, Diagram, Edge, EdgeId, Node, NodeId};
pub use error::Error;
pub use format::Format;
pub use geometry::{Point, Rect};
pub use layout::{Layout, Positions};
pub use style::{Arrow, Dash, Flow, Font, Mark, Rgb, Shape};
#[cfg(feature = "html")]
pub use write::viewer::Viewer;
