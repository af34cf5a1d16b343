use serde::Serialize;

/// Which stage of a build the sizes belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The code of a linked program or library.
    #[default]
    LinkedCode,
    /// The code of an object or archive, before a linker drops, folds or relaxes any.
    ObjectCode,
    /// The instructions of a finished PolkaVM blob.
    DeployedBlob,
}

impl Measure {
    /// What is measured, in words that can follow "bytes of".
    pub fn description(self) -> &'static str {
        match self {
            Measure::LinkedCode => "linked code",
            Measure::ObjectCode => "object code, before linking (not the deployed size)",
            Measure::DeployedBlob => "instructions in the deployed PolkaVM blob",
        }
    }
}

/// How much code there is, and how much of it the line tables explain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// What these sizes are sizes of.
    pub measures: Measure,
    /// The size of a PolkaVM blob without its line table: what a size limit applies to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployed_bytes: Option<u64>,
    /// All code: `covered_bytes` and `uncovered_bytes`.
    pub code_bytes: u64,
    /// Bytes that a row of a line table owns, each counted once.
    pub covered_bytes: u64,
    /// Bytes that no row owns.
    pub uncovered_bytes: u64,
    /// The covered bytes whose line is 0.
    pub line0_bytes: u64,
    /// Sequences of rows that describe code in the file.
    pub live_sequences: u64,
    /// Sequences that describe code which the linker dropped.
    pub dead_sequences: u64,
    /// The summed length of those.
    pub dead_bytes: u64,
    /// Claims on bytes that an earlier sequence owns, as after folding identical functions.
    pub overlap_bytes: u64,
    /// Whether part of the debug information could not be read, and its bytes count as unknown.
    pub partial: bool,
}
