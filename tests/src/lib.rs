//! What the end-to-end tests share: running a binary on the samples, and damaging a sample.

mod damage;
mod run;

use std::path::{Path, PathBuf};

pub use damage::damaged_copies;
pub use run::{Finished, Run};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are in the workspace")
}

/// The path of a file in `tests/samples`.
pub fn sample(name: &str) -> PathBuf {
    root().join("tests/samples").join(name)
}
