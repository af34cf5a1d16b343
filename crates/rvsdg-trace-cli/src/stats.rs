use irlens_cli::{Console, Output, Result};

use crate::source::Source;

/// Count the parts of the text and of the graph
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rvsdg-trace stats zlib.ll
  rvsdg-trace stats zlib.ll --top 1000 --out sizes.csv")]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// How many of the largest functions to list; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self, console: &mut Console) -> Result {
        self.output.form(console)?;
        let stats = self.source.load()?.stats();
        self.output.report(console, &stats, || stats.document(self.top))
    }
}
