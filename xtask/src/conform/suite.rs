//! One tool's cases: running them, and keeping count.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use irlens_input::Input;
use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use crate::workspace::output_of;

pub struct Suite {
    binary: PathBuf,
    corpus: PathBuf,
    scratch: TempDir,
    filter: String,
    known: Vec<KnownDifference>,
    tally: Tally,
}

struct KnownDifference {
    case: String,
    reason: String,
    seen: bool,
}

#[derive(Default)]
pub struct Tally {
    pub agreed: usize,
    pub known: usize,
    pub wrong: usize,
}

impl Suite {
    pub fn new(binary: PathBuf, corpus: PathBuf, filter: &str) -> Result<Suite> {
        let (scratch, filter) = (tempfile::tempdir()?, filter.to_owned());
        Ok(Suite { binary, corpus, scratch, filter, known: Vec::new(), tally: Tally::default() })
    }

    /// The path of a file in the tool's corpus.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.corpus.join(name)
    }

    /// A path in a folder that is removed at the end.
    pub fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The files of a corpus folder whose names end in `ending`, sorted, as `folder/name`.
    pub fn files(&self, folder: &str, ending: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.path(folder).read_dir()? {
            names.push(format!("{folder}/{}", entry?.file_name().to_string_lossy()));
        }
        names.retain(|name| name.ends_with(ending));
        names.sort();
        if names.is_empty() {
            bail!("the corpus has no {folder}/*{ending}");
        }
        Ok(names)
    }

    /// The text of a corpus file, unpacked.
    pub fn text(&self, name: impl AsRef<Path>) -> Result<String> {
        Ok(Input::open(self.path(name))?.text()?.to_owned())
    }

    /// The tool, ready to run in its corpus folder.
    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).current_dir(&self.corpus);
        command
    }

    /// What the tool prints. It must succeed.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        output_of(&mut self.command(arguments))
    }

    /// Declares, before it is checked, that a case must differ from the corpus.
    pub fn known_difference(&mut self, case: &str, reason: &str) {
        self.known.push(KnownDifference { case: case.into(), reason: reason.into(), seen: false });
    }

    /// Checks one case.
    pub fn case(&mut self, name: &str, check: impl Fn(&Suite) -> Result<()> + Sync) {
        self.cases(&[()], |()| name.to_owned(), |suite, ()| check(suite));
    }

    /// Checks a case for each item, in parallel.
    pub fn cases<T: Sync>(
        &mut self,
        items: &[T],
        name: impl Fn(&T) -> String + Sync,
        check: impl Fn(&Suite, &T) -> Result<()> + Sync,
    ) {
        let results: Vec<(String, Result<()>)> = items
            .par_iter()
            .map(|item| (name(item), item))
            .filter(|(name, _)| name.contains(&self.filter))
            .map(|(name, item)| (name, check(self, item)))
            .collect();
        for (name, result) in results {
            match (result, self.known.iter_mut().find(|known| known.case == name)) {
                (Ok(()), _) => self.tally.agreed += 1,
                (Err(_), Some(known)) => {
                    known.seen = true;
                    self.tally.known += 1;
                }
                (Err(error), None) => {
                    println!("WRONG {name}: {error:#}");
                    self.tally.wrong += 1;
                }
            }
        }
    }

    pub fn finish(mut self) -> Tally {
        for known in self.known.iter().filter(|known| known.case.contains(&self.filter)) {
            if known.seen {
                println!("known {}: {}", known.case, known.reason);
            } else {
                println!("WRONG {}: listed as a known difference, but it is none", known.case);
                self.tally.wrong += 1;
            }
        }
        self.tally
    }
}

/// Each JSON value of a text, such as JSON Lines.
pub fn json_values(text: &str) -> Result<Vec<Value>> {
    Ok(serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>()?)
}

/// Fails unless two values are equal.
pub fn same<T: PartialEq + Debug>(what: &str, ours: T, expected: T) -> Result<()> {
    if ours != expected {
        let (ours, expected) = (format!("{ours:?}"), format!("{expected:?}"));
        bail!("{what} is {ours:.400}, expected {expected:.400}");
    }
    Ok(())
}

/// Fails at the first item in which two sequences differ.
pub fn same_items<T: PartialEq + Debug>(
    what: &str,
    ours: impl IntoIterator<Item = T>,
    expected: impl IntoIterator<Item = T>,
) -> Result<()> {
    let (mut ours, mut expected) = (ours.into_iter(), expected.into_iter());
    for number in 1.. {
        match (ours.next(), expected.next()) {
            (None, None) => break,
            (ours, expected) if ours == expected => {}
            (ours, expected) => return same(&format!("{what} {number}"), ours, expected),
        }
    }
    Ok(())
}
