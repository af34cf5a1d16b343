use irlens_cli::{Console, Output, Result};
use irlens_report::{Style, Text, counted};

use crate::source::Source;

/// Import a module and verify its graph
#[derive(clap::Args)]
#[command(after_help = "Example:
  rvsdg-trace check zlib.ll

Exit status: 0 the graph verifies; 1 it does not; 2 the text cannot be read.")]
pub struct Options {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self, console: &mut Console) -> Result {
        let module = self.source.load()?;
        let (functions, nodes) = (module.functions().len(), module.graph().node_count());
        let violation = module.graph().verify().err().map(|violation| violation.to_string());
        let text = match &violation {
            Some(violation) => {
                console.check_failed();
                Text::styled(Style::Bad, &format!("the graph is invalid: {violation}"))
            }
            None => format!(
                "ok: {}, {}",
                counted(functions as u64, "function"),
                counted(nodes as u64, "node")
            )
            .into(),
        };
        let report = serde_json::json!({
            "ok": violation.is_none(), "violation": violation, "functions": functions, "nodes": nodes,
        });
        self.output.report(console, &report, || text.into())
    }
}
