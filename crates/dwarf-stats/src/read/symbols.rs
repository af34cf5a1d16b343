//! Symbols, as ranges that do not overlap.

use std::borrow::Cow;
use std::ops::Range;

use object::{
    Architecture, BinaryFormat, Object, ObjectSection, ObjectSymbol, SectionIndex, SymbolKind,
};
use rustc_hash::FxHashMap;

use super::Image;
use super::code_space::is_code;

pub(super) struct Symbol<'a> {
    pub name: Cow<'a, str>,
    pub section: SectionIndex,
    pub addresses: Range<u64>,
    pub in_code: bool,
    pub is_function: bool,
}

/// The symbols of `image`, by section and address; from its debug file if it was stripped.
///
/// Of several at one address a global one is kept. One without a size, as all are in Mach-O and
/// COFF, reaches to the next.
pub(super) fn of<'a>(image: &Image<'a>, debug_image: Option<&Image<'a>>) -> Vec<Symbol<'a>> {
    let is_stripped = image.file.symbols().next().is_none();
    let owner = debug_image.filter(|debug| is_stripped && debug.file.symbols().next().is_some());
    let owner = owner.unwrap_or(image);
    let tables = owner.file.symbols().chain(owner.file.dynamic_symbols());
    let mut listed: Vec<(Symbol, bool)> = tables
        .filter_map(|symbol| Some((listed_symbol(&owner.file, &symbol)?, symbol.is_local())))
        .collect();
    listed.sort_by_key(|(symbol, is_local)| {
        (symbol.section.0, symbol.addresses.start, symbol.addresses.is_empty(), *is_local)
    });
    let mut symbols = without_overlaps(&owner.file, listed.into_iter().map(|(symbol, _)| symbol));
    renumber_sections(&mut symbols, owner, image);
    symbols
}

fn listed_symbol<'a>(
    file: &object::File<'a>,
    symbol: &object::Symbol<'a, '_>,
) -> Option<Symbol<'a>> {
    let section = symbol.section_index()?;
    let mut name = symbol.name_bytes().ok().filter(|name| !name.is_empty())?;
    let is_function = symbol.kind() == SymbolKind::Text;
    let is_marker = symbol.size() == 0
        && [&b"."[..], b"$", b"ltmp"].iter().any(|prefix| name.starts_with(prefix));
    if is_marker || matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File) {
        return None;
    }
    if file.format() == BinaryFormat::MachO {
        name = name.strip_prefix(b"_").unwrap_or(name);
    }
    let section_header = file.section_by_index(section).ok()?;
    let start = match symbol.address() {
        // Bit 0 marks a Thumb function.
        address if is_function && file.architecture() == Architecture::Arm => address & !1,
        address => address,
    };
    Some(Symbol {
        name: String::from_utf8_lossy(name),
        section,
        addresses: start..start.checked_add(symbol.size())?,
        in_code: is_code(&section_header),
        is_function,
    })
}

fn without_overlaps<'a>(
    file: &object::File,
    sorted: impl Iterator<Item = Symbol<'a>>,
) -> Vec<Symbol<'a>> {
    let mut kept: Vec<Symbol> = Vec::new();
    let mut last_is_unsized = false;
    for mut symbol in sorted {
        let Ok(section) = file.section_by_index(symbol.section) else { continue };
        let section_end = section.address().saturating_add(section.size());
        let is_unsized = symbol.addresses.is_empty();
        let mut free_from = section.address();
        if let Some(last) = kept.last_mut().filter(|last| last.section == symbol.section) {
            if last_is_unsized && last.addresses.start < symbol.addresses.start {
                last.addresses.end = last.addresses.end.min(symbol.addresses.start);
            }
            free_from = last.addresses.end;
        }
        let Range { start, end } = symbol.addresses;
        symbol.addresses = match is_unsized {
            true if start < free_from => continue,
            true => start..section_end,
            false => start.max(free_from)..end.min(section_end),
        };
        if !symbol.addresses.is_empty() {
            last_is_unsized = is_unsized;
            kept.push(symbol);
        }
    }
    kept
}

/// Stripping a file can shift the numbers of its sections, so those of a debug file are matched up.
fn renumber_sections(symbols: &mut Vec<Symbol>, from: &Image, to: &Image) {
    if std::ptr::eq(from, to) {
        return;
    }
    let identity = |image: &Image, section: &object::Section| {
        (image.section_name(section.index()), section.address())
    };
    let targets: FxHashMap<_, _> =
        to.file.sections().map(|section| (identity(to, &section), section.index())).collect();
    let numbers: FxHashMap<_, _> = (from.file.sections())
        .filter_map(|section| Some((section.index(), *targets.get(&identity(from, &section))?)))
        .collect();
    symbols.retain_mut(|symbol| {
        numbers.get(&symbol.section).map(|&index| symbol.section = index).is_some()
    });
}
