use std::path::PathBuf;

use dwarf_stats::{Detail, Key};
use irlens_cli::{Console, Form, Output, Progress, Result};

use crate::flags::{Companions, Grouping, OldCompanions, Top};
use crate::{examples, messages};

/// What grew and what shrank between two builds
#[derive(clap::Args)]
#[command(after_help = examples!(
    "diff old/app new/app",
    "diff old/app new/app --by line       lines that only moved are no change",
    "diff old/app new/app --out size.md   for a pull request"
))]
pub struct Arguments {
    /// The earlier build
    old: PathBuf,
    /// The later build
    new: PathBuf,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    top: Top,
    #[command(flatten)]
    companions: Companions,
    #[command(flatten)]
    old_companions: OldCompanions,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result {
    let Arguments { old, new, grouping, top, companions, old_companions, output } = arguments;
    let form = output.form(console)?;
    let options = grouping.options(&[Key::Function]);
    // Functions help to tell a moved line from a new one.
    let has_lines =
        options.by.iter().any(|key| matches!(key, Key::Line | Key::Location | Key::Solidity));
    let detail = if has_lines { Detail::Functions } else { Key::detail(&options.by) };
    let old = companions.for_old(old_companions).open(old, detail, console)?;
    let new = companions.open(new, detail, console)?;
    messages::notes(console, &old);
    messages::notes(console, &new);

    let mut diff = Progress::during("comparing", |_| dwarf_stats::diff(&old, &new, &options))?;
    messages::source_problems(console, &diff.problems);
    let rows = top.rows(form, 40);
    if form == Form::Json {
        diff.changes.truncate(rows);
    }
    output.report(console, &diff, || diff.document(rows))
}
