//! The `jvm-branches` command: its arguments, and calls into the library.

use std::process::ExitCode;

/// JVM bytecode with its branches, expressions and structure made visible
#[derive(clap::Parser)]
#[command(name = "jvm-branches", version)]
struct Arguments {}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |Arguments {}, _| Ok(()))
}
