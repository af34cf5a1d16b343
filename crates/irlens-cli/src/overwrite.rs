use std::path::PathBuf;

use clap::ArgMatches;

use crate::{Failure, Result};

/// The clap id for an input that the output may replace, because the output holds all that it did.
pub const REPLACEABLE: &str = "replaceable";

/// Fails if an output, which is an argument whose id ends in `out`, is another argument's file too.
pub(crate) fn spare_inputs(matches: &ArgMatches) -> Result {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    let paths = |id: &str| matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
    let ids = || matches.ids().map(clap::Id::as_str).filter(|id| *id != REPLACEABLE);
    for output in ids().filter(|id| id.ends_with("out")) {
        let mut files = paths(output).filter(|path| path.is_file());
        let Some(file) = files.find_map(|path| path.canonicalize().ok()) else { continue };
        let mut others = ids().filter(|id| *id != output).flat_map(paths);
        if let Some(input) = others.find(|path| path.canonicalize().is_ok_and(|path| path == file))
        {
            return Err(Failure::other(format!(
                "{}: the output would overwrite an input",
                input.display()
            )));
        }
    }
    Ok(())
}
