//! Words, clitics, punctuation and emoji, with their places in the source.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::{APOSTROPHES, continues_word, is_invisible, starts_word};
use crate::tokenizer::token::Token;

/// As the Penn Treebank cuts them, so that raw text, tokenised corpora and pretrained vectors agree.
const CLITICS: [&str; 6] = ["'s", "'re", "'ve", "'ll", "'d", "'m"];
const NEGATION: &str = "n't";
const EMOJI_JOINER: char = '\u{200d}';

/// The first token at or after `at`.
#[inline]
pub(crate) fn next_token(text: &str, mut at: usize) -> Option<Token<'_>> {
    loop {
        let first = text[at..].chars().next()?;
        if first.is_ascii_alphanumeric() {
            return Some(word(text, at));
        } else if first == ' ' || is_invisible(first) {
            at += first.len_utf8();
        } else if !first.is_ascii() && starts_word(first) {
            return Some(word(text, at));
        } else {
            return Some(punctuation(text, at).unwrap_or_else(|| symbol(text, at)));
        }
    }
}

#[inline]
fn word(text: &str, start: usize) -> Token<'_> {
    let bytes = text.as_bytes();
    let mut end = start;
    let mut is_number = true;
    let mut is_plain = true;
    while let Some(&byte) = bytes.get(end) {
        match byte {
            b'a'..=b'z' => is_number = false,
            b'A'..=b'Z' => {
                is_number = false;
                is_plain = false;
            }
            b'0'..=b'9' if is_keycap(&text[end + 1..]) => break,
            b'0'..=b'9' => {}
            b'.' | b',' if is_number && continues_number(byte, &bytes[end + 1..]) => {}
            0x80.. => {
                let Some(letter) = text[end..].chars().next().filter(|&c| continues_word(c)) else { break };
                is_number = false;
                is_plain = false;
                end += letter.len_utf8() - 1;
            }
            _ => break,
        }
        end += 1;
    }
    if end == start {
        return symbol(text, start);
    }
    if matches!(bytes[end - 1], b'n' | b'N')
        && let Some(length) = clitic_length(&text[end..], "t")
    {
        if end - 1 == start {
            return Token { text: Cow::Borrowed(NEGATION), span: start..end + length };
        }
        end -= 1;
    }
    let source = &text[start..end];
    let text = match is_plain {
        true => Cow::Borrowed(source),
        false if source.is_ascii() => Cow::Owned(source.to_ascii_lowercase()),
        false => Cow::Owned(folded(source, is_invisible)),
    };
    Token { text, span: start..end }
}

/// Whether the digit before `rest` is the face of an emoji.
fn is_keycap(rest: &str) -> bool {
    rest.strip_prefix('\u{fe0f}').unwrap_or(rest).starts_with('\u{20e3}')
}

/// A point needs a digit after it, and a comma exactly three.
fn continues_number(separator: u8, rest: &[u8]) -> bool {
    let digits = rest.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    if separator == b'.' { digits > 0 } else { digits == 3 }
}

/// The length of an apostrophe and these letters, if they start `text` and end a word.
fn clitic_length(text: &str, letters: &str) -> Option<usize> {
    let (found, rest) = text.strip_prefix(APOSTROPHES)?.split_at_checked(letters.len())?;
    (found.eq_ignore_ascii_case(letters) && !rest.starts_with(continues_word))
        .then_some(text.len() - rest.len())
}

/// A token that is spelled in one way, however it was typed.
fn punctuation(text: &str, start: usize) -> Option<Token<'_>> {
    let rest = &text[start..];
    let token = |spelling, length| Some(Token { text: Cow::Borrowed(spelling), span: start..start + length });
    let first = rest.chars().next()?;
    match first {
        '.' if rest.starts_with("...") => token("...", rest.len() - rest.trim_start_matches('.').len()),
        '`' | '\'' if rest.starts_with("``") || rest.starts_with("''") => token("\"", 2),
        '“'..='‟' | '«' | '»' => token("\"", first.len_utf8()),
        '‐'..='―' | '−' => token("-", first.len_utf8()),
        _ if APOSTROPHES.contains(&first) => CLITICS
            .into_iter()
            .find_map(|clitic| token(clitic, clitic_length(rest, &clitic[1..])?))
            .or_else(|| token("'", first.len_utf8())),
        _ => None,
    }
}

/// One character as a reader sees it, such as a letter with its marks or an emoji of several parts.
fn symbol(text: &str, start: usize) -> Token<'_> {
    let rest = &text[start..];
    if rest.bytes().take(2).all(|byte| byte.is_ascii()) {
        return Token { text: Cow::Borrowed(&rest[..1]), span: start..start + 1 };
    }
    let cluster = rest.graphemes(true).next().unwrap_or(rest);
    let span = start..start + cluster.len();
    let spelling = folded(cluster.trim_end_matches(EMOJI_JOINER), |c| c != EMOJI_JOINER && is_invisible(c));
    Token { text: Cow::Owned(spelling), span }
}

/// NFKC in lower case. That spells a few characters with a space, which a token may not have.
#[cold]
fn folded(source: &str, is_dropped: fn(char) -> bool) -> String {
    let composed: String = source.chars().filter(|&c| !is_dropped(c)).nfkc().filter(|&c| c != ' ').collect();
    composed.to_lowercase()
}

/// These pin `general-1`: a change that fails one needs a new name.
#[cfg(test)]
mod tests {
    use crate::Tokenizer;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let found: Vec<_> = Tokenizer::General.tokens(text).map(|token| token.text).collect();
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn punctuation_is_kept() {
        check(
            "What?! A so-so film (see [5]), @home_2 #1: $3.",
            "what ? ! a so - so film ( see [ 5 ] ) , @ home _ 2 # 1 : $ 3 .",
        );
        check("<cite> <unk> U.S. a/b :)", "< cite > < unk > u . s . a / b : )");
    }

    #[test]
    fn ways_to_type_a_mark_agree() {
        check("“a” „b“ «c» ``d'' \"e\" ‘f’ `g'", "\" a \" \" b \" \" c \" \" d \" \" e \" ' f ' ` g '");
        check("a–b—c--d −1 so… so... so..... so..", "a - b - c - - d - 1 so ... so ... so ... so . .");
    }

    #[test]
    fn clitics_are_the_same_in_raw_and_in_tokenised_text() {
        let expected = "i do n't , ca n't ; it 's we 're they 've you 'll he 'd i 'm";
        check("I don't, CAN’T; it´s we're they've you'll he'd I'M", expected);
        check(expected, expected);
        check(
            "o'clock l'été dogs' 'so' shouldn't've n'th",
            "o ' clock l ' été dogs ' ' so ' should n't 've n ' th",
        );
    }

    #[test]
    fn numbers_hold_together() {
        check("3.14 1,000,000.5 2.5mm 1990s 1.2.3 ends 7.", "3.14 1,000,000.5 2.5mm 1990s 1.2.3 ends 7 .");
        check("1,2 1,2345 v1.2 10:30 .5 50%", "1 , 2 1 , 2345 v1 . 2 10 : 30 . 5 50 %");
    }

    #[test]
    fn spellings_of_one_word_agree() {
        check(
            "Eﬃcient nai\u{308}ve NAÏVE co\u{ad}de ＡＢ１ m² ΟΔΟΣ",
            "efficient naïve naïve code ab1 m2 οδος",
        );
        check("\u{feff}a\u{200b}b\u{a0}c\0d love\u{fe0f} \u{200e}", "a b c d love");
    }

    #[test]
    fn emoji_are_whole() {
        check("good👍🏽👍bad 🇩🇪🇫🇷 a🅰b", "good 👍🏽 👍 bad 🇩🇪 🇫🇷 a 🅰 b");
        check("👨\u{200d}👩\u{200d}👧!", "👨\u{200d}👩\u{200d}👧 !");
        check("❤\u{fe0f}❤ top1\u{fe0f}\u{20e3}#\u{20e3}", "❤ ❤ top 1\u{20e3} #\u{20e3}");
    }

    #[test]
    fn scripts_without_spaces_give_a_token_for_each_character() {
        check("我爱Rust语言！好吗？", "我 爱 rust 语 言 ! 好 吗 ?");
        check("これはｶﾞス2本。", "こ れ は ガ ス 2 本 。");
        check("ที่นี่ดี", "ที่ นี่ ดี");
    }

    #[test]
    fn scripts_with_spaces_give_words() {
        check("Привет, 한국어 좋다 हिन्दी भाषा। مرحبا؟", "привет , 한국어 좋다 हिन्दी भाषा । مرحبا ؟");
    }

    #[test]
    fn spans_count_bytes_of_the_source() {
        let spans: Vec<_> = Tokenizer::General.tokens("é don’t 語!").map(|token| token.span).collect();
        assert_eq!(spans, [0..2, 3..5, 5..10, 11..14, 14..15]);
    }
}
