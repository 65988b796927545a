//! Names out of the lines under a title.

use super::words::{PARTICLES, SUFFIXES, is_affiliation};

/// How the words of a notice start, in lower case.
const NOTICES: &[&str] =
    &["affiliation", "address", "correspond", "keyword", "preprint", "conference", "arxiv"];
const LABELS: [&str; 5] = ["authors:", "author:", "author(s):", "by:", "by "];

/// The names in the lines between a title and an abstract, without affiliations and addresses.
///
/// A name stands first on its line. After an affiliation, the next names start a new paragraph.
pub fn in_front_matter<'a>(paragraphs: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = Vec::new();
    for paragraph in paragraphs {
        for line in paragraph.lines() {
            let (found, is_whole) = in_line(line);
            let is_affiliation = found.is_empty() || !is_whole;
            names.extend(found);
            if is_affiliation {
                break;
            }
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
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
    let mut names = Vec::new();
    let separated = line.replace(" and ", ",");
    let runs: Vec<_> = separated.split(is_mark).map(str::trim).filter(|run| run.len() > 1).collect();
    for run in &runs {
        let words: Vec<&str> = run.split_whitespace().collect();
        let is_foreign = |word: &&str| {
            let lower = word.to_lowercase();
            is_affiliation(word)
                || NOTICES.iter().any(|start| lower.starts_with(start))
                || !(word.starts_with(char::is_uppercase) || PARTICLES.contains(word))
        };
        match words.iter().position(is_foreign) {
            None if words.len() == 1 && SUFFIXES.contains(run) => {}
            None if words.len() == 1 => return (names, false),
            None => names.extend(divide(&words)),
            Some(at) => {
                // Before an affiliation on the same line, nothing shows where a name would end.
                if at >= 2 && words[at].contains('@') {
                    names.extend(divide(&words[..at]));
                }
                return (names, false);
            }
        }
    }
    (names, true)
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
