//! Sentence boundaries in any text: careful or careless, in lower case, or already cut into tokens.

use super::characters::is_unspaced;
use crate::paragraphs::paragraphs;

/// A full stop after one of these never ends a sentence.
#[rustfmt::skip]
const LEADING: &[&str] = &[
    "a.k.a", "approx", "capt", "cf", "col", "dr", "e.g", "gen", "gov", "i.e", "lt", "mr", "mrs", "ms", "mt", "prof",
    "rev", "sen", "sgt", "viz", "vs",
];

/// A full stop after one of these does not end a sentence before a digit.
#[rustfmt::skip]
const NUMBERED: &[&str] = &[
    "apr", "art", "aug", "ca", "ch", "dec", "eq", "feb", "fig", "figs", "jan", "jul", "jun", "mar", "no", "nos",
    "nov", "oct", "pp", "sec", "sep", "sept", "vol",
];

/// A full stop after one of these, or after an initial, ends a sentence only before one of the [`OPENERS`].
#[rustfmt::skip]
const DOUBTFUL: &[&str] = &[
    "al", "ave", "blvd", "bros", "co", "corp", "dept", "etc", "ft", "hrs", "inc", "jr", "lbs", "ltd", "oz", "ph.d",
    "rd", "sr", "st",
];

#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "a", "after", "also", "an", "but", "he", "her", "here", "his", "how", "however", "i", "if", "in", "it", "its",
    "my", "our", "she", "so", "some", "that", "the", "their", "then", "there", "these", "they", "this", "we",
    "what", "when", "where", "who", "why", "you",
];

/// These need no space after them: the stops of Chinese and Japanese, then of Indic, Arabic, Ethiopic, Burmese
/// and Khmer text.
const PLAIN_STOPS: [char; 11] = ['。', '｡', '？', '！', '।', '॥', '؟', '۔', '።', '။', '។'];
const BRACKETS: [char; 7] = [')', ']', '）', '」', '』', '】', '》'];
const QUOTES: [char; 5] = ['"', '\'', '”', '’', '»'];
/// No listed word is longer, so no more of a word is looked at.
const LONGEST_WORD: usize = 16;

/// The sentences of a text, as trimmed slices of it. A blank line always ends one.
pub(crate) fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        let mut rest = paragraph.trim();
        while !rest.is_empty() {
            let (sentence, after) = rest.split_at(first_sentence_length(rest).unwrap_or(rest.len()));
            found.push(sentence);
            rest = after.trim_start();
        }
    }
    found
}

/// `None` if the text is one sentence. Symbols alone, such as a last emoji, make none of their own.
fn first_sentence_length(text: &str) -> Option<usize> {
    let mut at = text.find(char::is_alphanumeric)?;
    loop {
        let start = at + text[at..].find(is_stop)?;
        at = text.len() - after_ending(&text[start..]).len();
        if ends_sentence(&text[..start], &text[start..at], &text[at..]) {
            return text[at..].contains(char::is_alphanumeric).then_some(at);
        }
    }
}

fn is_stop(c: char) -> bool {
    matches!(c, '.' | '?' | '!') || !c.is_ascii() && (c == '…' || PLAIN_STOPS.contains(&c))
}

/// What follows a run of stops and closing marks. Tokenised text has spaces inside the run.
fn after_ending(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c| is_stop(c) || BRACKETS.contains(&c) || QUOTES.contains(&c));
        let Some(next) = text.strip_prefix(' ') else { return text };
        let is_mark = |c| is_stop(c) || BRACKETS.contains(&c);
        let stands_alone =
            next.strip_prefix(is_mark).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        if !stands_alone && !next.starts_with("'' ") {
            return text;
        }
        text = next;
    }
}

fn ends_sentence(before: &str, ending: &str, after: &str) -> bool {
    let next = after.trim_start();
    let is_spaced = next.len() < after.len();
    let is_closed = !ending.ends_with(is_stop);
    let is_tokenised = before.ends_with(' ');
    let opening = next.trim_start_matches(['(', '[', '"', '\'', '`', '“', '‘', '«', '¿', '¡']);
    if next.starts_with([',', ';', ':', '，', '、']) {
        false
    } else if ending.contains(PLAIN_STOPS) {
        // In Japanese a particle ties a quotation to its verb.
        !(is_closed && next.starts_with(['と', 'っ']))
    } else if !is_spaced {
        lacks_only_a_space(before, ending, after)
    } else if is_closed && !is_tokenised {
        !opening.starts_with(char::is_lowercase)
    } else if ending.contains(['?', '!']) {
        true
    } else if ending.contains('…') || ending.matches('.').count() > 1 {
        opening.starts_with(char::is_uppercase)
    } else {
        full_stop_ends(before.trim_end(), opening, is_tokenised)
    }
}

/// "It ended.Then" is two sentences, and "example.org" and "ASP.Net" are not.
fn lacks_only_a_space(before: &str, ending: &str, after: &str) -> bool {
    if after.starts_with(is_unspaced) {
        return ending.ends_with(['?', '!']);
    }
    let word = last_word(before);
    let mut next = after.chars();
    word.len() > 2
        && word.chars().all(char::is_lowercase)
        && !is_listed(LEADING, word)
        && ending.ends_with(is_stop)
        && next.next().is_some_and(char::is_uppercase)
        && next.next().is_some_and(|c| c.is_lowercase() || c == ' ')
}

fn full_stop_ends(before: &str, after: &str, is_tokenised: bool) -> bool {
    let word = last_word(before);
    let is_item_number =
        word.len() == before.len() && word.len() <= 2 && word.bytes().all(|b| b.is_ascii_digit());
    let is_numbered = is_listed(NUMBERED, word) && after.starts_with(|c: char| c.is_ascii_digit());
    if is_item_number || is_numbered || is_listed(LEADING, word) {
        return false;
    }
    let is_letter = |part: &str| {
        part.chars().count() == 1 && part.starts_with(|c: char| c.is_lowercase() || c.is_uppercase())
    };
    if !word.split('.').all(is_letter) && !is_listed(DOUBTFUL, word) {
        return true;
    }
    let (next, rest) =
        after.split_at(after.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count());
    let is_initial = next.len() == 1 && (rest.starts_with('.') || rest.starts_with(" ."));
    is_listed(OPENERS, next) && !is_initial && (is_tokenised || next.starts_with(char::is_uppercase))
}

/// With its inner full stops and apostrophes, so that the end of "can't" is no initial.
fn last_word(text: &str) -> &str {
    let belongs = |c: &char| c.is_alphanumeric() || matches!(c, '.' | '\'' | '’');
    let length: usize = text.chars().rev().take(LONGEST_WORD).take_while(belongs).map(char::len_utf8).sum();
    &text[text.len() - length..]
}

fn is_listed(table: &[&str], word: &str) -> bool {
    table.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// These pin `general-1`: a change that fails one needs a new name.
#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks a boundary at a space, and `¦` one without.
    #[track_caller]
    fn check(marked: &str) {
        let text = marked.replace('|', " ").replace('¦', "");
        assert_eq!(sentences(&text), marked.split(['|', '¦']).collect::<Vec<_>>());
    }

    #[test]
    fn ordinary_text() {
        check("It works [5].|Does it?!|Yes!|It costs $3.50.|10 of us can't.|Tom said no.|Go.");
        check("He said “stop.”|(It did.)|\"Really?\" she asked.|Well... maybe…|Not (yet!), sorry.");
        check("1. First this.|2. Then .5 of example.org, or ASP.Net.");
    }

    #[test]
    fn abbreviations_and_initials_hold() {
        check(
            "Dr. J. A. Example met Mrs. Sample on Jan. 5, e.g. at No. 10.|The U.S. Army left at 5 p.m. on foot.",
        );
        check("We sell pens, ink, etc.|They are from Acme Inc. in St. Louis.|So am I.|It is plan B.");
    }

    #[test]
    fn lower_case_and_tokenised_text() {
        check("it works.|it is good!|really?|yes");
        check(
            "it works .|it is good ! !|why ?|mr . lee and j . a . example ( who else ? )|take vitamin c .|it helps",
        );
        check("slow . . . but fine ... i think .|`` see it . ''|do");
    }

    #[test]
    fn a_forgotten_space() {
        check("I like computers.¦They help!¦I agree.");
    }

    #[test]
    fn other_scripts() {
        check("你好。¦好吗？！¦他说：“好。”¦真的!¦对");
        check("「はい。」と言った。¦終わり。");
        check("यह अच्छा है।|هل هو جيد؟|Да.|좋다.|네.|끝");
    }

    #[test]
    fn symbols_alone_join_a_sentence() {
        check("... Great!|I love it! 😀 :)");
        check("?!");
    }

    #[test]
    fn blank_lines_end_sentences_and_line_breaks_do_not() {
        assert_eq!(sentences("\nDear all\r\n \r\nOne\nline.\nTwo\n"), ["Dear all", "One\nline.", "Two"]);
        assert!(sentences(" \n\n ").is_empty());
    }
}
