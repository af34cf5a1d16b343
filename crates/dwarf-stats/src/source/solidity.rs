//! From positions in Yul back to lines of Solidity, through solc's `@src` comments.

use std::sync::Arc;

use irlens_input::Result;

use super::text::mismatch;
use super::yul::{self, Origin, Program};
use super::{Source, lookup};
use crate::model::{CodeMap, IndexMap, Location, Search, SourceFile};

/// Where the Yul at each location comes from.
#[derive(Default)]
pub(crate) struct SolidityLines {
    /// The line is unknown if the file is missing or has changed.
    pub lines: Vec<(Location, Arc<str>, Option<u32>)>,
    pub sources: Vec<(Arc<str>, Result<Source>)>,
}

pub(crate) fn lines_of(map: &CodeMap, search: &Search) -> Result<SolidityLines> {
    let (file, positions) = yul::exact_positions(map)?;
    lookup::find(search, map.file(file), |source| {
        let program = Program::parse(source.text())?;
        let mut by_file = IndexMap::<&str, Vec<(Location, Origin)>>::default();
        for (anchor, &position) in program.anchors_at(&positions)?.into_iter().zip(&positions) {
            if let Some((path, origin)) = anchor.and_then(|anchor| program.origin_of(anchor)) {
                by_file.entry(path).or_default().push((Location { file, position }, origin));
            }
        }
        let mut found = SolidityLines::default();
        for (path, origins) in by_file {
            found.add_file(search, path.into(), &origins);
        }
        Ok(found)
    })
}

impl SolidityLines {
    fn add_file(&mut self, search: &Search, path: Arc<str>, origins: &[(Location, Origin)]) {
        let source =
            lookup::find(search, &SourceFile::at(&path), |source| as_compiled(source, origins));
        for (location, origin) in origins {
            let line = source.as_ref().ok().map(|source| source.line_at(origin.start));
            self.lines.push((*location, path.clone(), line));
        }
        self.sources.push((path, source));
    }
}

/// `@src` counts bytes, so the text must have the line endings that it was compiled with.
fn as_compiled(source: Source, origins: &[(Location, Origin)]) -> Result<Source> {
    let unix = source.text().replace("\r\n", "\n");
    let fits = |text: &&str| origins.iter().all(|(_, origin)| origin.fits(text));
    let windows = unix.replace('\n', "\r\n");
    let text = [source.text(), &unix, &windows].into_iter().find(fits);
    let text = text.ok_or_else(|| mismatch("the Yul quotes other text"))?;
    Ok(Source::new(source.path(), text))
}
