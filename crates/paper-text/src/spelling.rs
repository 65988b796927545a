//! Coarser spellings, under which more words match.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The stem of a lower-case English word, by Snowball's Porter2 rules.
///
/// ```
/// assert_eq!(["parsing", "parsers", "<cite>"].map(paper_text::stem), ["pars", "parser", "<cite>"]);
/// ```
pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// The text in ASCII alone. Accents are dropped, ligatures and typographic punctuation are spelled plainly,
/// and any other character becomes a space, so that it joins no words.
///
/// ```
/// assert_eq!(paper_text::fold_to_ascii("Schütze’s ﬁrst α‐test"), "Schutze's first  -test");
/// ```
pub fn fold_to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().filter(|&letter| !is_combining_mark(letter)) {
        if letter.is_ascii() { folded.push(letter) } else { folded.push_str(spelling(letter)) }
    }
    Cow::Owned(folded)
}

/// [`fold_to_ascii`] for the characters that have a spelling in ASCII. The others stay.
pub(crate) fn fold_latin_to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars() {
        let mut bytes = [0; 4];
        let original = &*letter.encode_utf8(&mut bytes);
        let plain = fold_to_ascii(original);
        let has_spelling = if is_combining_mark(letter) {
            folded.ends_with(|last: char| last.is_ascii_alphabetic())
        } else {
            !plain.contains(' ')
        };
        folded.push_str(if has_spelling { &plain } else { original });
    }
    Cow::Owned(folded)
}

/// One spelling for an author's name, whatever its case, accents and punctuation.
///
/// ```
/// assert_eq!(paper_text::author_key(" Zoë  A. Example-Sample* "), "zoe a example sample");
/// ```
pub fn author_key(name: &str) -> String {
    let plain: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let plain = plain.to_lowercase();
    let parts = plain.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

/// For the characters that Unicode does not decompose.
fn spelling(letter: char) -> &'static str {
    match letter {
        '\u{ad}' => "",
        '‐'..='―' | '−' => "-",
        '‘'..='‛' | '′' => "'",
        '“'..='‟' | '«' | '»' => "\"",
        '⁄' => "/",
        'ß' => "ss",
        'æ' => "ae",
        'Æ' => "AE",
        'œ' => "oe",
        'Œ' => "OE",
        'ø' => "o",
        'Ø' => "O",
        'ł' => "l",
        'Ł' => "L",
        'đ' | 'ð' => "d",
        'Đ' | 'Ð' => "D",
        'þ' => "th",
        'Þ' => "Th",
        'ı' => "i",
        _ => " ",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stems are NLTK's `SnowballStemmer("english")`.
    #[test]
    fn stems_are_snowballs() {
        let words =
            ["generalization", "tagged", "studies", "alignments", "running", "a", "", "91.5", "naïve"];
        assert_eq!(words.map(stem), ["general", "tag", "studi", "align", "run", "a", "", "91.5", "naïv"]);
    }

    #[test]
    fn folding_keeps_words_whole_and_apart() {
        assert_eq!(fold_to_ascii("Søgaard, Hajič, Straße, co\u{ad}de"), "Sogaard, Hajic, Strasse, code");
        assert_eq!(fold_to_ascii("“eﬃcient”—½ a×b 语言"), "\"efficient\"-1/2 a b   ");
        assert!(matches!(fold_to_ascii("plain"), Cow::Borrowed(_)));
    }
}
