//! A tour of the five tools on the samples.

mod bgv_graph;
mod cfg_proto;
mod dwarf_stats;
mod jvm_branches;
mod rvsdg_trace;

use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, Tool, root};

/// One command of the tour, run from the root of the repository.
pub struct Step {
    /// The question that the command answers.
    pub shows: &'static str,
    /// What follows the tool's name. Pictures go in `target/demo/`.
    pub arguments: &'static [&'static str],
}

pub fn run() -> Result<()> {
    let binaries = workspace::build(&Tool::ALL, "dev")?;
    std::fs::create_dir_all(root().join("target/demo"))?;
    for (tool, binary) in Tool::ALL.into_iter().zip(binaries) {
        for step in steps(tool) {
            println!("\n# {}\n$ {} {}", step.shows, tool.name(), step.arguments.join(" "));
            let status = Command::new(&binary).args(step.arguments).current_dir(root()).status()?;
            ensure!(status.success(), "{} failed ({status})", tool.name());
        }
    }
    Ok(())
}

pub fn steps(tool: Tool) -> &'static [Step] {
    match tool {
        Tool::DwarfStats => dwarf_stats::STEPS,
        Tool::CfgProto => cfg_proto::STEPS,
        Tool::BgvGraph => bgv_graph::STEPS,
        Tool::JvmBranches => jvm_branches::STEPS,
        Tool::RvsdgTrace => rvsdg_trace::STEPS,
    }
}
