//! Which file each process had at each address.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::profile::of_another_binary;
use crate::{Binary, Name, Result};

const STORED_BUILD_ID_BYTES: usize = 20;

/// A byte of a mapped file: the file's number in the high bits, the offset in the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Location(u64);

impl Location {
    const OFFSET_BITS: u32 = 40;
    const UNMAPPED: Location = Location(u64::MAX);

    pub fn file(self) -> usize {
        (self.0 >> Location::OFFSET_BITS) as usize
    }

    pub fn offset(self) -> u64 {
        self.0 & ((1 << Location::OFFSET_BITS) - 1)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mapping {
    start: u64,
    length: u64,
    first: u64,
}

#[derive(Default)]
pub(super) struct Mappings {
    /// Each file's number, by its path and by its build id if the mapping gave one.
    files: FxHashMap<(Name, Vec<u8>), usize>,
    build_ids: FxHashMap<Name, Vec<u8>>,
    processes: FxHashMap<i32, BTreeMap<u64, Mapping>>,
}

impl Mappings {
    pub fn map(
        &mut self,
        process: i32,
        [start, length, offset]: [u64; 3],
        path: &[u8],
        build_id: Vec<u8>,
    ) {
        let next_number = self.files.len();
        let file = *self.files.entry((path.into(), build_id)).or_insert(next_number);
        let mappings = self.processes.entry(process).or_default();
        mappings.extract_if(start..start.saturating_add(length), |_, _| true).for_each(drop);
        if offset.saturating_add(length) >> Location::OFFSET_BITS == 0 {
            mappings.insert(
                start,
                Mapping { start, length, first: (file as u64) << Location::OFFSET_BITS | offset },
            );
        }
    }

    pub fn fork(&mut self, parent: i32, child: i32) {
        if parent != child {
            let inherited = self.processes.get(&parent).cloned().unwrap_or_default();
            self.processes.insert(child, inherited);
        }
    }

    pub fn exec(&mut self, process: i32) {
        self.processes.remove(&process);
    }

    pub fn set_build_id(&mut self, path: &[u8], build_id: &[u8]) {
        self.build_ids.insert(path.into(), build_id.to_vec());
    }

    /// Translates the addresses of one process. Neighbours are mostly in the same mapping.
    pub fn locator(&self, process: i32) -> impl FnMut(u64) -> Location {
        let mappings = self.processes.get(&process);
        let mut last = Mapping::default();
        move |address| {
            if address.wrapping_sub(last.start) >= last.length {
                let below = mappings.and_then(|mappings| mappings.range(..=address).next_back());
                match below.filter(|(start, mapping)| address - **start < mapping.length) {
                    Some((_, mapping)) => last = *mapping,
                    None => return Location::UNMAPPED,
                }
            }
            Location(last.first + address.wrapping_sub(last.start))
        }
    }

    /// The numbers of the files that are `binary`: by build id where both have one, else by name.
    pub fn files_of(&self, binary: &Binary) -> Result<Vec<usize>> {
        let own_id = comparable(&binary.build_id);
        let (mut found, mut namesake) = (Vec::new(), None);
        for ((path, mapped_id), &number) in &self.files {
            let id = comparable(
                self.build_ids.get(path).filter(|_| mapped_id.is_empty()).unwrap_or(mapped_id),
            );
            let has_same_name =
                path.rsplit(|&byte| byte == b'/').next() == Some(binary.file_name.as_bytes());
            let is_same =
                if id.is_empty() || own_id.is_empty() { has_same_name } else { id == own_id };
            if is_same {
                found.push(number);
            } else if has_same_name {
                namesake = namesake.max(Some(id));
            }
        }
        let hex = |id: &[u8]| id.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        match namesake {
            _ if !found.is_empty() => Ok(found),
            Some(id) => Err(of_another_binary(format_args!(
                "its build id is {}, not {}",
                hex(id),
                hex(own_id)
            ))),
            None => Err(of_another_binary("no file in it has this build id or name")),
        }
    }
}

/// perf cuts a build id to 20 bytes, and pads a shorter one with zeros.
fn comparable(id: &[u8]) -> &[u8] {
    let stored = &id[..id.len().min(STORED_BUILD_ID_BYTES)];
    &stored[..stored.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
