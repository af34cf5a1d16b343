use std::fmt;
use std::sync::Arc;

use super::id_type;

/// A place in a source file, as a line table gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line, from 1; or 0 for code that comes from no line.
    pub line: u32,
    /// The column, from 1; or 0 if only the line is known.
    pub column: u32,
}

impl Position {
    /// Whether both the line and the column are known.
    pub fn is_exact(self) -> bool {
        self.line != 0 && self.column != 0
    }

    /// Numbers too large for any real file become the largest that fits.
    #[inline]
    pub(crate) fn saturating(line: u64, column: u64) -> Position {
        let narrow = |number| u32::try_from(number).unwrap_or(u32::MAX);
        Position { line: narrow(line), column: narrow(column) }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

id_type! {
    /// A source file.
    FileId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub file: FileId,
    pub position: Position,
}

impl Location {
    /// Moves a location from one unit's numbering of files to the whole binary's.
    #[inline]
    pub fn renumbered(self, files: &[FileId]) -> Location {
        Location { file: files[self.file.index()], ..self }
    }
}

/// What debug information says of a source file.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceFile {
    pub path: Arc<str>,
    /// Where the part of `path` below the compilation directory starts; 0 if it is not below it.
    pub relative_start: usize,
    pub md5: Option<[u8; 16]>,
    pub embedded_text: Option<Arc<str>>,
}

impl SourceFile {
    pub fn at(path: &str) -> SourceFile {
        SourceFile { path: path.into(), ..SourceFile::default() }
    }
}
