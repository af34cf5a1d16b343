//! The `dwarf-stats` command: its arguments, and calls into the library.

use std::process::ExitCode;

/// Which source construct, line or function each byte of code comes from
#[derive(clap::Parser)]
#[command(name = "dwarf-stats", version)]
struct Arguments {}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |Arguments {}, _| Ok(()))
}
