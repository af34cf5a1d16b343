//! Yul's tokens, each with its true column and the one that resolc gives it.
//!
//! resolc's count falls behind by 2 at each block comment within a line, and is 3 behind after one
//! of several lines. solc puts such comments inside expressions.

use irlens_input::{Error, ErrorKind, Result};

use super::origin::{self, Origin};
use crate::model::Position;
use crate::source::text::place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    String,
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub position: Position,
    pub resolc_column: u32,
}

impl Token<'_> {
    pub fn unexpected(&self, expected: &str) -> Error {
        let (kind, found) = match self.kind {
            TokenKind::End => (ErrorKind::Truncated, "the end of the file".into()),
            _ => (ErrorKind::Malformed, format!("`{:.40}`", self.text)),
        };
        Error::new(kind, format!("expected {expected} in Yul, found {found}"))
            .at(place(self.position))
    }
}

#[derive(Default)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    lines_before: u32,
    line_start: usize,
    /// How far resolc's column is behind the true one.
    shift: u32,
    /// The last `@src` so far.
    pub origin: Option<Origin<'a>>,
    /// The last `@use-src` list that no object has taken.
    pub source_names: Option<Vec<(u32, &'a str)>>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, ..Lexer::default() }
    }

    pub fn next_token(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let rest = &self.text.as_bytes()[self.offset..];
        let word_length = || rest.iter().take_while(|&&byte| is_word(byte)).count();
        let (kind, length) = match rest {
            [] => (TokenKind::End, 0),
            [b':', b'=', ..] | [b'-', b'>', ..] => (TokenKind::Punctuation, 2),
            [b'{' | b'}' | b'(' | b')' | b',' | b':', ..] => (TokenKind::Punctuation, 1),
            [b'"' | b'\'', ..] => (TokenKind::String, self.string_length(rest)?),
            [b'h', b'e', b'x', b'"' | b'\'', ..] => {
                (TokenKind::String, 3 + self.string_length(&rest[3..])?)
            }
            [b'0'..=b'9', ..] => (TokenKind::Number, word_length()),
            [first, ..] if is_word(*first) => (TokenKind::Word, word_length()),
            _ => return Err(self.error("this character starts no Yul token")),
        };
        let (text, position) = (&self.text[self.offset..self.offset + length], self.position());
        self.offset += length;
        Ok(Token {
            kind,
            text,
            position,
            resolc_column: position.column.saturating_sub(self.shift),
        })
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            match &self.text.as_bytes()[self.offset..] {
                rest @ [b' ', ..] => {
                    self.offset += rest.iter().take_while(|&&byte| byte == b' ').count()
                }
                [b'\t', ..] => self.offset += 1,
                [b'\r', ..] => (self.offset, self.shift) = (self.offset + 1, self.shift + 1),
                [b'\n', ..] => {
                    self.offset += 1;
                    (self.lines_before, self.line_start, self.shift) =
                        (self.lines_before + 1, self.offset, 0);
                }
                rest @ [b'/', b'/', ..] => {
                    self.take_comment(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
                }
                [b'/', b'*', ..] => self.skip_block_comment()?,
                _ => return Ok(()),
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<()> {
        let (start, inside) = (self.offset, &self.text.as_bytes()[self.offset + 2..]);
        let closing =
            memchr::memchr_iter(b'*', inside).find(|star| inside.get(star + 1) == Some(&b'/'));
        let length = closing.ok_or_else(|| self.error("this comment never ends"))? + 4;
        self.shift += 2;
        for newline in memchr::memchr_iter(b'\n', self.take_comment(length).as_bytes()) {
            (self.lines_before, self.line_start, self.shift) =
                (self.lines_before + 1, start + newline + 1, 3);
        }
        Ok(())
    }

    fn take_comment(&mut self, length: usize) -> &'a str {
        let comment = &self.text[self.offset..self.offset + length];
        self.offset += length;
        if comment.starts_with("///") || comment.starts_with("/**") {
            origin::read_tags(comment, &mut self.origin, &mut self.source_names);
        }
        comment
    }

    fn string_length(&self, rest: &[u8]) -> Result<usize> {
        quoted_length(rest).ok_or_else(|| self.error("this string does not end on its line"))
    }

    fn position(&self) -> Position {
        Position { line: self.lines_before + 1, column: (self.offset - self.line_start + 1) as u32 }
    }

    fn error(&self, cause: &str) -> Error {
        Error::new(ErrorKind::Malformed, cause).at(place(self.position()))
    }
}

/// The length of the string that `text` starts with, quotes included.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let (quote, mut offset) = (*text.first()?, 1);
    loop {
        offset += memchr::memchr3(quote, b'\\', b'\n', text.get(offset..)?)?;
        match text[offset] {
            b'\\' => offset += 2,
            b'\n' => return None,
            _ => return Some(offset + 1),
        }
    }
}

/// Names are most of a Yul text, and a table has no branch to mispredict.
#[inline]
fn is_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
