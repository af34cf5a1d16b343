use std::io::Write;

use crate::{Diagram, Error};

/// The forms in which a diagram can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The finished drawing as JSON.
    Json,
}

impl Format {
    /// Every format, with the file extension that names it.
    pub const EXTENSIONS: &[(&str, Format)] = &[("json", Format::Json)];
}

impl Diagram {
    /// Writes the diagram, laying it out if the format needs that.
    pub fn write(&self, format: Format, _out: &mut dyn Write) -> Result<(), Error> {
        Err(Error::Unsuitable(format!("{format:?} is not available")))
    }
}
