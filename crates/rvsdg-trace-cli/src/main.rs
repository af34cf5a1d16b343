//! The `rvsdg-trace` command.

fn main() -> std::process::ExitCode {
    rvsdg_trace_cli::main()
}
