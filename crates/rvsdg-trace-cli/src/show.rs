use std::path::PathBuf;

use irlens_cli::{Console, InFile, Output, Result, write_diagram};

use crate::source::{Source, picture_path};

/// Show a function's nested regions, as text or a picture
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rvsdg-trace show zlib.ll --function adler32_z
  rvsdg-trace show zlib.ll --function adler32_z --states --out adler.html")]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// The function's symbol or demangled name, or a part that no other has
    #[arg(short, long, value_name = "NAME")]
    function: String,
    /// Show the memory and I/O states too
    #[arg(long)]
    states: bool,
    /// Print the finished drawing as JSON
    #[arg(long)]
    json: bool,
    /// Write to FILE: .txt, or a picture as .svg, .png, .pdf, .html, .dot, .mmd, .md or .json
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Options {
    pub fn run(self, console: &mut Console) -> Result {
        let output = Output { json: self.json, out: self.out };
        let picture = picture_path(&output)?;
        let module = self.source.load()?;
        let mut view = module.view(module.function(&self.function).in_file(&self.source.path)?);
        view.shows_states = self.states;
        let diagram = || view.diagram(&[]).in_file(&self.source.path);
        match picture {
            Some(path) => write_diagram(path, &diagram()?),
            None if output.json => {
                let diagram = diagram()?;
                output.write(console, |out| Ok(diagram.write(irlens_draw::Format::Json, out)?))
            }
            None => output.document(console, &view.text().into()),
        }
    }
}
