//! From a binary's map and its profiles to a [`Program`].

mod addresses;
mod attribute;
mod estimate;

use rustc_hash::FxHashSet;

use self::attribute::MapEdge;
use crate::{
    Binary, Error, ErrorKind, FunctionRef, MappedFunction, Profile, Program, ProgramBuilder, Result,
};

/// The CFGs of the functions of `binary` that ran, with the edges of all `profiles` added up.
///
/// With no profile it gives every function, and edges where the map has them. A function's index
/// is its position in the map.
pub fn build(binary: &Binary, profiles: &[Profile]) -> Result<Program> {
    let functions = binary.map()?;
    if functions.iter().any(|function| function.blocks().next().is_none()) {
        let cause =
            "the map omits its blocks; compile without -basic-block-address-map-skip-bb-entries";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    }
    if profiles.is_empty() {
        let mut edges = Vec::new();
        for (index, function) in functions.iter().enumerate() {
            estimate::add_edges(index, function, &mut edges)?;
        }
        return assemble(functions, &vec![true; functions.len()], &edges);
    }
    if binary.segments.is_empty() {
        return Err(Error::new(
            ErrorKind::Mismatch,
            "an object has no addresses; give the linked binary that was profiled",
        ));
    }
    let spans = addresses::spans(functions);
    let mut edges = Vec::new();
    for profile in profiles {
        let counts =
            attribute::attribute(&spans, profile).map_err(|error| match &profile.file {
                Some(file) => error.in_file(file),
                None => error,
            })?;
        edges.extend(counts.iter());
    }
    assemble(functions, &functions_to_keep(functions, &edges), &edges)
}

/// Those that ran, and their namesakes: layout and merging must know that a name is shared.
fn functions_to_keep(functions: &[MappedFunction], edges: &[(MapEdge, u64)]) -> Vec<bool> {
    let mut ran = vec![false; functions.len()];
    for &((source, sink, _), _) in edges {
        (ran[source.0], ran[sink.0]) = (true, true);
    }
    let functions = || functions.iter().zip(&ran);
    let names: FxHashSet<_> =
        functions().filter(|(_, ran)| **ran).flat_map(|(function, _)| &function.names).collect();
    functions()
        .map(|(function, &ran)| ran || function.names.iter().any(|name| names.contains(name)))
        .collect()
}

fn assemble(
    functions: &[MappedFunction],
    is_kept: &[bool],
    edges: &[(MapEdge, u64)],
) -> Result<Program> {
    let mut builder = ProgramBuilder::new();
    let added = functions.iter().zip(is_kept).zip(0..).map(|((function, is_kept), index)| {
        is_kept.then(|| add_function(&mut builder, index, function)).transpose()
    });
    let added: Vec<Option<FunctionRef>> = added.collect::<Result<_>>()?;
    for &((source, sink, kind), weight) in edges {
        if let (Some(from), Some(to)) = (added[source.0], added[sink.0]) {
            builder.add_edge(from.block(source.1), to.block(sink.1), weight, kind);
        }
    }
    builder.finish()
}

fn add_function(
    builder: &mut ProgramBuilder,
    index: u32,
    mapped: &MappedFunction,
) -> Result<FunctionRef> {
    let function = builder.add_function(index, mapped.names.iter().cloned());
    builder.set_section(function, mapped.section.clone());
    for block in mapped.blocks() {
        let added = builder.add_block(function, block.id, block.size.into(), block.flags)?;
        builder.set_hash(added, block.hash);
    }
    Ok(function)
}
