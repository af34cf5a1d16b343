//! Checks the binaries against the expected results of a corpus.

mod bgv_graph;
mod cfg_proto;
mod dwarf_stats;
mod jvm_branches;
mod rvsdg_trace;
mod suite;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::workspace::{self, Tool};
use suite::Suite;

#[derive(clap::Args)]
pub struct Options {
    /// The corpus: a folder with dwarf/, cfg/, bgv/, jvm/ and llvm/
    corpus: PathBuf,
    /// Check only these tools
    #[arg(long, value_enum)]
    tool: Vec<Tool>,
    /// Check only the cases whose name contains this
    #[arg(long, default_value = "")]
    case: String,
    /// The cargo profile to build the binaries in
    #[arg(long, default_value = "release")]
    profile: String,
}

pub fn run(options: &Options) -> Result<()> {
    let tools = if options.tool.is_empty() { &Tool::ALL[..] } else { &options.tool };
    let (mut passed, mut failed) = (0, 0);
    for (&tool, binary) in tools.iter().zip(workspace::build(tools, &options.profile)?) {
        let corpus = options.corpus.join(tool.folder());
        let corpus = corpus.canonicalize().with_context(|| corpus.display().to_string())?;
        let mut suite = Suite::new(binary, corpus, &options.case)?;
        match tool {
            Tool::DwarfStats => dwarf_stats::check(&mut suite),
            Tool::CfgProto => cfg_proto::check(&mut suite),
            Tool::BgvGraph => bgv_graph::check(&mut suite),
            Tool::JvmBranches => jvm_branches::check(&mut suite),
            Tool::RvsdgTrace => rvsdg_trace::check(&mut suite),
        }?;
        let tally = suite.finish();
        let name = tool.name();
        println!(
            "{name}: {} agree, {} known differences, {} wrong",
            tally.agreed, tally.known, tally.wrong
        );
        passed += tally.agreed + tally.known;
        failed += tally.wrong;
    }
    println!("conform: {passed} passed, {failed} failed");
    ensure!(failed == 0, "the tools and the corpus disagree");
    ensure!(passed > 0, "no case was checked");
    Ok(())
}
