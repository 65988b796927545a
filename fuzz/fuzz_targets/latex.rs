//! The LaTeX scanner.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| paper_corpus_fuzz::read("paper.tex", bytes));
