//! Times each job beside its peers, in one run.

mod bgv_graph;
mod cfg_proto;
mod dwarf_stats;
mod jobs;
mod jvm_branches;
mod measure;
mod rvsdg_trace;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use irlens_report::Document;

use crate::workspace::{self, Tool};
use jobs::Bench;

#[derive(clap::Args)]
pub struct Options {
    /// The corpus: a folder with dwarf/, cfg/, bgv/, jvm/ and llvm/
    corpus: PathBuf,
    /// Time only these tools
    #[arg(long, value_enum)]
    tool: Vec<Tool>,
    /// Time only the jobs whose name contains this
    #[arg(long, default_value = "")]
    job: String,
    /// Where a peer or a large input is, such as bloaty=/opt/bin/bloaty
    #[arg(long, value_name = "NAME=PATH")]
    with: Vec<String>,
    /// Time the libraries' entry points instead of the binaries
    #[arg(long)]
    library: bool,
    /// The cargo profile to build in
    #[arg(long, default_value = "release")]
    profile: String,
}

pub fn run(options: &Options) -> Result<()> {
    let tools = if options.tool.is_empty() { &Tool::ALL[..] } else { &options.tool };
    if options.library {
        return time_libraries(tools, options);
    }
    for (&tool, binary) in tools.iter().zip(workspace::build(tools, &options.profile)?) {
        let mut bench = Bench::new(tool, binary, options)?;
        match tool {
            Tool::DwarfStats => dwarf_stats::run(&mut bench),
            Tool::CfgProto => cfg_proto::run(&mut bench),
            Tool::BgvGraph => bgv_graph::run(&mut bench),
            Tool::JvmBranches => jvm_branches::run(&mut bench),
            Tool::RvsdgTrace => rvsdg_trace::run(&mut bench),
        }?;
        let mut document = Document::new();
        document.heading(tool.name()).table(bench.into_table());
        document.write_markdown(&mut std::io::stdout())?;
        println!();
    }
    Ok(())
}

/// Runs each library's `benches/library.rs`, which finds the corpus in `IRLENS_CORPUS`.
fn time_libraries(tools: &[Tool], options: &Options) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(["bench", "--all-features", "--bench=library", "--profile", &options.profile]);
    cargo.args(tools.iter().map(|tool| format!("--package={}", tool.name())));
    cargo.args(["--", &options.job]).env("IRLENS_CORPUS", options.corpus.canonicalize()?);
    ensure!(cargo.status()?.success(), "a library's benchmark failed");
    Ok(())
}
