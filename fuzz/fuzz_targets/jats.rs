//! JATS, with the full text: its citations, ranges and bibliography.
#![no_main]

use paper_corpus::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    paper_corpus_fuzz::read("paper.nxml", bytes);
    let Ok(read) = Reader::default().with_full_text().read_bytes("paper.nxml", bytes) else { return };
    let full = read.full_text.expect("it was asked for");
    for sentence in &full.sentences {
        assert_eq!(sentence.citations.len(), sentence.text.matches("<cite>").count());
        assert!(sentence.heading.is_none_or(|heading| heading < read.headings.len()));
        let mut entries = sentence.citations.iter().flat_map(|citation| &citation.entries);
        assert!(entries.all(|&entry| entry < full.bibliography.len()));
    }
});
