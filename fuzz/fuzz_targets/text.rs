//! Plain text, with decoding, prose normalisation, sentences and tokens.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    paper_corpus_fuzz::read("paper.txt", bytes);
    let text = String::from_utf8_lossy(bytes);
    paper_corpus::sentences(&text).into_iter().for_each(paper_corpus_fuzz::check_tokens);
    for sentence in paper_corpus::Tokenizer::General.sentences(&text) {
        paper_corpus_fuzz::check_tokens(&sentence);
    }
});
