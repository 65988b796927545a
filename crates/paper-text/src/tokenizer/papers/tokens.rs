//! Words, numbers and placeholders, with their places in the source.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::placeholder;
use crate::tokenizer::token::{Token, successive};

const SOFT_HYPHEN: char = '\u{ad}';

/// The tokens of a text, in order.
///
/// Punctuation, hyphens and apostrophes separate tokens and give none. A decimal number is one token.
///
/// ```
/// let found: Vec<_> = paper_text::tokens("Fine-tuned <cite>: 91.5%").map(|token| token.text).collect();
/// assert_eq!(found, ["fine", "tuned", "<cite>", "91.5"]);
/// ```
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    successive(text, next_token)
}

#[inline]
pub(crate) fn next_token(text: &str, mut at: usize) -> Option<Token<'_>> {
    loop {
        let byte = *text.as_bytes().get(at)?;
        if byte.is_ascii_alphanumeric() {
            return Some(word(text, at));
        } else if byte == b'<' {
            if let Some(found) = placeholder::at_start_of(&text[at..]) {
                return Some(Token { text: Cow::Borrowed(found), span: at..at + found.len() });
            }
            at += 1;
        } else if byte.is_ascii() {
            at += 1;
        } else {
            let letter = text[at..].chars().next()?;
            if letter.is_alphanumeric() {
                return Some(folded_word(text, at, at));
            }
            at += letter.len_utf8();
        }
    }
}

#[inline]
fn word(text: &str, start: usize) -> Token<'_> {
    let bytes = text.as_bytes();
    let mut end = start;
    let mut has_capital = false;
    // Most words are a few small letters. Counting those eight at a time spares a mispredicted branch for each word.
    while let Some(&eight) = bytes[end..].first_chunk() {
        let letters = leading_small_letters(eight);
        end += letters;
        if letters < 8 {
            break;
        }
    }
    loop {
        match bytes.get(end) {
            Some(b'a'..=b'z' | b'0'..=b'9') => {}
            Some(b'A'..=b'Z') => has_capital = true,
            Some(b'.')
                if bytes.get(end + 1).is_some_and(u8::is_ascii_digit)
                    && bytes[start..end].iter().all(u8::is_ascii_digit) => {}
            Some(0x80..) if text[end..].starts_with(continues_word) => return folded_word(text, start, end),
            _ => break,
        }
        end += 1;
    }
    let source = &text[start..end];
    let text = if has_capital { Cow::Owned(source.to_ascii_lowercase()) } else { Cow::Borrowed(source) };
    Token { text, span: start..end }
}

/// How many of the bytes, from the first on, are `a` to `z`.
#[inline]
fn leading_small_letters(bytes: [u8; 8]) -> usize {
    const EACH: u64 = u64::MAX / 255;
    const HIGH: u64 = 0x80 * EACH;
    let all = u64::from_le_bytes(bytes);
    // With its high bit cleared, no byte carries into the next.
    let low = all & !HIGH;
    let from_a = low + (0x80 - u64::from(b'a')) * EACH;
    let past_z = low + (0x7f - u64::from(b'z')) * EACH;
    let others = !(from_a & !past_z & !all) & HIGH;
    others.trailing_zeros() as usize / 8
}

/// The word that began at `start` and goes on at `from` with a character outside ASCII.
#[cold]
fn folded_word(text: &str, start: usize, from: usize) -> Token<'_> {
    let end = text[from..].find(|c| !continues_word(c)).map_or(text.len(), |length| from + length);
    let folded: String = text[start..end].chars().filter(|&c| c != SOFT_HYPHEN).nfkc().collect();
    Token { text: Cow::Owned(folded.to_lowercase()), span: start..end }
}

fn continues_word(c: char) -> bool {
    c.is_alphanumeric() || c == SOFT_HYPHEN || is_combining_mark(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        tokens(text).map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn punctuation_separates_and_decimals_hold() {
        assert_eq!(
            spelled("State-of-the-art (ResNet50): 3.14, 2. It's"),
            "state of the art resnet50 3.14 2 it s"
        );
        assert_eq!(spelled("end.2 v1.2 1.2.3"), "end 2 v1 2 1.2 3");
        assert_eq!(spelled(" …—! "), "");
    }

    #[test]
    fn small_letters_are_counted_up_to_any_other_byte() {
        for byte in 0..=u8::MAX {
            for at in 0..8 {
                let mut bytes = *b"azazmmza";
                bytes[at] = byte;
                assert_eq!(leading_small_letters(bytes), if byte.is_ascii_lowercase() { 8 } else { at });
            }
        }
    }

    #[test]
    fn placeholders_are_single_tokens() {
        assert_eq!(spelled("<math>-way<cite>, a<b, <other>"), "<math> way <cite> a b other");
    }

    #[test]
    fn spellings_of_one_word_agree() {
        assert_eq!(spelled("Eﬃcient nai\u{308}ve NAÏVE co\u{ad}de ＡＢ"), "efficient naïve naïve code ab");
    }

    #[test]
    fn spans_count_bytes_of_the_source() {
        let spans: Vec<_> = tokens("é ﬁt—<url>").map(|token| token.span).collect();
        assert_eq!(spans, [0..2, 3..7, 10..15]);
    }

    #[test]
    fn lower_case_ascii_is_borrowed() {
        assert!(tokens("plain words—12 <ref>").all(|token| matches!(token.text, Cow::Borrowed(_))));
    }
}
