//! The CL-SciSumm paper's Table 1 and NBSVM, MatchPyramid on MSRP, and the official test scores.
//!
//! `cargo run --release --example scisumm -- --data DIR`; see docs/scisumm.md.

fn main() -> std::process::ExitCode {
    paperlens::cli::scisumm::main()
}
