//! The CFG as Propeller's protobuf message, field for field, in binary, text and JSON.
//!
//! Nothing here checks that an edge leads anywhere: [`Program`](crate::Program) does.

pub(crate) mod binary;
pub(crate) mod json;
pub(crate) mod text;

#[rustfmt::skip]
#[path = "../generated/propeller.rs"]
mod generated;

use std::io::{self, Write};
use std::path::Path;

pub use generated::cfg_edge_pb::{Kind, NodeId};
pub use generated::cfg_node_pb::MetadataPb;
pub use generated::{CfgEdgePb, CfgNodePb, ControlFlowGraphPb, ProgramCfgPb};
use irlens_input::Input;

use self::binary::UnknownFields;
use crate::{Error, ErrorKind, Result};

/// A way to write the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Protobuf's text format, byte for byte as `protoc --decode` prints it.
    Text,
    /// Protobuf's wire format.
    Binary,
    /// JSON with the schema's field names.
    Json,
}

impl Format {
    /// Every format, with the file extensions that name it.
    pub const EXTENSIONS: &[(&str, Format)] = &[
        ("txtpb", Format::Text),
        ("textproto", Format::Text),
        ("pbtxt", Format::Text),
        ("binpb", Format::Binary),
        ("pb", Format::Binary),
        ("json", Format::Json),
    ];
}

impl ProgramCfgPb {
    /// Reads a file, or standard input for `-`, as [`ProgramCfgPb::parse`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<ProgramCfgPb> {
        read(&Input::open(path)?, UnknownFields::Refuse)
    }

    /// Reads any [`Format`]. A field that the schema lacks is an error, so that none is lost.
    pub fn parse(bytes: &[u8]) -> Result<ProgramCfgPb> {
        parse(bytes, UnknownFields::Refuse, &|_| ())
    }

    /// Writes the message.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Binary => binary::write(self, out),
            Format::Json => json::write(self, out),
        }
    }
}

pub(crate) fn read(input: &Input, unknown: UnknownFields) -> Result<ProgramCfgPb> {
    parse(input, unknown, &|part| input.release(part)).map_err(|error| error.in_file(input.path()))
}

/// `release` is given the parts of `bytes` that are done with.
fn parse(bytes: &[u8], unknown: UnknownFields, release: &dyn Fn(&[u8])) -> Result<ProgramCfgPb> {
    let text = without_byte_order_mark(bytes);
    if text.trim_ascii_start().starts_with(b"{") && !has_control_bytes(text) {
        return json::parse(text);
    }
    // The tag that opens the binary form is also a line feed, so the first byte does not decide.
    match (bytes.starts_with(b"\n"), has_control_bytes(text)) {
        (true, true) => binary::parse(bytes, unknown),
        (true, false) => text::parse(text, release)
            .or_else(|error| binary::parse(bytes, UnknownFields::Refuse).map_err(|_| error)),
        (false, false) => text::parse(text, release),
        (false, true) => text::parse(text, release).map_err(|_| {
            Error::new(ErrorKind::Foreign, "not a CFG in text, binary or JSON form").at_offset(0)
        }),
    }
}

pub(crate) fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Whether `bytes` start as no text does.
pub(crate) fn has_control_bytes(bytes: &[u8]) -> bool {
    bytes.iter().take(1024).any(|byte| matches!(byte, ..b'\t' | 0x0e..b' '))
}
