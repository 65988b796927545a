//! Markdown, TEI, Science Parse, CSV and JSON Lines. Content tells most of them apart, whatever the name.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["paper.md", "paper.csv", "paper.jsonl"] {
        paper_corpus_fuzz::read(name, bytes);
    }
});
