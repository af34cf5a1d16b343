//! Turns the schemas in `proto/` into the Rust that cfg-proto has committed.

use std::fs;

use anyhow::{Result, ensure};

use crate::workspace::root;

const GENERATED: &str = "crates/cfg-proto/src/generated";

#[derive(clap::Args)]
pub struct Options {
    /// Change nothing, and fail if the committed code is stale
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let schemas = root().join("proto");
    let mut files: Vec<_> =
        fs::read_dir(&schemas)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.sort();
    let fresh = tempfile::tempdir()?;
    prost_build::Config::new()
        .btree_map(["."])
        .out_dir(fresh.path())
        .compile_fds(protox::compile(files, [schemas])?)?;

    for entry in fs::read_dir(&fresh)? {
        let entry = entry?;
        let committed = root().join(GENERATED).join(entry.file_name());
        let code = fs::read_to_string(entry.path())?;
        if !fs::read_to_string(&committed).is_ok_and(|old| old.lines().eq(code.lines())) {
            ensure!(!options.check, "{} is stale: run `cargo xtask codegen`", committed.display());
            fs::create_dir_all(root().join(GENERATED))?;
            fs::write(committed, code)?;
        }
    }
    Ok(())
}
