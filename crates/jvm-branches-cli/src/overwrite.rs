//! Keeping `--out` off the files that a command reads.

use std::path::{Path, PathBuf};

use irlens_cli::{Failure, Result};

/// Fails if `out` is one of the inputs, by whatever name.
pub fn spare_inputs<'a>(
    out: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result {
    let Some(existing) = out.and_then(|out| out.canonicalize().ok()) else { return Ok(()) };
    match inputs.into_iter().find(|input| input.canonicalize().is_ok_and(|it| it == existing)) {
        Some(input) => {
            Err(Failure::other(format!("{}: --out would overwrite an input", input.display())))
        }
        None => Ok(()),
    }
}
