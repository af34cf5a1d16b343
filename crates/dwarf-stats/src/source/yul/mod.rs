//! Yul as resolc compiles it. The lines and columns of its objects refer to the Yul text.

mod lexer;
mod origin;
mod parser;
mod program;

use irlens_input::{Error, ErrorKind, Result};

pub(crate) use origin::Origin;
pub(crate) use program::{Anchor, Kind, Program};

use super::{Language, Source};
use crate::model::{CodeMap, FileId, Position};

/// The Yul language, with resolc's choice of one token to stand for each node.
///
/// A construct is every node at that token, outermost first: `call:mstore`, `if>call:iszero`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yul;

impl Language for Yul {
    fn claims(&self, path: &str) -> bool {
        is_yul(path)
    }

    fn constructs(&self, source: &Source, positions: &[Position]) -> Result<Vec<Option<String>>> {
        let program = Program::parse(source.text())?;
        let anchors = program.anchors_at(positions)?.into_iter().zip(positions);
        let name = |(anchor, &position): (Option<&Anchor>, _)| {
            Some(anchor.map_or_else(|| inexact_label(position).into(), Anchor::construct))
        };
        Ok(anchors.map(name).collect())
    }
}

/// Only the file's name shows that a unit is Yul. resolc 0.3 writes `FILE:Contract` for it.
pub(crate) fn is_yul(path: &str) -> bool {
    path.ends_with(".yul") || path.contains(".sol:") || path.contains(".yul:")
}

/// What stands for the construct of a position that is at no token.
pub(crate) fn inexact_label(position: Position) -> &'static str {
    match position.line {
        0 => "(line 0)",
        1 => "(line 1 column 0)",
        _ => "(no column)",
    }
}

/// The Yul file of `map` with all its positions; or why none of those is at a token.
pub(crate) fn exact_positions(map: &CodeMap) -> Result<(FileId, Vec<Position>)> {
    let mut files = map.positions_by_file();
    let has_line_table = !files.is_empty();
    files.retain(|(file, _)| is_yul(&map.file(*file).path));
    let reason = match files.pop() {
        None if has_line_table => "its line table names no Yul file, so resolc did not make it",
        None => "it has no line table; compile with `resolc -g`",
        Some(_) if !files.is_empty() => "it holds several contracts; give one object",
        Some(file) if file.1.iter().any(|position| position.is_exact()) => return Ok(file),
        Some((_, positions)) if positions.iter().any(|position| position.line > 1) => {
            "its rows have no columns; compile with resolc 0.4 or later"
        }
        Some(_) => "every row is at 0:0 or 1:0; use resolc 0.4 or later, without --newyork",
    };
    Err(Error::new(ErrorKind::NotFound, format!("no Yul positions: {reason}")).in_file(map.path()))
}
