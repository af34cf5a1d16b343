//! What goes to standard error beside an answer.

use std::fmt::Display;

use dwarf_stats::{CodeMap, Error, ErrorKind};
use irlens_cli::Console;

/// A large binary can have thousands of each kind.
const MOST_SHOWN: usize = 5;

pub fn damage(console: &mut Console, errors: &[Error]) {
    first_few(errors, |message| console.error(message));
}

pub fn notes(console: &mut Console, map: &CodeMap) {
    first_few(map.notes(), |message| console.note(message));
}

pub fn source_problems(console: &mut Console, problems: &[Error]) {
    // Missing headers and libraries are usual, and must not crowd out a file that has changed.
    let (missing, others): (Vec<_>, Vec<_>) =
        problems.iter().cloned().partition(|problem| problem.kind() == ErrorKind::NotFound);
    for kind in [others, missing] {
        first_few(&kind, |message| console.warning(message));
    }
}

fn first_few(errors: &[Error], mut say: impl FnMut(&dyn Display)) {
    errors.iter().take(MOST_SHOWN).for_each(|error| say(error));
    if errors.len() > MOST_SHOWN {
        say(&format_args!("and {} more like these", errors.len() - MOST_SHOWN));
    }
}
