//! `bgv-graph` from end to end.

mod bad_input;
mod changes;
mod pictures;
mod queries;

use irlens_tests::{Run, sample};

fn bgv(arguments: &[&str]) -> Run {
    Run::new(env!("CARGO_BIN_EXE_e2e-bgv-graph"), arguments).in_folder(sample("bgv"))
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(sample("bgv").join(name)).unwrap()
}

/// What a command writes to a file with this extension.
fn written(arguments: &[&str], extension: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("out.{extension}"));
    bgv(arguments).arg("--out").arg(&file).succeeds();
    std::fs::read_to_string(file).unwrap()
}
