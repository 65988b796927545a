//! Table 2 of the MHCNN paper: MHCNN beside the baselines, and this project's own raters.
//!
//! `cargo run --release --example table2 -- --data CORPUS`; see docs/tables.md.

use paperlens::experiment::Table;

fn main() -> std::process::ExitCode {
    paperlens::cli::tables::main(Table::Models)
}
