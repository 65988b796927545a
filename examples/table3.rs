//! Table 3 of the MHCNN paper: the model without its attention, and without its modules.
//!
//! `cargo run --release --example table3 -- --data CORPUS`; see docs/tables.md.

use paperlens::experiment::Table;

fn main() -> std::process::ExitCode {
    paperlens::cli::tables::main(Table::Ablations)
}
