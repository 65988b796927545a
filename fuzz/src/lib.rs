//! What the fuzz targets share.

use paper_corpus::{Limits, Reader, Section, Tokenizer};

/// Reads `bytes` as a file called `name`, and checks what must hold of any result.
pub fn read(name: &str, bytes: &[u8]) {
    // Small limits, so that reaching one is quick and a slow input stands out.
    let mut limits = Limits::default();
    limits.text_bytes = 1 << 20;
    limits.unpacked_bytes = 4 << 20;
    limits.expansion_bytes = 1 << 18;
    match Reader::default().with_limits(limits).with_full_text().read_bytes(name, bytes) {
        Ok(segmented) => {
            let items = Section::ALL.into_iter().flat_map(|section| segmented.paper.section(section));
            items.for_each(|item| check_tokens(item));
            let full = segmented.full_text.expect("it was asked for");
            let mut cited = full.sentences.iter().flat_map(|sentence| &sentence.cites);
            assert!(cited.all(|&entry| entry < full.bibliography.len()));
        }
        Err(error) => assert!(error.to_string().starts_with(name), "the place is not named: {error}"),
    }
}

/// Tokens are not empty, and their spans are whole characters of `text`, in order.
pub fn check_tokens(text: &str) {
    for tokenizer in [Tokenizer::Papers, Tokenizer::General] {
        let mut start = 0;
        for token in tokenizer.tokens(text) {
            assert!(!token.text.is_empty() && token.span.start >= start);
            assert!(text.get(token.span.clone()).is_some());
            start = token.span.end;
        }
    }
}
