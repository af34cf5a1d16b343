//! Profiled control-flow graphs as protobuf, and Propeller code layout from them.

mod binary;
mod build;
pub mod limits;
pub mod message;
mod profile;
mod program;
#[cfg(feature = "record")]
mod record;

pub use binary::{
    Binary, BlockEstimate, Encoding, MappedBlock, MappedFunction, MappedRange, Segment, Successor,
    Symbol, decode_map,
};
pub use build::build;
pub use irlens_input::{Error, ErrorKind, Place, Result};
pub use message::Format;
pub use profile::Profile;
pub use program::{
    Block, BlockFlags, BlockId, BlockRef, Edge, EdgeKind, Function, FunctionRef, Name, Program,
    ProgramBuilder,
};
#[cfg(feature = "record")]
pub use record::{Recorder, Recording};
