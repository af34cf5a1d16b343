use std::ffi::OsString;
use std::path::{Path, PathBuf};

use irlens_input::Input;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::{Class, Error, ErrorKind, Result};

/// The files under a folder, for finding the source of a class. Nothing outside it is opened.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    by_name: FxHashMap<OsString, Vec<PathBuf>>,
}

/// The lines of one source file.
pub(super) struct Source(Vec<String>);

impl Sources {
    /// Lists the files at any depth under `folder`.
    pub fn new(folder: &Path) -> Result<Sources> {
        if !folder.is_dir() {
            return Err(Error::new(ErrorKind::Io, "no such folder").in_file(folder));
        }
        let mut sources = Sources::default();
        for file in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
            sources.by_name.entry(file.file_name().to_owned()).or_default().push(file.into_path());
        }
        Ok(sources)
    }

    /// The file of the class's name in its package's folder, or else one that declares the package.
    pub(super) fn of(&self, class: &Class) -> Option<Source> {
        let name = Path::new(class.source_file()?).file_name()?;
        let package = class.name().rsplit_once('/').map_or("", |(package, _)| package);
        let read = |path: &PathBuf| {
            let bytes = Input::open_regular(path).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            Some(Source(
                text.trim_start_matches('\u{feff}')
                    .lines()
                    .map(|line| line.trim().replace('\t', " "))
                    .collect(),
            ))
        };
        let files = self.by_name.get(name)?;
        let in_package = files.iter().filter(|path| path.ends_with(Path::new(package).join(name)));
        let declaration = format!("package {}", package.replace('/', "."));
        let declares =
            |source: &Source| source.0.iter().any(|line| line.trim_end_matches(';') == declaration);
        match in_package.min_by_key(|path| path.components().count()) {
            Some(path) => read(path),
            None => files.iter().filter_map(read).find(declares),
        }
    }
}

impl Source {
    pub fn line(&self, number: u16) -> Option<&str> {
        self.0.get(usize::from(number).checked_sub(1)?).map(String::as_str)
    }
}
