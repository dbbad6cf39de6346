//! The `onehp` command.

fn main() -> std::process::ExitCode {
    onehp::cli::main()
}
