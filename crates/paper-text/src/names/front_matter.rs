//! Names out of the lines under a title.

use super::words::{DEGREES, PARTICLES, SUFFIXES, is_affiliation, is_place, starts_institution};
use crate::fold_to_ascii;

/// How the words of a notice start, in lower case.
const NOTICES: &[&str] = &[
    "affiliation",
    "address",
    "correspond",
    "keyword",
    "preprint",
    "conference",
    "arxiv",
    "project",
    "website",
];
const LABELS: [&str; 5] = ["authors:", "author:", "author(s):", "by:", "by "];

/// The names in the lines between a title and an abstract, without affiliations and addresses.
///
/// A name stands first on its line. After an affiliation, the next names start a new paragraph or follow an
/// e-mail address.
pub fn in_front_matter<'a>(paragraphs: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = Vec::new();
    // Once names have had a line to themselves, a line with an institution in it is only an affiliation.
    let mut have_own_lines = false;
    for paragraph in paragraphs {
        let mut may_be_names = true;
        for line in paragraph.lines() {
            if may_be_names {
                let (found, is_whole) = in_line(line);
                may_be_names = is_whole && !found.is_empty();
                if found.is_empty() {
                    names.extend(before_affiliations(line, have_own_lines));
                }
                have_own_lines |= !found.is_empty();
                let is_in_capitals = found.first().is_some_and(|name| !name.contains(char::is_lowercase));
                names.extend(found);
                if is_in_capitals && !is_whole {
                    names.extend(in_capitals(line));
                }
            }
            may_be_names |= line.contains('@');
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn is_in_name(word: &str) -> bool {
    let lower = word.to_lowercase();
    (word.starts_with(char::is_uppercase) || PARTICLES.contains(&word))
        && !is_affiliation(word)
        && !NOTICES.iter().any(|start| lower.starts_with(start))
}

/// The names that open a line, and whether they are all of it.
fn in_line(line: &str) -> (Vec<String>, bool) {
    let line = line.trim();
    let labelled =
        |label: &&str| line.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label));
    let line = LABELS.into_iter().find(labelled).map_or(line, |label| &line[label.len()..]);
    // A mark that opens a line is an affiliation's.
    if !line.trim_start().starts_with(char::is_alphabetic) {
        return (Vec::new(), false);
    }
    let is_mark =
        |c: char| !(c.is_alphabetic() || " .-'’@".contains(c) || ('\u{300}'..'\u{370}').contains(&c));
    // Elsevier marks affiliations by letters: "Ada Example a,b, Bo Sample c".
    let is_lettered = |word: &&str| matches!(word.as_bytes(), [b'a'..=b'h']);
    let mut names = Vec::new();
    let separated = line.replace(" and ", ",").replace(" AND ", ",");
    for run in separated.split(is_mark).map(str::trim).filter(|run| run.len() > 1) {
        let words: Vec<&str> = run.split_whitespace().filter(|word| !DEGREES.contains(word)).collect();
        for words in words.split(is_lettered).filter(|words| !words.is_empty()) {
            match words.iter().position(|word| !is_in_name(word)) {
                None if words.len() == 1 && SUFFIXES.contains(&words[0]) => {}
                None if words.len() == 1 || is_place(words) => return (names, false),
                None => names.extend(divide(words)),
                Some(at) => {
                    if at >= 2 && words[at].contains('@') {
                        // "Ada Example Gullsoft ae@example.org" has a firm's name in it.
                        let has_firm = at == 3 && words[at].split('@').next() == Some(&initials(&words[..2]));
                        names.extend(divide(&words[..at - usize::from(has_firm)]));
                    }
                    return (names, false);
                }
            }
        }
    }
    (names, true)
}

/// The names in "Ada Example Harbour Institute ae@example.org Bo Sample University of…".
fn before_affiliations(line: &str, needs_address: bool) -> Vec<String> {
    let words: Vec<_> =
        line.split_whitespace().map(|word| word.trim_end_matches(['*', '∗', '†', '‡'])).collect();
    let name = |words: &[&str]| {
        let address = words
            .last()
            .and_then(|last| last.split_once('@'))
            .map(|(user, _)| fold_to_ascii(user).to_lowercase());
        let is_addressed = |word: &str| {
            address
                .as_ref()
                .is_some_and(|user| word.len() > 2 && user.contains(&fold_to_ascii(word).to_lowercase()))
        };
        let is_spelled = |word: &str| word.chars().all(|c| c.is_alphabetic() || ".-'’".contains(c));
        let run = words.iter().take_while(|word| is_in_name(word) && is_spelled(word)).count();
        let full: Vec<_> =
            (0..run).filter(|&at| !PARTICLES.contains(&words[at]) && !is_initial(words[at])).collect();
        // An initial stands for the given name.
        let family = if is_initial(words.first()?) { full.first() } else { full.get(1) };
        let middle = full
            .get(2)
            .filter(|&&at| is_addressed(words[at]) || at + 1 == run && starts_institution(&words[run..]));
        let name = &words[..=*middle.or(family)?];
        let spellings = [initials(name), initials(&[name[0], name[name.len() - 1]])];
        let is_confirmed = name.iter().any(|word| is_addressed(word))
            || address.is_some_and(|user| spellings.iter().any(|initials| user.starts_with(initials)));
        let has_institution =
            words[name.len()..].iter().any(|word| !word.contains('@') && is_affiliation(word));
        // "Garden Valley University" has no name in it, and "Ada Example University of…" has.
        let is_apart = run > name.len() || starts_institution(&words[run..]);
        (has_institution && !is_place(name) && (is_confirmed || is_apart && !needs_address))
            .then(|| name.join(" "))
    };
    words.split_inclusive(|word| word.contains('@')).map_while(name).collect()
}

fn initials(words: &[&str]) -> String {
    words.iter().filter_map(|word| word.chars().next()).flat_map(char::to_lowercase).collect()
}

/// The names in "ADA EXAMPLE, Harbour University, USA BO SAMPLE, Pier College", as ACM's journals set them.
fn in_capitals(line: &str) -> impl Iterator<Item = String> {
    line.split(',').filter_map(|part| {
        let words: Vec<_> =
            part.split_whitespace().map(|word| word.trim_end_matches(['*', '∗', '†', '‡'])).collect();
        let is_capitals = |word: &&&str| {
            is_in_name(word) && !word.contains(char::is_lowercase) && !["USA", "UK"].contains(word)
        };
        let name = &words[words.len() - words.iter().rev().take_while(is_capitals).count()..];
        (name.len() >= 2 && line.contains(char::is_lowercase)).then(|| name.join(" "))
    })
}

/// Names set side by side with nothing between them are taken two words at a time.
fn divide(words: &[&str]) -> Vec<String> {
    let counts = |word: &&&str| !PARTICLES.contains(*word) && !is_initial(word);
    let mut left = words.iter().filter(counts).count();
    let (mut names, mut start, mut taken) = (Vec::new(), 0, 0);
    for (index, _) in words.iter().enumerate().filter(|(_, word)| counts(word)) {
        (taken, left) = (taken + 1, left - 1);
        if taken == 2 && left >= 2 {
            names.push(words[start..=index].join(" "));
            (start, taken) = (index + 1, 0);
        }
    }
    names.push(words[start..].join(" "));
    names
}

fn is_initial(word: &str) -> bool {
    word.chars().count() == 1 || word.ends_with('.') && word.chars().filter(|c| c.is_lowercase()).count() == 0
}
