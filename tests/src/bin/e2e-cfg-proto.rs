//! The `cfg-proto` command.

fn main() -> std::process::ExitCode {
    cfg_proto_cli::main()
}
