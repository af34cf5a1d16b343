use std::path::PathBuf;

use cfg_proto::Input;
use irlens_cli::{Console, Result};

use crate::files::{self, Destination};

/// Make a CFG from a binary's block address map and its profiles
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cfg-proto build app --profile monday.data --profile tuesday.data --out app.binpb"
)]
pub struct Options {
    /// A binary that was compiled with -fbasic-block-address-map
    binary: PathBuf,
    /// A profile of the binary: perf.data, callgrind, BOLT's or Propeller's. Several add up
    #[arg(short, long, value_name = "FILE")]
    profile: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(options: &Options, console: &mut Console) -> Result {
    options.destination.write(console, || {
        Ok(files::build(&Input::open(&options.binary)?, &options.profile)?.to_message())
    })
}
