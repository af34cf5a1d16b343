//! The `bgv-graph` command.

fn main() -> std::process::ExitCode {
    bgv_graph_cli::main()
}
