//! Table 4 of the MHCNN paper: the model trained without each section.
//!
//! `cargo run --release --example table4 -- --data CORPUS`; see docs/tables.md.

use paperlens::experiment::Table;

fn main() -> std::process::ExitCode {
    paperlens::cli::tables::main(Table::Sections)
}
