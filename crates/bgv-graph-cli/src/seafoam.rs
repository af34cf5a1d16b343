//! The command lines of seafoam and its two converters.

use std::ffi::OsString;
use std::path::Path;

use clap::Subcommand;

use crate::Command;

/// Turns `seafoam [--json] NAME COMMAND ...` into `bgv-graph COMMAND NAME ... [--json]`. Through a
/// link called `bgv2json` or `bgv2isabelle`, the command is implied.
pub fn reorder(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let program = arguments.first().and_then(|program| Path::new(program).file_stem()?.to_str());
    let implied = program.and_then(|program| program.strip_prefix("bgv2")).map(OsString::from);
    let wants_json = arguments.get(1).is_some_and(|first| first == "--json") && arguments.len() > 2;
    let json = wants_json.then(|| arguments.remove(1));
    match (arguments.get(1).and_then(|first| first.to_str()), implied) {
        (Some("version" | "-v" | "-version" | "--version"), _) => arguments[1] = "--version".into(),
        (_, Some(command)) => arguments.insert(1, command),
        (Some("-help"), _) => arguments[1] = "--help".into(),
        (Some(first), _) if is_name(first, arguments.get(2)) => arguments.swap(1, 2),
        _ => {}
    }
    if let Some(json) = json {
        arguments.insert(2, json);
    }
    arguments
}

fn is_name(first: &str, second: Option<&OsString>) -> bool {
    second.and_then(|second| second.to_str()).is_some_and(|second| {
        !Command::has_subcommand(first)
            && (first.contains(['.', '/', ':']) || Command::has_subcommand(second))
            && !matches!(first, "help" | "man" | "completions")
    })
}
