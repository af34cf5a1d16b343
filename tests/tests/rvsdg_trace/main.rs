//! The `rvsdg-trace` command.

mod commands;
mod inputs;

use irlens_tests::Run;

const SAMPLE: &str = "llvm/particles.ll";

fn tool<const N: usize>(arguments: [&str; N]) -> Run {
    Run::new(env!("CARGO_BIN_EXE_e2e-rvsdg-trace"), arguments)
}
