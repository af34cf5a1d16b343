//! A finished PolkaVM blob, with the line table that `resolc -g` leaves in it.

mod line_table;

use irlens_input::{Error, ErrorKind, Input, Result};
use polkavm_common::program::{ProgramBlob, ProgramParseError, ProgramParts};

use super::sections::{FileSections, Section};
use crate::model::{CodeMap, Detail, Function, Location, Measure, SourceFile, Span};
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
    } else if let Err(error) = add_locations(map, &parts, &blob) {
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

fn add_locations(
    map: &mut CodeMap,
    parts: &ProgramParts,
    blob: &ProgramBlob,
) -> Result<(), &'static str> {
    let code_end = blob.code().len() as u32;
    for Span { start, end, value: frame } in
        line_table::regions(&parts.debug_line_program_ranges, &parts.debug_line_programs)?
    {
        let path = blob.get_debug_string(frame.path).map_err(|_| "a path is unreadable")?;
        if !path.is_empty() {
            let file = map.add_file(SourceFile::at(path));
            let location = Location { file, position: frame.position };
            map.locations.fill(start..end.min(code_end), location);
        }
    }
    Ok(())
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
