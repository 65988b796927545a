//! Acknowledgements and statements that have no heading of their own.

use super::drop_reason::DropReason;
use super::keywords;
use super::rules::{HeadingRules, Role};

/// How thanks begin, after "We", "The authors" and the like.
#[rustfmt::skip]
const THANKS: &[&str] = &[
    "thank ", "thanks ", "would like to thank ", "wish to thank ", "want to thank ", "like to thank ",
    "gratefully acknowledge", "are grateful ", "are very grateful ", "are thankful ", "are indebted ",
    "acknowledge support", "acknowledge the support", "acknowledge funding", "acknowledge financial",
    "would like to acknowledge ",
];
const THANKERS: &[&str] = &[
    "We also ",
    "We would also ",
    "We sincerely ",
    "We ",
    "The authors also ",
    "The authors ",
    "The author ",
];
const FUNDED: &[&str] = &["This work ", "This research ", "This project ", "This material ", "This study "];
const FUNDING: &[&str] = &["supported by", "supported in part", "funded ", "sponsored ", "received funding"];
const MOST_HEADING_WORDS: usize = 5;

/// Takes the thanks, notices and keywords out of a paragraph's sentences, and all from a statement's heading on. Returns that heading.
pub(super) fn remove<T>(
    sentences: &mut Vec<T>,
    text: impl Fn(&T) -> &str,
    rules: &HeadingRules,
) -> Option<(String, DropReason)> {
    let found = sentences.iter().enumerate().find_map(|(index, sentence)| {
        heading(text(sentence), rules).map(|(words, reason)| (index, words.to_owned(), reason))
    });
    sentences.truncate(found.as_ref().map_or(usize::MAX, |(index, ..)| *index));
    let keywords = sentences.iter().position(|sentence| keywords::opens_with_label(text(sentence)));
    sentences.truncate(keywords.unwrap_or(usize::MAX));
    sentences.retain(|sentence| !is_thanks(text(sentence)) && !is_copyright(text(sentence)));
    found.map(|(_, words, reason)| (words, reason))
}

/// Publishers end an abstract with their claim to it.
fn is_copyright(sentence: &str) -> bool {
    ["©", "Copyright ©", "All rights reserved", "Published by Elsevier"]
        .iter()
        .any(|start| sentence.starts_with(start))
}

/// Whether a sentence thanks people or names a funder.
pub(crate) fn is_thanks(sentence: &str) -> bool {
    let thanks = |rest: &str| THANKS.iter().any(|verb| rest.starts_with(verb));
    let funds = |rest: &str| FUNDING.iter().any(|verb| rest[..rest.floor_char_boundary(48)].contains(verb));
    sentence.starts_with(['W', 'T'])
        && (THANKERS.iter().filter_map(|subject| sentence.strip_prefix(subject)).any(thanks)
            || FUNDED.iter().filter_map(|subject| sentence.strip_prefix(subject)).any(funds))
}

/// The heading that opens a sentence, as in "Acknowledgements We thank" or "Ethics statement: This".
fn heading<'a>(sentence: &'a str, rules: &HeadingRules) -> Option<(&'a str, DropReason)> {
    // Spares nearly every sentence the rules.
    #[rustfmt::skip]
    const OPENINGS: &[&str] = &[
        "ack", "akn", "ethic", "reprod", "broad", "fund", "author", "code of", "societal", "impact", "data avail",
        "code avail", "competing", "conflict", "declaration", "institutional rev", "informed consent", "publisher",
        "supplementary material", "abbreviations",
    ];
    let opens =
        |word: &&str| sentence.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if !sentence.starts_with(char::is_uppercase) || !OPENINGS.iter().any(opens) {
        return None;
    }
    let ends = sentence.match_indices(' ').map(|(at, _)| at).chain([sentence.len()]).take(MOST_HEADING_WORDS);
    let mut candidates = ends.map(|end| sentence.split_at(end)).filter(|(words, rest)| {
        rest.is_empty() || words.ends_with([':', '.']) || rest[1..].starts_with(char::is_uppercase)
    });
    candidates.find_map(|(words, _)| match rules.role(words)? {
        Role::Drop(reason @ (DropReason::Acknowledgements | DropReason::Statement)) => {
            Some((words.trim_end_matches([':', '.']), reason))
        }
        // As MDPI prints it, among the statements.
        Role::Drop(DropReason::Appendix) if words.ends_with(':') => {
            Some((words.trim_end_matches(':'), DropReason::Statement))
        }
        _ => None,
    })
}
