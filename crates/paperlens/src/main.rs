//! The `paperlens` program.

fn main() -> std::process::ExitCode {
    paperlens::cli::main()
}
