//! The `rvsdg-trace` command: its arguments, and calls into the library.

mod alias;
mod check;
mod run;
mod show;
mod source;
mod stats;
mod trace;

use std::process::ExitCode;

const AFTER_HELP: &str = "\
Examples:
  clang -O2 -S -emit-llvm -fno-discard-value-names list.c
  rvsdg-trace show list.ll --function sum --out sum.svg
  rvsdg-trace trace list.ll --function sum %next
  rvsdg-trace alias list.ll --function sum %p %q

Exit status: 0 done; 1 a check failed; 2 bad usage or input. `run` gives the program's own.";

/// An RVSDG that says where a value or pointer comes from, and what may alias
#[derive(clap::Parser)]
#[command(name = "rvsdg-trace", version, after_help = AFTER_HELP)]
enum Command {
    Stats(stats::Options),
    Show(show::Options),
    Trace(trace::Options),
    Alias(alias::Options),
    Check(check::Options),
    Run(run::Options),
}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |command, console| match command {
        Command::Stats(options) => options.run(console),
        Command::Show(options) => options.run(console),
        Command::Trace(options) => options.run(console),
        Command::Alias(options) => options.run(console),
        Command::Check(options) => options.run(console),
        Command::Run(options) => options.run(console),
    })
}
