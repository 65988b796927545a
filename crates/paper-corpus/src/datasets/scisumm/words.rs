//! The words of a sentence that say what it is about.

use std::borrow::Cow;

use crate::{Token, Tokenizer, placeholder};

/// English function words, in alphabetical order.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "again", "al", "all", "also", "although", "among", "an", "and", "another", "any", "are",
    "as", "at", "be", "because", "been", "before", "being", "between", "both", "but", "by", "can", "cf", "could",
    "did", "do", "does", "during", "e", "each", "either", "et", "etc", "even", "for", "from", "further", "g", "had",
    "has", "have", "having", "he", "hence", "her", "here", "his", "how", "however", "i", "if", "in", "into", "is",
    "it", "its", "itself", "just", "many", "may", "might", "more", "most", "much", "must", "no", "nor", "not", "of",
    "on", "only", "or", "other", "others", "our", "out", "over", "own", "rather", "s", "same", "several", "she",
    "should", "since", "so", "some", "such", "than", "that", "the", "their", "them", "then", "there", "therefore",
    "these", "they", "this", "those", "though", "through", "thus", "to", "too", "under", "up", "upon", "us", "very",
    "via", "was", "we", "well", "were", "what", "when", "where", "whereas", "whether", "which", "while", "who",
    "whose", "why", "will", "with", "within", "without", "would", "yet", "you",
];

/// The text on one line, with a [placeholder](crate::placeholder) for each citation, formula, cross-reference
/// and link, as every paper's sentences have them.
///
/// ```
/// use paper_corpus::scisumm::with_placeholders;
/// assert_eq!(with_placeholders("Tides repeat (Moon et al., 2001)."), "Tides repeat <cite>.");
/// ```
pub fn with_placeholders(text: &str) -> Cow<'_, str> {
    paper_text::prose::normalise(text)
}

/// The stems of a text's words in ASCII, less function words and placeholders. Pass the text through
/// [`with_placeholders`] first to leave out its citations too.
///
/// ```
/// assert_eq!(paper_corpus::scisumm::terms("We use the naïve parsers of <cite>."), ["use", "naiv", "parser"]);
/// ```
pub fn terms(text: &str) -> Vec<String> {
    terms_by(text, Tokenizer::Papers)
}

/// [`terms`] by the rules of any tokeniser. A token with no letter or digit is no term.
///
/// ```
/// use paper_corpus::{Tokenizer, scisumm::terms_by};
/// assert_eq!(terms_by("Parsers for 語 <cite>?", Tokenizer::General), ["parser", "語"]);
/// ```
pub fn terms_by(text: &str, tokenizer: Tokenizer) -> Vec<String> {
    let text = tokenizer.fold_to_ascii(text);
    // Only the papers' tokeniser keeps a placeholder's brackets on it.
    let is_placeholder = |token: &Token| {
        let bracketed = text.get(token.span.start.wrapping_sub(1)..token.span.end + 1);
        bracketed.is_some_and(|found| placeholder::ALL.contains(&found))
    };
    let is_content =
        |word: &str| word.starts_with(char::is_alphanumeric) && STOP_WORDS.binary_search(&word).is_err();
    tokenizer
        .tokens(&text)
        .filter(|token| is_content(&token.text) && !is_placeholder(token))
        .map(|token| tokenizer.stem(&token.text).into_owned())
        .collect()
}

#[test]
fn the_stop_words_are_sorted() {
    assert!(STOP_WORDS.is_sorted());
}
