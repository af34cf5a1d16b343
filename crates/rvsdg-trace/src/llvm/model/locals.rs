use std::fmt;

use super::TypeId;

/// What follows a `%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    /// The number of an unnamed value.
    Number(u32),
    /// A name, without quotes or escapes.
    Text(&'a str),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-$._".contains(c);
        match self {
            Name::Number(number) => write!(f, "{number}"),
            Name::Text(text) if text.chars().all(is_plain) && text.parse::<u32>().is_err() => {
                f.write_str(text)
            }
            Name::Text(text) => write!(f, "\"{text}\""),
        }
    }
}

/// The values and blocks of a function, numbered from 0. A block has the type `label`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Locals {
    list: Vec<Local>,
    /// All the names, end to end.
    text: String,
}

#[derive(Clone, Copy, Debug)]
struct Local {
    /// Where its name starts in the text, or its number if `length` is [`NUMBERED`].
    start: u32,
    length: u32,
    ty: TypeId,
}

const NUMBERED: u32 = u32::MAX;

impl Locals {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn add(&mut self, name: Name, ty: TypeId) -> u32 {
        let (start, length) = match name {
            Name::Number(number) => (number, NUMBERED),
            Name::Text(text) => {
                self.text.push_str(text);
                ((self.text.len() - text.len()) as u32, text.len() as u32)
            }
        };
        self.list.push(Local { start, length, ty });
        self.list.len() as u32 - 1
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.text.clear();
    }

    #[inline]
    pub fn name(&self, local: u32) -> Name<'_> {
        match self.list[local as usize] {
            Local { start, length: NUMBERED, .. } => Name::Number(start),
            Local { start, length, .. } => {
                let range = start as usize..start as usize + length as usize;
                Name::Text(self.text.get(range).unwrap_or_default())
            }
        }
    }

    #[inline]
    pub fn ty(&self, local: u32) -> TypeId {
        self.list[local as usize].ty
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.list.iter().map(|local| local.ty)
    }

    pub fn names(&self) -> impl Iterator<Item = Name<'_>> {
        (0..self.len() as u32).map(|local| self.name(local))
    }
}
