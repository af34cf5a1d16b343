//! The functions of one unit, and the innermost inlined call at each of their bytes.

use std::collections::BinaryHeap;
use std::ops::Range;

use gimli::{DebuggingInformationEntry, constants};
use rustc_hash::FxHashMap;

use super::files::UsedFiles;
use super::function_names::EntryRef;
use super::line_table::open_program;
use super::unit::{Unit, UnitRoot};
use super::{DebugInfo, Fault, Slice, SplitFiles, Units};
use crate::limits::{MAX_INLINE_DEPTH, MAX_RANGES_PER_UNIT};
use crate::model::{
    CodeMap, Frame, FrameId, Function, FunctionId, Location, Position, SourceFile, Span,
};
use crate::read::CodeSpace;

/// All ids in it count from the start of the unit.
#[derive(Default)]
pub(super) struct InlineTree {
    pub root: UnitRoot,
    files: Vec<SourceFile>,
    functions: Vec<Function>,
    frames: Vec<Frame>,
    bodies: Vec<Body>,
}

/// The code of one function that is not inlined.
struct Body {
    ranges: Vec<Range<u32>>,
    /// The ranges of every frame in it; in the end, those of the innermost, in order.
    spans: Vec<Span<FrameId>>,
}

pub(super) fn read(
    info: &DebugInfo,
    units: &Units,
    split_files: &SplitFiles,
    offset: usize,
) -> Result<InlineTree, Fault> {
    let unit = units.open(offset)?;

    let (mut tree, call_files) = match &unit.root.split_file {
        _ if !unit.root.has_code => return Ok(InlineTree::default()),
        Some(name) => split_files.read(&units.dwarf, &unit, name, |units, unit| {
            TreeBuilder::build(info.code, units, unit)
        })?,
        None => TreeBuilder::build(info.code, units, &unit)?,
    };
    tree.root.line_table = unit.root.line_table;
    if !call_files.is_empty() {
        let table = unit.root.line_table.ok_or(Fault::Invalid("it has no line table"))?;
        let (program, directory) = open_program(info, table)?;
        tree.files = call_files.resolve(program.header(), directory, info.sections)?;
    }
    Ok(tree)
}

impl InlineTree {
    pub fn add_to(self, map: &mut CodeMap) {
        let files: Vec<_> = self.files.into_iter().map(|file| map.add_file(file)).collect();
        let functions: Vec<_> = self.functions.into_iter().map(|f| map.add_function(f)).collect();
        let first_frame = map.frames.len();
        let renumbered = |frame: FrameId| FrameId::new(first_frame + frame.index());
        map.frames.extend(self.frames.iter().map(|frame| Frame {
            function: functions[frame.function.index()],
            caller: frame.caller.map(renumbered),
            call: frame.call.map(|call| call.renumbered(&files)),
        }));
        for Body { ranges, mut spans } in self.bodies {
            spans.iter_mut().for_each(|span| span.value = renumbered(span.value));
            for range in ranges {
                map.inline_frames.claim(range, &spans);
            }
        }
    }
}

struct TreeBuilder<'u, 'a> {
    code: &'u CodeSpace,
    units: &'u Units<'a>,
    unit: &'u Unit<'a>,
    tree: InlineTree,
    call_files: UsedFiles,
    /// By the address of the unit and the offset of the entry that names them.
    function_ids: FxHashMap<(usize, usize), FunctionId>,
    range_count: usize,
    entry: DebuggingInformationEntry<Slice<'a>>,
    /// The code of `entry`.
    ranges: Vec<Range<u32>>,
}

/// Where an entry of the outline went.
#[derive(Clone, Copy)]
struct Placed {
    frame: FrameId,
    body: usize,
    depth: u32,
}

impl<'u, 'a> TreeBuilder<'u, 'a> {
    fn build(
        code: &'u CodeSpace,
        units: &'u Units<'a>,
        unit: &'u Unit<'a>,
    ) -> Result<(InlineTree, UsedFiles), Fault> {
        let mut builder = TreeBuilder {
            code,
            units,
            unit,
            tree: InlineTree { root: unit.root.clone(), ..InlineTree::default() },
            call_files: UsedFiles::default(),
            function_ids: FxHashMap::default(),
            range_count: 0,
            entry: DebuggingInformationEntry::null(),
            ranges: Vec::new(),
        };
        let entries = &unit.outline()?.code;
        let mut placed: Vec<Option<Placed>> = Vec::with_capacity(entries.len());
        for entry in entries {
            placed.push(match entry.caller.map(|caller| placed[caller]) {
                None => builder.add_function(entry.offset)?,
                Some(Some(caller)) => Some(builder.add_inlined(entry.offset, caller)?),
                Some(None) => None,
            });
        }
        for body in &mut builder.tree.bodies {
            body.spans = innermost(&mut body.spans);
        }
        Ok((builder.tree, builder.call_files))
    }

    /// Adds nothing for a function that the linker dropped.
    fn add_function(&mut self, offset: gimli::UnitOffset) -> Result<Option<Placed>, Fault> {
        self.read_entry(offset, true)?;
        if self.ranges.is_empty() {
            return Ok(None);
        }
        let body = self.tree.bodies.len();
        self.tree.bodies.push(Body { ranges: self.ranges.clone(), spans: Vec::new() });
        let function = self.function_at(EntryRef { units: self.units, unit: self.unit, offset })?;
        let frame = self.add_frame(body, Frame { function, caller: None, call: None });
        Ok(Some(Placed { frame, body, depth: 0 }))
    }

    fn add_inlined(&mut self, offset: gimli::UnitOffset, caller: Placed) -> Result<Placed, Fault> {
        if caller.depth == MAX_INLINE_DEPTH {
            return Err(Fault::Invalid("functions are inlined more than 10,000 deep"));
        }
        self.read_entry(offset, false)?;
        let mut origin = EntryRef { units: self.units, unit: self.unit, offset };
        let (mut file, mut line, mut column) = (None, 0, 0);
        for attribute in self.entry.attrs() {
            match attribute.name() {
                constants::DW_AT_abstract_origin => {
                    origin = origin.follow(attribute.raw_value())?
                }
                constants::DW_AT_call_file => file = attribute.udata_value(),
                constants::DW_AT_call_line => line = attribute.udata_value().unwrap_or(0),
                constants::DW_AT_call_column => column = attribute.udata_value().unwrap_or(0),
                _ => {}
            }
        }
        // Before DWARF 5, file 0 means none.
        let file = file.filter(|&file| file != 0 || self.unit.dwarf.header.version() >= 5);
        let position = Position::saturating(line, column);
        let call = file.map(|file| Location { file: self.call_files.id(file), position });
        let function = self.function_at(origin)?;
        let frame =
            self.add_frame(caller.body, Frame { function, caller: Some(caller.frame), call });
        Ok(Placed { frame, body: caller.body, depth: caller.depth + 1 })
    }

    fn read_entry(&mut self, offset: gimli::UnitOffset, is_function: bool) -> Result<(), Fault> {
        self.unit.dwarf.entries_raw(Some(offset))?.read_entry(&mut self.entry)?;
        self.ranges.clear();
        for range in self.units.dwarf.die_ranges(&self.unit.dwarf, &self.entry)? {
            let gimli::Range { begin, end } = range?;
            self.range_count += 1;
            if self.range_count > MAX_RANGES_PER_UNIT {
                return Err(Fault::Invalid("it has more than 33 million address ranges"));
            }
            if !(is_function && begin == 0 && !self.code.is_live_at_zero(end)) {
                self.ranges.extend(self.code.locate(begin..end).filter(|bytes| !bytes.is_empty()));
            }
        }
        Ok(())
    }

    fn add_frame(&mut self, body: usize, frame: Frame) -> FrameId {
        let value = FrameId::new(self.tree.frames.len());
        self.tree.frames.push(frame);
        let spans =
            self.ranges.iter().map(|range| Span { start: range.start, end: range.end, value });
        self.tree.bodies[body].spans.extend(spans);
        value
    }

    fn function_at(&mut self, entry: EntryRef<'u, 'a>) -> Result<FunctionId, Fault> {
        let key = (std::ptr::from_ref(entry.unit).addr(), entry.offset.0);
        if let Some(&id) = self.function_ids.get(&key) {
            return Ok(id);
        }
        let id = FunctionId::new(self.tree.functions.len());
        self.tree.functions.push(entry.function()?);
        self.function_ids.insert(key, id);
        Ok(id)
    }
}

/// Flattens overlapping spans. A frame comes after its caller, so the greatest id gets each byte.
///
/// Compilers do not always keep an inlined call within its caller's ranges, so nothing here
/// depends on the spans nesting.
fn innermost(spans: &mut [Span<FrameId>]) -> Vec<Span<FrameId>> {
    spans.sort_unstable_by_key(|span| span.start);
    let mut flat: Vec<Span<FrameId>> = Vec::with_capacity(spans.len());
    let mut waiting = spans.iter().peekable();
    let mut open = BinaryHeap::new();
    let mut start = 0;
    loop {
        while let Some(span) = waiting.next_if(|span| span.start <= start) {
            open.push((span.value, span.end));
        }
        while open.peek().is_some_and(|&(_, end)| end <= start) {
            open.pop();
        }
        let next_start = waiting.peek().map(|span| span.start);
        start = match (open.peek(), next_start) {
            (Some(&(value, end)), _) => {
                let end = next_start.map_or(end, |next| next.min(end));
                match flat.last_mut() {
                    Some(last) if last.value == value && last.end == start => last.end = end,
                    _ => flat.push(Span { start, end, value }),
                }
                end
            }
            (None, Some(next)) => next,
            (None, None) => return flat,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_goes_to_the_last_frame_that_has_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let mut spans = Vec::new();
            for _ in 0..random.usize(..10) {
                let (start, value) = (random.u32(..40), FrameId::new(random.usize(..6)));
                spans.push(Span { start, end: start + random.u32(1..20), value });
            }
            let flat = innermost(&mut spans);
            assert!(flat.is_sorted_by(|a, b| a.end <= b.start));
            for byte in 0..60 {
                let last_at = |spans: &[Span<FrameId>]| {
                    let around = spans.iter().filter(|span| (span.start..span.end).contains(&byte));
                    around.map(|span| span.value).max()
                };
                assert_eq!(last_at(&flat), last_at(&spans));
            }
        }
    }
}
