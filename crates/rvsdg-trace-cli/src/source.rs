use std::path::{Path, PathBuf};

use irlens_cli::{InFile, Output, Progress, Result};
use irlens_input::Input;
use rvsdg_trace::llvm::Module;

#[derive(clap::Args)]
pub struct Source {
    /// LLVM IR as text, perhaps compressed; `-` is standard input
    #[arg(value_name = "MODULE")]
    pub path: PathBuf,
}

impl Source {
    /// The module is left for the system to free, which takes no time.
    pub fn load(&self) -> Result<&'static Module> {
        let read = |_: &Progress| Module::parse(Input::open(&self.path)?).in_file(&self.path);
        Ok(Box::leak(Box::new(Progress::during("building the graph", read)?)))
    }
}

/// The file to write, if it is to be a picture and not text.
pub fn picture_path(output: &Output) -> Result<Option<&Path>> {
    let path = output.file().filter(|path| irlens_cli::extension(path) != "txt" && !output.json);
    path.map(irlens_cli::diagram_format).transpose()?;
    Ok(path)
}
