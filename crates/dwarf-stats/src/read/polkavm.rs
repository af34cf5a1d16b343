//! A finished PolkaVM blob, with the line table that `resolc -g` leaves in it.

use irlens_input::{Error, ErrorKind, Input, Result};
use polkavm_common::program::{
    FrameInfo, ProgramBlob, ProgramCounter, ProgramParseError, ProgramParts,
};

use super::sections::{FileSections, Section};
use crate::model::{CodeMap, Detail, Function, Location, Measure, Position, SourceFile};
use crate::source::{lookup, yul};

pub(super) fn read(map: &mut CodeMap, input: &Input) -> Result<()> {
    let (parts, blob) = parse(input)?;
    map.totals.measures = Measure::DeployedBlob;
    map.totals.deployed_bytes = Some(input.len() as u64 - line_table_bytes(&parts));
    map.totals.code_bytes = blob.code().len() as u64;
    map.sections.fill(0..blob.code().len() as u32, 0);
    map.section_names.push("instructions".into());

    if parts.debug_line_programs.is_empty() {
        let cause = "this blob has no line table; compile with `resolc -g`";
        map.notes.push(Error::new(ErrorKind::NotFound, cause).in_file(input.path()));
    } else if let Err(error) = read_line_table(map, &blob) {
        let cause = format!("damaged line table: {error}; its bytes count as unknown");
        let start = map.totals.deployed_bytes.unwrap_or_default() - 1;
        let error = Error::new(ErrorKind::Malformed, cause).at_offset(start);
        map.damage.push(error.in_file(input.path()));
        map.locations = Default::default();
    } else if map.detail == Detail::Functions
        && let Err(error) = name_functions(map)
    {
        map.notes.push(error.context("a blob's function names come from its Yul"));
    }
    Ok(())
}

pub(super) fn add_sections(file: &mut FileSections, input: &Input) -> Result<()> {
    let (parts, blob) = parse(input)?;
    let (code, bitmask) = (blob.code().len(), blob.bitmask().len());
    let sizes = [
        ("instructions", code),
        ("instruction bitmask", bitmask),
        ("jump table", parts.code_and_jump_table.len().saturating_sub(code + bitmask)),
        ("read-only data", parts.ro_data.len()),
        ("writable data", parts.rw_data.len()),
        ("imports", parts.import_offsets.len() + parts.import_symbols.len()),
        ("exports", parts.exports.len()),
    ];
    file.sections.extend(sizes.map(|(name, bytes)| Section::plain(name, bytes as u64)));
    file.sections.push(Section::plain("line table (not deployed)", line_table_bytes(&parts)));
    file.deployed_bytes = Some(file.file_bytes - line_table_bytes(&parts));
    Ok(())
}

fn parse(bytes: &[u8]) -> Result<(ProgramParts, ProgramBlob)> {
    let unreadable = |error: ProgramParseError| {
        Error::new(ErrorKind::Malformed, format!("unreadable PolkaVM blob: {error}")).at_offset(0)
    };
    let parts = ProgramParts::from_bytes(bytes.to_vec().into()).map_err(unreadable)?;
    Ok((parts.clone(), ProgramBlob::from_parts(parts).map_err(unreadable)?))
}

/// The size of the debug sections. Each starts with its number, and its length at 7 bits a byte.
fn line_table_bytes(parts: &ProgramParts) -> u64 {
    [&parts.debug_strings, &parts.debug_line_programs, &parts.debug_line_program_ranges]
        .into_iter()
        .filter(|section| !section.is_empty())
        .map(|section| 1 + u64::from(section.len().ilog2() / 7 + 1) + section.len() as u64)
        .sum()
}

fn read_line_table(map: &mut CodeMap, blob: &ProgramBlob) -> Result<(), ProgramParseError> {
    let code_end = blob.code().len() as u32;
    let (mut offset, mut last_program) = (0, None);
    while offset < code_end {
        let program = blob.get_debug_line_program_at(ProgramCounter(offset))?;
        offset += 1;
        let Some(mut program) = program else { continue };
        if last_program >= Some(program.entry_index()) {
            continue;
        }
        last_program = Some(program.entry_index());
        while let Some(region) = program.run()? {
            let range = region.instruction_range();
            let bytes = range.start.0..range.end.0.min(code_end);
            offset = offset.max(bytes.end);
            if let Some(frame) = region.frames().last()
                && let Some(location) = location_of(map, &frame)?
            {
                map.locations.fill(bytes, location);
            }
        }
    }
    Ok(())
}

fn location_of(
    map: &mut CodeMap,
    frame: &FrameInfo,
) -> Result<Option<Location>, ProgramParseError> {
    let position =
        Position { line: frame.line().unwrap_or(0), column: frame.column().unwrap_or(0) };
    Ok(frame.path()?.map(|path| Location { file: map.add_file(SourceFile::at(path)), position }))
}

/// The table's own function names are wrong, so each position gets the function around its text.
fn name_functions(map: &mut CodeMap) -> Result<()> {
    let (file, positions) = yul::exact_positions(map)?;
    let names: Vec<Option<String>> = lookup::find(&map.search, map.file(file), |source| {
        let program = yul::Program::parse(source.text())?;
        let anchors = program.anchors_at(&positions)?.into_iter();
        Ok(anchors.map(|anchor| Some(program.function_around(anchor?).into())).collect())
    })?;
    let mut frames = rustc_hash::FxHashMap::default();
    for span in map.locations.spans().to_vec().into_iter().filter(|span| span.value.file == file) {
        let index = positions.binary_search(&span.value.position);
        if let Some(name) = index.ok().and_then(|index| names[index].as_deref()) {
            let frame = *frames.entry(name).or_insert_with(|| {
                map.add_outer_frame(Function { name: Some(name.into()), ..Function::default() })
            });
            map.inline_frames.fill(span.start..span.end, frame);
        }
    }
    Ok(())
}
