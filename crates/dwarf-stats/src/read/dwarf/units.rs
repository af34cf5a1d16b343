//! All the units of one file, for following references between them.

use std::sync::OnceLock;

use gimli::{DebugAranges, Dwarf, Section};
use irlens_input::Result;

use super::unit::Unit;
use super::{DebugSections, Fault, Slice, contributions};

pub(super) struct Units<'a> {
    pub dwarf: Dwarf<Slice<'a>>,
    /// The units that `dwz` moved to a file of their own.
    pub supplement: Option<Box<Units<'a>>>,
    offsets: Vec<usize>,
    /// Only the units that others refer to are kept open.
    referred_to: Vec<OnceLock<Box<Result<Unit<'a>, Fault>>>>,
}

impl<'a> Units<'a> {
    pub fn load(
        sections: &'a DebugSections,
        supplement: Option<&'a DebugSections>,
    ) -> Result<Units<'a>> {
        let mut dwarf = Dwarf::load(|id| sections.get(id))?;
        let Some(supplement) = supplement else { return Ok(Units::new(dwarf)) };
        dwarf.load_sup(|id| supplement.get(id))?;
        Ok(Units {
            supplement: Some(Box::new(Units::load(supplement, None)?)),
            ..Units::new(dwarf)
        })
    }

    pub fn new(dwarf: Dwarf<Slice<'a>>) -> Units<'a> {
        let section = *dwarf.debug_info.reader();
        let offsets = contributions(section, || units_with_addresses(&dwarf.debug_aranges));
        let referred_to = offsets.iter().map(|_| OnceLock::new()).collect();
        Units { dwarf, supplement: None, offsets, referred_to }
    }

    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    pub fn open(&self, offset: usize) -> Result<Unit<'a>, Fault> {
        Unit::open(&self.dwarf, offset)
    }

    /// The unit that holds the entry at `offset` in the section.
    pub fn containing(&self, offset: usize) -> Result<&Unit<'a>, Fault> {
        let index = self.offsets.partition_point(|&start| start <= offset).checked_sub(1);
        let index = index.ok_or(Fault::Invalid("a reference leads to no unit"))?;
        let unit = self.referred_to[index].get_or_init(|| Box::new(self.open(self.offsets[index])));
        (**unit).as_ref().map_err(Fault::clone)
    }
}

fn units_with_addresses(aranges: &DebugAranges<Slice>) -> Vec<usize> {
    aranges.headers().map_while(Result::ok).map(|header| header.debug_info_offset().0).collect()
}
