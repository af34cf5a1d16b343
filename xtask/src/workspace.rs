//! Where things are in the workspace, and building its binaries.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    DwarfStats,
    CfgProto,
    BgvGraph,
    JvmBranches,
    RvsdgTrace,
}

impl Tool {
    pub const ALL: [Tool; 5] =
        [Tool::DwarfStats, Tool::CfgProto, Tool::BgvGraph, Tool::JvmBranches, Tool::RvsdgTrace];

    pub fn name(self) -> &'static str {
        ["dwarf-stats", "cfg-proto", "bgv-graph", "jvm-branches", "rvsdg-trace"][self as usize]
    }

    /// The tool's folder in a corpus, and in `tests/samples`.
    pub fn folder(self) -> &'static str {
        ["dwarf", "cfg", "bgv", "jvm", "llvm"][self as usize]
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

/// Builds the tools' binaries in a cargo profile, and gives their paths in the same order.
pub fn build(tools: &[Tool], profile: &str) -> Result<Vec<PathBuf>> {
    let mut command = cargo();
    command.args(["build", "--message-format=json-render-diagnostics", "--profile", profile]);
    command.args(tools.iter().map(|tool| format!("--package={}-cli", tool.name())));
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the build failed");
    let messages: Vec<serde_json::Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?;
    let executable = |tool: &Tool| {
        let built = messages.iter().filter(|message| message["target"]["name"] == tool.name());
        let path = built.filter_map(|message| message["executable"].as_str()).next_back();
        path.map(PathBuf::from).with_context(|| format!("cargo built no {}", tool.name()))
    };
    tools.iter().map(executable).collect()
}

/// Runs a command that must succeed, and gives its standard output.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed ({}): {stderr}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
