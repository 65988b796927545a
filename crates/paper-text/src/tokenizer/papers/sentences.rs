//! Sentence boundaries in scientific English.

use super::letters::is_no_initial;
use crate::paragraphs::paragraphs;
use crate::placeholder;

/// A full stop after one of these never ends a sentence.
const ABBREVIATIONS: &[&str] = &[
    "approx", "ca", "cf", "dr", "e.g", "eg", "esp", "i.e", "ie", "incl", "mr", "mrs", "prof", "viz", "vs",
    "v.s", "w.r.t", "wrt", "s.t", "a.k.a", "aka",
];

/// A full stop after one of these ends a sentence only before one of the [`OPENERS`].
#[rustfmt::skip]
const DOUBTFUL: &[&str] = &[
    "al", "alg", "algo", "app", "appx", "avg", "ch", "chap", "co", "col", "cor", "corp", "def", "dept", "eq",
    "eqn", "eqns", "eqs", "equ", "etc", "fig", "figs", "inc", "jr", "lem", "ltd", "no", "nos", "pp", "proc",
    "prop", "ref", "refs", "resp", "sec", "secs", "sect", "st", "std", "supp", "suppl", "tab", "tabs", "tbl",
    "thm", "univ", "vol",
];

/// Words that are capitalised only because they open a sentence.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "A", "Additionally", "After", "All", "Also", "Although", "An", "Another", "As", "At", "Because", "Both",
    "But", "By", "Despite", "Each", "Finally", "First", "For", "From", "Further", "Furthermore", "Given",
    "Hence", "Here", "However", "If", "In", "Instead", "It", "Its", "Let", "Many", "Moreover", "Most", "Next",
    "Note", "Now", "On", "One", "Our", "Recently", "Second", "Similarly", "Since", "Some", "Specifically",
    "Such", "That", "The", "Their", "Then", "There", "Therefore", "These", "They", "This", "Those", "Thus",
    "To", "Unlike", "Using", "We", "What", "When", "While", "With",
];

/// No abbreviation is longer, so no more of a word is looked at.
const LONGEST_WORD: usize = 16;
const CLOSERS: [char; 7] = [')', ']', '"', '\'', '”', '’', '»'];
const QUOTES_AND_BRACKETS: [char; 8] = ['(', '[', '"', '\'', '`', '“', '‘', '«'];

/// The sentences of a text, as trimmed slices of it. A blank line always ends one.
///
/// ```
/// let found = paper_text::sentences("Lee et al. agree (Fig. 2). It rose by 0.5. <cite> differ.");
/// assert_eq!(found, ["Lee et al. agree (Fig. 2).", "It rose by 0.5.", "<cite> differ."]);
/// ```
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        split_paragraph(paragraph, &mut found);
    }
    found
}

/// Whether `text` starts with a capitalised word that may be a name, and so follow an initial.
pub(crate) fn is_surname_first(text: &str) -> bool {
    let word = &text[..text.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count()];
    text.starts_with(char::is_uppercase) && !OPENERS.contains(&word)
}

fn split_paragraph<'a>(text: &'a str, found: &mut Vec<&'a str>) {
    let text = text.trim();
    let mut start = 0;
    for mark in memchr::memchr3_iter(b'.', b'?', b'!', text.as_bytes()) {
        let rest = text[mark + 1..].trim_start_matches(CLOSERS);
        let is_closed = rest.len() + mark + 1 < text.len();
        let rest = after_raised_citation(rest).unwrap_or(rest);
        let next = rest.trim_start();
        if next.len() == rest.len() {
            continue;
        }
        let opening = next.trim_start_matches(QUOTES_AND_BRACKETS);
        let ends = if text.as_bytes()[mark] == b'.' && !is_closed {
            full_stop_ends(&text[start..mark], opening)
        } else {
            opening.starts_with(char::is_uppercase)
                || (!is_closed && !opening.starts_with(char::is_lowercase))
        };
        if ends {
            found.push(&text[start..text.len() - rest.len()]);
            start = text.len() - next.len();
        }
    }
    if start < text.len() {
        found.push(&text[start..]);
    }
}

/// A raised citation follows the full stop of the sentence that it belongs to. After a space it may instead
/// be the subject of the next, but then no capital follows it.
fn after_raised_citation(text: &str) -> Option<&str> {
    let opens_sentence = |rest: &&str| {
        rest.is_empty() || rest.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase))
    };
    let spaced = || text.strip_prefix(' ')?.strip_prefix(placeholder::CITATION).filter(opens_sentence);
    text.strip_prefix(placeholder::CITATION).or_else(spaced)
}

/// Whether `text` starts with a word that is capitalised only because it opens a sentence.
pub(crate) fn is_opener_first(text: &str) -> bool {
    let word = &text[..text.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count()];
    OPENERS.contains(&word) && text[word.len()..].starts_with([' ', ',', '\n', '\r'])
}

/// Whether a full stop after this word may be an abbreviation's.
pub(crate) fn is_abbreviation(word: &str) -> bool {
    ABBREVIATIONS.iter().chain(DOUBTFUL).any(|entry| entry.eq_ignore_ascii_case(word))
}

fn full_stop_ends(before: &str, after: &str) -> bool {
    if !after.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '<' | '•' | '$' | '\\')) {
        return false;
    }
    let in_word = |c: &char| c.is_alphanumeric() || *c == '.';
    let length: usize = before.chars().rev().take(LONGEST_WORD).take_while(in_word).map(char::len_utf8).sum();
    let word = &before[before.len() - length..];
    let is_lower = after.starts_with(char::is_lowercase);
    if length > 6 && !word.contains('.') {
        return true;
    }
    let is_in = |table: &[&str]| table.iter().any(|entry| entry.eq_ignore_ascii_case(word));
    let is_item_number = length == before.len() && length <= 2 && word.bytes().all(|b| b.is_ascii_digit());
    if is_item_number || is_in(ABBREVIATIONS) {
        return false;
    }
    let next = &after[..after.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count()];
    let last_part = word.rsplit('.').next().unwrap_or(word);
    let is_initial = last_part.chars().count() == 1 && last_part.starts_with(char::is_alphabetic);
    if is_initial || word.ends_with('.') || is_in(DOUBTFUL) {
        let earlier = &before[..before.len() - length];
        let is_seconds =
            word.starts_with("sec") && earlier.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_last_word = is_seconds
            || ["a.m", "p.m"].contains(&word)
            || is_initial && word == last_part && is_no_initial(earlier);
        // Another initial is no start of a sentence: "samples J. A. Example".
        let starts_sentence = after.starts_with(char::is_uppercase) && !after[next.len()..].starts_with('.');
        return is_opener_first(after) || is_last_word && starts_sentence;
    }
    // A short word may be an abbreviation that no table knows, so lower case after it needs a reason.
    !is_lower
        || next.bytes().any(|b| b.is_ascii_uppercase())
        || ["we", "our", "this", "the", "however"].contains(&next)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks each boundary.
    fn check(marked: &str) {
        assert_eq!(sentences(&marked.replace('|', " ")), marked.split('|').collect::<Vec<_>>());
    }

    #[test]
    fn abbreviations_hold() {
        check(
            "Example et al. (2019) show it in Fig. 2 and Eq. (3).|See Sec. <ref>, e.g. The Pile, i.e. Text.",
        );
        check(
            "It is due to Example et al.|We use cats, dogs, etc.|The rest is i.i.d. Gaussian w.r.t. <math>.",
        );
        check("Adam vs. SGD takes approx. 3 hrs. on No. 5.");
    }

    #[test]
    fn initials_hold_unless_a_sentence_plainly_starts() {
        check("J. A. Example and É. Sample left the U.S. Army.|We call it B.|The end.");
    }

    #[test]
    fn labels_and_units_are_no_initials() {
        check(
            "It is rich in vitamin D.|Shells grew on substrate B.|Controls stayed at 4 °C.|Cups stood 5 m.|Rain fell.",
        );
        check("We added 3 g/L.|Snails fed for 20 sec.|Slugs did not.");
        check("The chemist J. Example saw H. pratensis (p. 42), as told by B. Sample.");
    }

    #[test]
    fn a_raised_citation_stays_with_its_sentence() {
        check("None feeds at noon. <cite>|Both return.|<cite> say so. <cite>");
    }

    #[test]
    fn numbers_and_placeholders_open_and_close_sentences() {
        check("It is 0.5.|10 runs agree <cite>.|<math> is small.|<cite> say so.<cite>|Done.");
        check("1. First comes this.|2. Then that.");
    }

    #[test]
    fn quotes_and_brackets_stay_with_their_sentence() {
        check("Why?|He said “stop.”|(It did.)|\"Really?\" she asked!|Yes (cats, etc.) <cite> too.");
    }

    #[test]
    fn lower_case_may_open_a_sentence() {
        check("It is fast.|mBERT is not.|we use lower case throughout.|results follow ... slowly.");
    }

    #[test]
    fn blank_lines_end_sentences_and_line_breaks_do_not() {
        assert_eq!(sentences("\nA heading\r\n \r\n\nOne\nsentence.\n"), ["A heading", "One\nsentence."]);
        assert!(sentences(" \n\n ").is_empty());
    }
}
