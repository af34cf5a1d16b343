//! The inputs and outputs that several commands share.

use std::path::{Path, PathBuf};

use cfg_proto::message::ProgramCfgPb;
use cfg_proto::{Binary, Format, Input, Profile, Program};
use irlens_cli::{Console, Failure, InFile, Output, Progress, Result, format_of};

/// A CFG, read from a file or built from a binary.
#[derive(clap::Args)]
pub struct Source {
    /// A CFG, or a binary with a block address map
    #[arg(value_name = "CFG|BINARY")]
    pub file: PathBuf,
    /// A profile of the binary: perf.data, callgrind, BOLT's or Propeller's. Several add up
    #[arg(short, long, value_name = "FILE")]
    profile: Vec<PathBuf>,
}

impl Source {
    pub fn load(&self) -> Result<Program> {
        let input = Input::open(&self.file)?;
        if self.profile.is_empty() && !Binary::is_elf(&input) {
            return Ok(Program::read(&input)?);
        }
        build(&input, &self.profile)
    }
}

pub fn build(binary_file: &Input, profiles: &[PathBuf]) -> Result<Program> {
    let binary = Binary::read(binary_file)?;
    // A missing map is the first thing to mend, and is known before a long profile is read.
    binary.map().in_file(binary_file.path())?;
    let profiles: cfg_proto::Result<Vec<Profile>> = Progress::during("reading profiles", |_| {
        profiles.iter().map(|path| Profile::open(path, &binary)).collect()
    });
    Ok(cfg_proto::build(&binary, &profiles?).in_file(binary_file.path())?)
}

/// Parses a file if one is named, and otherwise gives the default.
pub fn parse_or_default<T: Default>(
    path: Option<&Path>,
    parse: fn(&[u8]) -> cfg_proto::Result<T>,
) -> Result<T> {
    path.map_or_else(|| Ok(T::default()), |path| Ok(parse(&Input::open(path)?).in_file(path)?))
}

/// Where a CFG goes.
#[derive(clap::Args)]
pub struct Destination {
    /// Print JSON, not protobuf text
    #[arg(long, display_order = 800)]
    json: bool,
    /// Write to FILE: .txtpb, .binpb or .json
    #[arg(short, long, value_name = "FILE", display_order = 801)]
    out: Option<PathBuf>,
}

impl Destination {
    /// Writes what `make` gives. A bad extension is refused first, so that it costs no wait.
    pub fn write(
        &self,
        console: &mut Console,
        make: impl FnOnce() -> Result<ProgramCfgPb>,
    ) -> Result {
        let output = Output { json: self.json, out: self.out.clone() };
        let format = match output.file() {
            Some(path) => format_of(path, Format::EXTENSIONS)?,
            None if self.json => Format::Json,
            None => Format::Text,
        };
        if self.json && format != Format::Json {
            return Err(Failure::other("--json does not go with the extension of --out"));
        }
        let message = make()?;
        output.write(console, |out| Ok(message.write(format, out)?))
    }
}
