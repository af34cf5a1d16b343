//! The `dwarf-stats` command.

fn main() -> std::process::ExitCode {
    dwarf_stats_cli::main()
}
