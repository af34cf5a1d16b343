use irlens_cli::{Console, InFile, Output, Result};
use rvsdg_trace::Iterations;
use rvsdg_trace::llvm::Pairs;

use crate::source::Source;

/// Say whether two pointers can touch the same memory, or count the answers for all pairs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rvsdg-trace alias zlib.ll
  rvsdg-trace alias zlib.ll --function inflate %12 %40
  rvsdg-trace alias zlib.ll --function inflate %12:8 @table:4 --across-iterations")]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Only this function: its symbol or demangled name, or a part that no other has
    #[arg(short, long, value_name = "NAME")]
    function: Option<String>,
    /// Two pointers, each as %name or %name:BYTES. The default size is that of its widest access
    #[arg(num_args = 2, action = clap::ArgAction::Set, value_name = "POINTER", requires = "function")]
    pointers: Vec<String>,
    /// Print every answer: a line for each location, with N, ?, P or M for each one before it
    #[arg(long, conflicts_with_all = ["pointers", "json"])]
    pairs: bool,
    /// Let the two accesses be in different iterations of the loops around them
    #[arg(long)]
    across_iterations: bool,
    /// How many functions to list; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self, console: &mut Console) -> Result {
        let module = self.source.load()?;
        let functions = match &self.function {
            Some(name) => std::slice::from_ref(module.function(name).in_file(&self.source.path)?),
            None => module.functions(),
        };
        let iterations = if self.across_iterations { Iterations::Any } else { Iterations::Same };
        let mut pairs = Pairs::new(module, iterations);
        if let [first, second] = &self.pointers[..] {
            let pointers = [split_size(first), split_size(second)];
            let report = pairs.ask(&functions[0], pointers).in_file(&self.source.path)?;
            self.output.report(console, &report, || report.document())
        } else if self.pairs {
            self.output.write(console, |out| {
                Ok(functions.iter().try_for_each(|function| pairs.write_matrix(function, out))?)
            })
        } else {
            let report = pairs.count(functions);
            self.output.report(console, &report, || report.document(self.top))
        }
    }
}

fn split_size(pointer: &str) -> (&str, Option<u64>) {
    let sized =
        pointer.rsplit_once(':').and_then(|(name, size)| Some((name, Some(size.parse().ok()?))));
    sized.unwrap_or((pointer, None))
}
