//! End-to-end tests of `jvm-branches`.

mod inputs;
mod queries;
mod views;

use irlens_tests::{Run, sample};
use serde_json::Value;

/// Prepares a run in the folder of the samples. The arguments are split at spaces.
fn tool(arguments: &str) -> Run {
    Run::new(env!("CARGO_BIN_EXE_e2e-jvm-branches"), arguments.split_whitespace())
        .in_folder(sample("jvm"))
}

fn json_lines(run: Run) -> Vec<Value> {
    run.succeeds().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
