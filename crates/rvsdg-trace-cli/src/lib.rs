//! The `rvsdg-trace` command: its arguments, and calls into the library.

use std::process::ExitCode;

/// An RVSDG that says where a value or pointer comes from, and what may alias
#[derive(clap::Parser)]
#[command(name = "rvsdg-trace", version)]
struct Arguments {}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |Arguments {}, _| Ok(()))
}
