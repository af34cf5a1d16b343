//! BOLT's two text profiles.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use super::lines::{Line, Lines, number};
use super::{BetweenBranches, Counts, OUTSIDE, Profile, no_branches, of_another_binary};
use crate::{Binary, Result, Symbol};

/// Reads `B from to count mispredicts`, `f from to count`, and the traces that join the two.
pub(super) fn read_pre_aggregated(
    mut lines: Lines<impl BufRead>,
    binary: &Binary,
) -> Result<Profile> {
    let build_id: String = binary.build_id.iter().map(|byte| format!("{byte:02x}")).collect();
    let address = |line: &mut Line| {
        line.field("an address", |word| match memchr::memchr(b':', word) {
            Some(colon) if &word[..colon] == build_id.as_bytes() => number(&word[colon + 1..], 16),
            Some(_) => Some(OUTSIDE),
            None => number(word, 16),
        })
    };
    let (mut branches, mut runs) = (Counts::default(), Counts::default());
    while let Some(mut line) = lines.next()? {
        match line.word() {
            b"B" => branches.add((address(&mut line)?, address(&mut line)?), line.count()?),
            b"F" | b"f" | b"r" => {
                runs.add((address(&mut line)?, address(&mut line)?), line.count()?)
            }
            b"T" | b"R" => {
                let (from, to, end) =
                    (address(&mut line)?, address(&mut line)?, address(&mut line)?);
                let count = line.count()?;
                branches.add((from, to), count);
                runs.add((to, end), count);
            }
            b"E" | b"S" => {}
            _ => return Err(line.error("expected one of BOLT's records B, F, f, T, R, r, E and S")),
        }
    }
    let between = match runs.is_empty() {
        true => BetweenBranches::NotTaken(Counts::default()),
        false => BetweenBranches::Runs(runs),
    };
    Ok(Profile::new(branches, between))
}

/// Reads `1 function offset 1 function offset mispredicts count`. Fall-throughs are listed too.
pub(super) fn read_fdata(mut lines: Lines<impl BufRead>, binary: &Binary) -> Result<Profile> {
    let mut symbols = Symbols::new(binary);
    let mut branches = Counts::default();
    while let Some(mut line) = lines.next()? {
        match line.rest {
            [b'3'..=b'5', b' ', ..] => {} // A memory access.
            b"boltedcollection" => {}
            header if header.starts_with(b"no_lbr") => {
                return Err(no_branches("the profile has samples but no branches"));
            }
            _ => {
                let (from, to) = (symbols.location(&mut line)?, symbols.location(&mut line)?);
                let _mispredicts = line.count()?;
                let count = line.count()?;
                if (from, to) != (OUTSIDE, OUTSIDE) {
                    branches.add((from, to), count);
                }
            }
        }
    }
    if symbols.unknown > symbols.known {
        return Err(of_another_binary("most of its functions are not in this one"));
    }
    Ok(Profile::new(branches, BetweenBranches::Listed))
}

struct Symbols<'a> {
    /// Static functions can share a name; each list is by rising address.
    by_name: FxHashMap<&'a [u8], Vec<&'a Symbol>>,
    known: u64,
    unknown: u64,
}

impl<'a> Symbols<'a> {
    fn new(binary: &'a Binary) -> Symbols<'a> {
        let mut by_name: FxHashMap<&[u8], Vec<&Symbol>> = FxHashMap::default();
        for symbol in &binary.symbols {
            by_name.entry(&symbol.name).or_default().push(symbol);
        }
        Symbols { by_name, known: 0, unknown: 0 }
    }

    fn location(&mut self, line: &mut Line) -> Result<u64> {
        let is_symbol =
            line.field("0, 1 or 2", |word| number(word, 3).filter(|&kind| kind < 3))? != 0;
        let name = line.word();
        let offset = line.field("an offset", |word| number(word, 16))?;
        if !is_symbol || name.ends_with(b"@PLT") {
            return Ok(OUTSIDE);
        }
        let address = self.find(name).and_then(|symbol| symbol.address.checked_add(offset));
        *(if address.is_some() { &mut self.known } else { &mut self.unknown }) += 1;
        Ok(address.unwrap_or(OUTSIDE))
    }

    /// BOLT calls the Nth local function of a name `name/N`, or `name/file/N` within its file.
    fn find(&self, name: &[u8]) -> Option<&Symbol> {
        let mut parts = name.split(|&byte| byte == b'/');
        let candidates = self.by_name.get(parts.next()?)?;
        match (&candidates[..], parts.next(), parts.next()) {
            ([only], ..) => Some(only),
            (_, Some(rank), None) => {
                candidates.get((number(rank, 10)? as usize).checked_sub(1)?).copied()
            }
            _ => None,
        }
    }
}
