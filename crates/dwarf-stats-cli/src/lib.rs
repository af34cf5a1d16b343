//! The `dwarf-stats` command: its arguments, and calls into the library.

mod annotate;
mod check;
mod diff;
mod flags;
mod messages;
mod report;
mod sections;
mod yul;

use std::process::ExitCode;

/// The end of a `--help`: its examples, then the exit statuses.
macro_rules! examples {
    ($($example:literal),+) => {
        concat!(
            "Examples:\n",
            $("  dwarf-stats ", $example, "\n",)+
            "\nExit status: 0 done; 1 over budget; 2 bad usage or bad input, also when part of the answer was printed."
        )
    };
}
use examples;

/// Which source construct, line or function each byte of code comes from
#[derive(clap::Parser)]
#[command(name = "dwarf-stats", version, after_help = examples!(
    "report app --by namespace,generic",
    "annotate app src/parse.c",
    "diff old/app new/app --out size.md",
    "yul dbg/Token.sol.Token.o"
))]
enum Command {
    Report(report::Arguments),
    Sections(sections::Arguments),
    Annotate(annotate::Arguments),
    Diff(diff::Arguments),
    Check(check::Arguments),
    Yul(yul::Arguments),
}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    irlens_cli::main(std::env::args_os(), |command, console| match command {
        Command::Report(arguments) => report::run(&arguments, console),
        Command::Sections(arguments) => sections::run(&arguments, console),
        Command::Annotate(arguments) => annotate::run(&arguments, console),
        Command::Diff(arguments) => diff::run(&arguments, console),
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Yul(arguments) => yul::run(&arguments, console),
    })
}
