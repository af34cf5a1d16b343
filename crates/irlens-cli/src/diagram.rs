use std::path::Path;

use irlens_draw::{Diagram, Format};

use crate::{Failure, Result, format_of, write_file};

/// The picture format that the extension of `path` names.
pub fn diagram_format(path: &Path) -> Result<Format> {
    format_of(path, Format::EXTENSIONS)
}

/// Writes a diagram to `path`, whole or not at all, in the format that its extension names.
pub fn write_diagram(path: &Path, diagram: &Diagram) -> Result {
    let format = diagram_format(path)?;
    write_file(path, |out| Ok(diagram.write(format, out)?))
}

impl From<irlens_draw::Error> for Failure {
    fn from(error: irlens_draw::Error) -> Failure {
        match error {
            irlens_draw::Error::Io(error) => Failure::Output(error),
            other => Failure::other(other),
        }
    }
}
