use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};

use crate::{Console, Failure, Result};

#[derive(Subcommand)]
enum Shared {
    /// Print completions for a shell
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    Man {
        /// The folder to write them in, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

/// Parses `arguments`, calls `run`, reports its failure and gives the exit status.
///
/// It adds the commands `completions` and `man` to those of `A`.
pub fn main<A: Parser>(
    arguments: impl IntoIterator<Item = OsString>,
    run: impl FnOnce(A, &mut Console) -> Result,
) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    crate::memory::remember_request(&arguments);
    let mut console = Console::new();
    let result = dispatch(arguments, run, &mut console).and_then(|()| Ok(console.flush()?));
    match result {
        Ok(()) => {}
        // The reader went away, as in `tool dump | head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(failure) => console.error(failure),
    }
    ExitCode::from(console.status())
}

fn definition<A: Parser>() -> clap::Command {
    let own = A::command();
    let name = own.get_name().to_owned();
    let shared = Shared::augment_subcommands(clap::Command::new("shared"));
    let last = shared.get_subcommands().map(|command| command.clone().display_order(900));
    own.bin_name(name).max_term_width(100).subcommands(last)
}

fn dispatch<A: Parser>(
    arguments: Vec<OsString>,
    run: impl FnOnce(A, &mut Console) -> Result,
    console: &mut Console,
) -> Result {
    let parsed = definition::<A>().try_get_matches_from(arguments).and_then(|matches| {
        Ok(match matches.subcommand_name().is_some_and(Shared::has_subcommand) {
            true => Parsed::Shared(Shared::from_arg_matches(&matches)?),
            false => Parsed::Own(A::from_arg_matches(&matches)?, matches),
        })
    });
    match parsed {
        Ok(Parsed::Own(arguments, matches)) => {
            crate::overwrite::spare_inputs(&matches)?;
            run(arguments, console)
        }
        Ok(Parsed::Shared(Shared::Completions { shell })) => {
            let mut command = definition::<A>();
            let name = command.get_name().to_owned();
            // `generate` panics if its writer fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, name, &mut script);
            Ok(console.write_all(&script)?)
        }
        Ok(Parsed::Shared(Shared::Man { folder })) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(definition::<A>(), &folder))
            .map_err(|error| Failure::other(format!("{}: {error}", folder.display()))),
        // Help and the version come this way too.
        Err(usage) => {
            console.set_status(if usage.use_stderr() { 2 } else { 0 });
            Ok(usage.print()?)
        }
    }
}

enum Parsed<A> {
    Own(A, clap::ArgMatches),
    Shared(Shared),
}
