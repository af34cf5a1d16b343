use std::path::PathBuf;

use cfg_proto::{Clang, Directives, Error, ErrorKind, Layout, Program, Score, layout, score, view};
use irlens_cli::{Console, Failure, Output, Result, write_file};
use irlens_report::counted;

use crate::files::Source;
use crate::options::LayoutFlags;

/// Order blocks and functions, and write the files that clang and lld take
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cfg-proto layout app --profile app.profile --cc cc.txt --ld ld.txt\n  cfg-proto layout fleet.binpb --cc cc.txt --ld ld.txt --clang 22"
)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Write the order of blocks, for clang's -fbasic-block-sections=list=FILE
    #[arg(id = "cc-out", long = "cc", value_name = "FILE")]
    cc: Option<PathBuf>,
    /// Write the order of symbols, for lld's --symbol-ordering-file=FILE
    #[arg(id = "ld-out", long = "ld", value_name = "FILE")]
    ld: Option<PathBuf>,
    /// The clang that will read it. From 22 on, counts and hashes are added, which 19 refuses
    #[arg(long, value_name = "VERSION", value_parser = parse_clang)]
    clang: Option<Clang>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: LayoutFlags,
}

#[derive(serde::Serialize)]
struct Report {
    before: Score,
    after: Score,
}

pub fn run(options: &Options, console: &mut Console) -> Result {
    options.output.form(console)?;
    if options.cc.is_some() && options.cc == options.ld {
        return Err(Failure::other("--cc and --ld name the same file"));
    }
    let (program, method) = (options.source.load()?, options.flags.options());
    let planned = layout(&program, &method);
    if planned.parts.is_empty() {
        let cause =
            "no edge has a weight, so there is nothing to lay out; give a binary and its --profile";
        return Err(Error::new(ErrorKind::NotFound, cause).in_file(&options.source.file).into());
    }
    let directives = Directives::new(&program, &planned, options.clang.unwrap_or_default());
    warn_of_skipped(&program, &directives, console);
    write(options, &directives)?;

    // Scored as the build will take it, without the functions that were left out.
    let taken = if directives.skipped.is_empty() {
        planned
    } else {
        Layout::from_directives(&program, &directives.cc, &directives.ld)?
    };
    let [before, after] =
        [Layout::default(), taken].map(|layout| score(&program, &layout, &method.weights));
    let report = Report { before, after };
    options.output.report(console, &report, || view::score_change(&report.before, &report.after))
}

/// The two files belong together, so the first is not replaced unless the second can be.
fn write(options: &Options, directives: &Directives) -> Result {
    let write_ld = || {
        options
            .ld
            .as_ref()
            .map_or(Ok(()), |path| write_file(path, |out| Ok(directives.ld.write(out)?)))
    };
    match &options.cc {
        Some(path) => write_file(path, |out| {
            directives.cc.write(out)?;
            out.flush()?;
            write_ld()
        }),
        None => write_ld(),
    }
}

fn warn_of_skipped(program: &Program, directives: &Directives, console: &mut Console) {
    if let Some(&first) = directives.skipped.first() {
        let (count, name) =
            (counted(directives.skipped.len() as u64, "function"), program[first].title());
        console.warning(format_args!(
            "left out {count} with no name of its own, such as `{name}`; keep the symbols, and compile with -funique-internal-linkage-names"
        ));
    }
}

fn parse_clang(version: &str) -> Result<Clang, String> {
    let major = version.split('.').next().and_then(|major| major.parse().ok());
    Clang::new(major.ok_or("expected a version such as 19 or 22.1")?)
        .map_err(|error| error.to_string())
}
