//! Going through a dump that a killed JVM may have cut short.

use std::path::Path;

use bgv_graph::{Error, Reader, Step, steps};
use irlens_cli::Result;

/// Visits each whole graph, and gives the damage that came after them, if any.
pub fn each_step(file: &Path, mut visit: impl FnMut(&Step)) -> Result<Option<Error>> {
    for (count, step) in steps(Reader::open(file)?.phases()).enumerate() {
        match step {
            Ok(step) => visit(&step),
            Err(damage) if count > 0 => return Ok(Some(damage)),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(None)
}

/// Ends a command that has given its answer for the whole graphs.
pub fn report(damage: Option<Error>) -> Result {
    damage.map_or(Ok(()), |damage| Err(damage.into()))
}
