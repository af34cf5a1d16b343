//! The `cfg-proto` command: its arguments, and calls into the library.

use std::process::ExitCode;

/// Profiled control-flow graphs as protobuf, and Propeller code layout from them
#[derive(clap::Parser)]
#[command(name = "cfg-proto", version)]
struct Arguments {}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |Arguments {}, _| Ok(()))
}
