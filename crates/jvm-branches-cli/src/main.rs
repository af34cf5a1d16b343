//! The `jvm-branches` command.

fn main() -> std::process::ExitCode {
    jvm_branches_cli::main()
}
