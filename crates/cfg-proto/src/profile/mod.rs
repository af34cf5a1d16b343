//! Each format of profile, read into counts by link-time address.

mod bolt;
mod callgrind;
mod frequencies;
mod lines;
#[cfg(feature = "perf")]
mod perf;

use std::hash::Hash;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use irlens_input::Stream;
use rustc_hash::FxHashMap;

use self::lines::Lines;
use crate::message::{has_control_bytes, without_byte_order_mark};
use crate::{Binary, Error, ErrorKind, Result};

/// Stands for every address that is not in the binary.
pub(crate) const OUTSIDE: u64 = u64::MAX;

const SNIFFED_BYTES: u64 = 4096;

/// What one run of a binary did, by link-time address.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Taken branches, calls and returns, by source and target.
    pub(crate) branches: Counts<(u64, u64)>,
    pub(crate) between: BetweenBranches,
    pub(crate) file: Option<PathBuf>,
}

/// What a profile says of the code that ran between taken branches.
#[derive(Clone, Debug)]
pub(crate) enum BetweenBranches {
    /// How often the code ran straight from one address to another.
    Runs(Counts<(u64, u64)>),
    /// How often each instruction ran.
    Instructions(Counts<u64>),
    /// How often conditional branches fell through. The rest follows from the flow.
    NotTaken(Counts<u64>),
    /// Most fall-throughs are among the branches, but whole functions may be missing.
    Listed,
}

#[derive(Clone, Debug)]
pub(crate) struct Counts<K>(FxHashMap<K, u64>);

impl<K> Default for Counts<K> {
    fn default() -> Counts<K> {
        Counts(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash> Counts<K> {
    #[inline]
    pub fn add(&mut self, key: K, count: u64) {
        if count > 0 {
            let total = self.0.entry(key).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn get(&self, key: K) -> u64 {
        self.0.get(&key).copied().unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, u64)> {
        self.0.iter().map(|(&key, &count)| (key, count))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K: Copy + Eq + Hash> FromIterator<(K, u64)> for Counts<K> {
    fn from_iter<I: IntoIterator<Item = (K, u64)>>(items: I) -> Counts<K> {
        let mut counts = Counts::default();
        items.into_iter().for_each(|(key, count)| counts.add(key, count));
        counts
    }
}

impl Profile {
    /// Reads a file, or standard input for `-`, as [`Profile::read`] does.
    pub fn open(path: impl AsRef<Path>, binary: &Binary) -> Result<Profile> {
        let path = path.as_ref();
        let profile =
            Profile::read(Stream::open(path)?, binary).map_err(|error| error.in_file(path))?;
        Ok(Profile { file: Some(path.to_owned()), ..profile })
    }

    /// Streams a profile of `binary`, whose content tells its format: perf.data with branch stacks
    /// (feature `perf`), callgrind, BOLT's `.fdata` or pre-aggregated text, or Propeller's branch
    /// frequencies in binary or text.
    pub fn read(mut source: impl BufRead, binary: &Binary) -> Result<Profile> {
        let mut start = Vec::new();
        source.by_ref().take(SNIFFED_BYTES).read_to_end(&mut start)?;
        let start = without_byte_order_mark(&start);
        let whole = start.chain(source);
        let profile = match sniff(start)? {
            #[cfg(feature = "perf")]
            ProfileFormat::Perf => perf::read(whole, binary),
            #[cfg(not(feature = "perf"))]
            ProfileFormat::Perf => {
                Err(Error::new(ErrorKind::Unsupported, "perf.data needs the feature `perf`"))
            }
            ProfileFormat::Callgrind => callgrind::read(Lines::new(whole), binary),
            ProfileFormat::Fdata => bolt::read_fdata(Lines::new(whole), binary),
            ProfileFormat::PreAggregated => bolt::read_pre_aggregated(Lines::new(whole), binary),
            ProfileFormat::BinaryFrequencies => frequencies::read_binary(whole),
            ProfileFormat::TextFrequencies => frequencies::read_text(whole),
        }?;
        if profile.branches.is_empty() {
            return Err(no_branches("the profile has no branches in this binary"));
        }
        Ok(profile)
    }

    fn new(branches: Counts<(u64, u64)>, between: BetweenBranches) -> Profile {
        Profile { branches, between, file: None }
    }
}

enum ProfileFormat {
    Perf,
    Callgrind,
    Fdata,
    PreAggregated,
    BinaryFrequencies,
    TextFrequencies,
}

fn sniff(start: &[u8]) -> Result<ProfileFormat> {
    let lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut content = lines.filter(|line| !line.is_empty() && !line.starts_with(b"#"));
    let first_word =
        content.next().and_then(|line| line.split(|byte| b" \t:{<".contains(byte)).next());
    Ok(match first_word.unwrap_or_default() {
        _ if start.starts_with(b"PERFILE2") || start.starts_with(b"2ELIFREP") => {
            ProfileFormat::Perf
        }
        _ if matches!(start, [0x0a | 0x12, ..]) && has_control_bytes(start) => {
            ProfileFormat::BinaryFrequencies
        }
        b"version" | b"creator" | b"pid" | b"cmd" | b"positions" | b"events" => {
            ProfileFormat::Callgrind
        }
        b"0" | b"1" | b"2" | b"3" | b"4" | b"5" | b"boltedcollection" | b"no_lbr" => {
            ProfileFormat::Fdata
        }
        b"B" | b"F" | b"f" | b"T" | b"R" | b"r" | b"E" | b"S" => ProfileFormat::PreAggregated,
        b"taken_counts" | b"not_taken_counts" => ProfileFormat::TextFrequencies,
        _ => {
            let cause = "not a profile: expected perf.data, callgrind, BOLT's .fdata or \
                pre-aggregated text, or Propeller's branch frequencies";
            return Err(Error::new(ErrorKind::Foreign, cause).at_offset(0));
        }
    })
}

fn no_branches(cause: &str) -> Error {
    let cure = "record with `cfg-proto record`, `perf record -j any,u`, or callgrind with \
        --collect-jumps=yes --dump-instr=yes --skip-plt=no";
    Error::new(ErrorKind::NotFound, format!("{cause}; {cure}"))
}

pub(crate) fn of_another_binary(evidence: impl std::fmt::Display) -> Error {
    let cure = "record this very build again, or give the binary that was profiled";
    Error::new(
        ErrorKind::Mismatch,
        format!("the profile is of another binary ({evidence}); {cure}"),
    )
}
