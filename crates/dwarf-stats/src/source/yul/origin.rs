//! The tags in solc's comments that say which Solidity a piece of Yul comes from.

use super::lexer::quoted_length;

/// One `@src FILE:START:END "snippet"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin<'a> {
    /// A number in the `@use-src` list of the object.
    pub file: u32,
    pub start: usize,
    end: usize,
    snippet: &'a str,
}

impl Origin<'_> {
    /// Whether `text` has this range, and the snippet at its start.
    pub fn fits(&self, text: &str) -> bool {
        // A snippet is shortened with `...`, and is literal up to its first escape.
        let literal = self.snippet.split('\\').next().unwrap_or_default().trim_end_matches('.');
        text.get(self.start..self.end).is_some_and(|range| range.starts_with(literal))
    }
}

/// Updates `origin` and `source_names` from a comment. A tag that is not well formed is no origin.
pub(super) fn read_tags<'a>(
    comment: &'a str,
    origin: &mut Option<Origin<'a>>,
    source_names: &mut Option<Vec<(u32, &'a str)>>,
) {
    let mut rest = comment;
    while let Some(at) = memchr::memchr(b'@', rest.as_bytes()) {
        rest = &rest[at + 1..];
        if let Some(arguments) = rest.strip_prefix("src ") {
            rest = arguments;
            *origin = take_origin(&mut rest);
        } else if let Some(arguments) = rest.strip_prefix("use-src ") {
            rest = arguments;
            *source_names = Some(std::iter::from_fn(|| take_source_name(&mut rest)).collect());
        }
    }
}

/// Nothing for `-1:-1:-1`, which means that there is no source.
fn take_origin<'a>(rest: &mut &'a str) -> Option<Origin<'a>> {
    let (file, start, end) = (take_number(rest)?, take_number(rest)?, take_number(rest)?);
    let snippet = take_string(rest).unwrap_or_default();
    Some(Origin { file, start: start as usize, end: end as usize, snippet })
}

fn take_source_name<'a>(rest: &mut &'a str) -> Option<(u32, &'a str)> {
    Some((take_number(rest)?, take_string(rest)?))
}

fn take_number(rest: &mut &str) -> Option<u32> {
    skip_separators(rest);
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    digits.parse().ok()
}

fn take_string<'a>(rest: &mut &'a str) -> Option<&'a str> {
    skip_separators(rest);
    let length = rest.starts_with('"').then(|| quoted_length(rest.as_bytes()))??;
    let (string, after) = rest.split_at(length);
    *rest = after;
    Some(&string[1..length - 1])
}

fn skip_separators(rest: &mut &str) {
    *rest = &rest[rest.bytes().take_while(|byte| b" :,".contains(byte)).count()..];
}
