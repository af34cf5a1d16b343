use std::fmt::{self, Debug, Display, Formatter};
use std::sync::Arc;

use super::Method;

/// A place in a method, and the calls through which that method was inlined.
pub struct Position {
    /// The method.
    pub method: Arc<Method>,
    /// The bytecode index, which is negative where there is none.
    pub bci: i32,
    /// The place in each language that knows one.
    pub locations: Vec<Location>,
    pub(crate) caller: Option<Arc<Position>>,
    /// The number of frames, this one included.
    pub(crate) depth: usize,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's name or URI.
    pub file: Arc<str>,
    /// The language, such as `Java`.
    pub language: Arc<str>,
    /// The line, from 1.
    pub line: i32,
    /// The offsets of the start and the end in the file; -1 for Java.
    pub span: [i32; 2],
}

impl Position {
    /// This position and then its callers, outwards.
    pub fn frames(&self) -> impl Iterator<Item = &Position> {
        std::iter::successors(Some(self), |frame| frame.caller.as_deref())
    }
}

/// The innermost frame, as in `Fib#fib (Fib.java:20)`.
impl Display for Position {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.method.class, self.method.name)?;
        if self.locations.is_empty() && self.bci >= 0 {
            write!(f, " (bci {})", self.bci)?;
        }
        self.locations.iter().try_for_each(|place| write!(f, " ({}:{})", place.file, place.line))
    }
}

// The derived forms of the traits below would recurse once for each caller.

impl Debug for Position {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.frames().map(Position::to_string)).finish()
    }
}

impl Eq for Position {}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let same = |(ours, theirs): (&Position, &Position)| {
            (ours.bci, &ours.method, &ours.locations)
                == (theirs.bci, &theirs.method, &theirs.locations)
        };
        self.depth == other.depth && self.frames().zip(other.frames()).all(same)
    }
}

impl Drop for Position {
    fn drop(&mut self) {
        while let Some(mut caller) = self.caller.take().and_then(Arc::into_inner) {
            self.caller = caller.caller.take();
        }
    }
}
