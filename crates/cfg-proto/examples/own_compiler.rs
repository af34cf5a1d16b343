//! Another compiler's CFG goes in; the proto, a layout and its score come out.
//!
//! `cargo run -p cfg-proto --example own_compiler`

use std::io::{self, Write};

use cfg_proto::{
    BlockFlags, Clang, Directives, EdgeKind, Format, Layout, LayoutOptions, ProgramBuilder, layout,
    score,
};

/// The id and size of each block: a loop with an error path in the middle.
const BLOCKS: [(u32, u64); 5] = [(0, 12), (4, 20), (7, 90), (5, 31), (9, 6)];
/// Positions and counts.
const BRANCHES: [(usize, usize, u64); 4] = [(0, 1, 10), (1, 3, 5000), (3, 1, 4990), (3, 4, 10)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = ProgramBuilder::new();
    let parse = builder.add_function(0, ["parse"]);
    for (id, size) in BLOCKS {
        builder.add_block(parse, id, size, BlockFlags::default())?;
    }
    for (from, to, count) in BRANCHES {
        builder.add_edge(parse.block(from), parse.block(to), count, EdgeKind::Branch);
    }
    let next_token = builder.add_function(1, ["next_token"]);
    let entry = builder.add_block(
        next_token,
        0,
        48,
        BlockFlags { has_return: true, ..BlockFlags::default() },
    )?;
    builder.add_edge(parse.block(1), entry, 5000, EdgeKind::Call);
    let program = builder.finish()?;

    let mut out = io::stdout().lock();
    program.write(Format::Text, &mut out)?;

    let options = LayoutOptions::default();
    let better = layout(&program, &options);
    Directives::new(&program, &better, Clang::default()).cc.write(&mut out)?;
    let [before, after] =
        [Layout::default(), better].map(|layout| score(&program, &layout, &options.weights).score);
    Ok(writeln!(out, "# score {before:.0} -> {after:.0}")?)
}
