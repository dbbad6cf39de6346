//! The `onehp` command.

mod cli;
// The library has this file too, as a private module: both must make users' text safe to print.
mod text;

fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os()).into()
}
