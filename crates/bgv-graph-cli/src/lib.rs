//! The `bgv-graph` command: its arguments, and calls into the library.

use std::process::ExitCode;

/// Reads, annotates, diffs and draws Graal's graph dumps
#[derive(clap::Parser)]
#[command(name = "bgv-graph", version)]
struct Arguments {}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |Arguments {}, _| Ok(()))
}
