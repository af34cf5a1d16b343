//! The names of a function's values and blocks, which may be used before they are defined.

use irlens_input::Result;
use rustc_hash::FxHashMap;

use super::Parser;
use super::lexer::{Token, unescape, unquoted};
use super::syntax::Local;
use crate::llvm::model::{Name, TypeId};

const MAX_REUSED_NAMES: usize = 4096;

#[derive(Default)]
pub(super) struct Locals<'t> {
    pub list: Vec<Local>,
    /// For each local that is not yet defined, where it was first used.
    pending: Vec<Option<usize>>,
    by_number: FxHashMap<u32, u32>,
    by_text: FxHashMap<&'t str, u32>,
    next_number: u32,
}

impl Locals<'_> {
    /// Gives the function's locals, and is ready for the next.
    pub fn take(&mut self) -> Vec<Local> {
        // The tables are used again, unless they are so large that clearing them is the greater cost.
        if self.list.len() > MAX_REUSED_NAMES {
            return std::mem::take(self).list;
        }
        self.pending.clear();
        self.by_number.clear();
        self.by_text.clear();
        self.next_number = 0;
        self.list.split_off(0)
    }
}

pub(super) fn name_of(written: &str) -> Name {
    let text = || match written.contains('\\') {
        true => Name::Text(String::from_utf8_lossy(&unescape(written)).into()),
        false => Name::Text(unquoted(written).into()),
    };
    written.parse().map_or_else(|_| text(), Name::Number)
}

impl<'t> Parser<'t> {
    /// Reads a use of `%name`.
    pub(super) fn local(&mut self, ty: TypeId) -> Result<u32> {
        let Token::Local(written) = self.lexer.token else {
            return Err(self.lexer.unexpected("a name that starts with `%`"));
        };
        let local = self.mention(Some(written), ty, self.lexer.start)?;
        self.lexer.advance();
        Ok(local)
    }

    /// Defines a local. One with no name takes the next number.
    pub(super) fn define_local(
        &mut self,
        written: Option<&'t str>,
        ty: TypeId,
        offset: usize,
    ) -> Result<u32> {
        let local = self.mention(written, ty, offset)?;
        let name = &self.locals.list[local as usize].name;
        if self.locals.pending[local as usize].take().is_none() {
            return Err(self.lexer.malformed(offset, format!("`%{name}` is defined twice")));
        }
        if let Name::Number(number) = name {
            self.locals.next_number = number.saturating_add(1);
        }
        Ok(local)
    }

    pub(super) fn check_locals(&self) -> Result<()> {
        let mut locals = self.locals.list.iter().zip(&self.locals.pending);
        let missing = locals.find_map(|(local, offset)| Some((&local.name, (*offset)?)));
        missing.map_or(Ok(()), |(name, offset)| {
            Err(self.lexer.malformed(offset, format!("`%{name}` is never defined")))
        })
    }

    fn mention(&mut self, written: Option<&'t str>, ty: TypeId, offset: usize) -> Result<u32> {
        let locals = &mut self.locals;
        let unused = locals.list.len() as u32;
        let key = written.map_or(Ok(locals.next_number), |text| text.parse().map_err(|_| text));
        let local = match key {
            Ok(number) => *locals.by_number.entry(number).or_insert(unused),
            Err(text) => *locals.by_text.entry(unquoted(text)).or_insert(unused),
        };
        if local == unused {
            locals.list.push(Local { name: key.map_or_else(name_of, Name::Number), ty });
            locals.pending.push(Some(offset));
        }
        let Local { name, ty: known } = &locals.list[local as usize];
        if *known != ty {
            let [here, before] = [ty, *known].map(|ty| self.language.types.label(ty, 2));
            let cause = format!("`%{name}` has type `{here}` here, but `{before}` elsewhere");
            return Err(self.lexer.malformed(offset, cause));
        }
        Ok(local)
    }
}
