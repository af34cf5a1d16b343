//! Which addresses are code, and their numbers in a [`Layer`](crate::model::Layer).

use std::ops::Range;

use irlens_input::{ErrorKind, Result};
use object::{
    BinaryFormat, Object, ObjectKind, ObjectSection, SectionFlags, SectionIndex, SectionKind, elf,
    macho,
};
use rustc_hash::FxHashMap;

use super::{Image, Symbol};
use crate::limits::MAX_CODE_BYTES;

/// Placed sections are this far from 0 and from each other, so that an address names only one.
const PLACEMENT_GAP: u64 = 16;

pub(super) struct CodeSpace {
    /// By address.
    sections: Vec<CodeSection>,
    /// In an ELF or COFF object every section starts at 0. Like a linker, we move each by this much.
    placement: FxHashMap<SectionIndex, u64>,
    linked: bool,
    /// The address ranges of the symbols of code, in order, if code starts at address 0.
    functions: Vec<Range<u64>>,
}

pub(super) struct CodeSection {
    pub index: SectionIndex,
    pub bytes: Range<u32>,
    address: u64,
}

impl CodeSpace {
    /// Numbers the code of `image` from `first_byte` on.
    pub fn of(image: &Image, first_byte: u32) -> Result<CodeSpace> {
        let linked = image.file.kind() != ObjectKind::Relocatable;
        let needs_placing =
            !linked && matches!(image.file.format(), BinaryFormat::Elf | BinaryFormat::Coff);
        let (mut sections, mut placement) = (Vec::new(), FxHashMap::default());
        let mut start = first_byte;
        for section in image.file.sections().filter(is_code) {
            let end = u64::from(start).saturating_add(section.size());
            if end > MAX_CODE_BYTES {
                return Err(image.error(ErrorKind::Limit, "more than 4 GiB of code").at_offset(0));
            }
            let (index, mut address) = (section.index(), section.address());
            if needs_placing {
                let placed =
                    u64::from(start - first_byte) + PLACEMENT_GAP * (sections.len() as u64 + 1);
                placement.insert(index, placed.wrapping_sub(address));
                address = placed;
            }
            sections.push(CodeSection { index, bytes: start..end as u32, address });
            start = end as u32;
        }
        sections.retain(|section| !section.bytes.is_empty());
        sections.sort_by_key(|section| section.address);
        Ok(CodeSpace { sections, placement, linked, functions: Vec::new() })
    }

    /// Takes note of the symbols that [`CodeSpace::is_live_at_zero`] goes by.
    pub fn with_symbols(mut self, symbols: &[Symbol]) -> CodeSpace {
        if self.starts_at_zero() {
            let functions = symbols.iter().filter(|symbol| symbol.is_function);
            self.functions = functions.map(|symbol| symbol.addresses.clone()).collect();
            self.functions.sort_by_key(|range| range.start);
        }
        self
    }

    pub fn sections(&self) -> &[CodeSection] {
        &self.sections
    }

    pub fn is_linked(&self) -> bool {
        self.linked
    }

    /// Whether real code lies at address 0, where linkers also point the code that they drop.
    pub fn starts_at_zero(&self) -> bool {
        self.linked && self.sections.first().is_some_and(|section| section.address == 0)
    }

    /// Whether what claims the addresses from 0 to `end` fits the functions that are there.
    pub fn is_live_at_zero(&self, end: u64) -> bool {
        self.functions.first().is_none_or(|first| {
            first.start == 0 && self.functions.binary_search_by_key(&end, |range| range.end).is_ok()
        })
    }

    /// What to add to an address in `section`, so that [`CodeSpace::locate`] takes it.
    pub fn placement(&self, section: SectionIndex) -> u64 {
        self.placement.get(&section).copied().unwrap_or(0)
    }

    /// The bytes at `addresses`, if those lie wholly inside one code section.
    pub fn locate(&self, addresses: Range<u64>) -> Option<Range<u32>> {
        let after = self.sections.partition_point(|section| section.address <= addresses.start);
        let section = &self.sections[after.checked_sub(1)?];
        let byte = |address: u64| section.bytes.start + (address - section.address) as u32;
        let inside = addresses.start <= addresses.end
            && addresses.end - section.address <= section.bytes.len() as u64;
        inside.then(|| byte(addresses.start)..byte(addresses.end))
    }

    pub fn locate_symbol(&self, symbol: &Symbol) -> Option<Range<u32>> {
        let placed = |address: u64| address.wrapping_add(self.placement(symbol.section));
        let addresses = placed(symbol.addresses.start)..placed(symbol.addresses.end);
        self.locate(addresses).filter(|_| symbol.in_code)
    }
}

pub(super) fn is_code(section: &object::Section) -> bool {
    match section.flags() {
        SectionFlags::Elf { sh_flags, .. } => sh_flags.contains(elf::SHF_EXECINSTR),
        SectionFlags::MachO { flags, .. } => {
            flags.contains(macho::S_ATTR_PURE_INSTRUCTIONS)
                || flags.contains(macho::S_ATTR_SOME_INSTRUCTIONS)
        }
        _ => section.kind() == SectionKind::Text,
    }
}
