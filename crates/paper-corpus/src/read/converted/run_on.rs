//! The stretches of a paragraph that look like a heading with the text running on after it.

use std::ops::Range;

use super::labels::role;
use super::numbering::Number;
use super::shape::ends_sentence;
use crate::Section;
use crate::segment::Role;

const MOST_WORDS: usize = 14;
/// A number after one of these is a cross-reference.
#[rustfmt::skip]
const REFERRING: &[&str] = &[
    "section", "sections", "sec.", "§", "table", "tab.", "figure", "fig.", "eq.", "equation", "chapter", "appendix",
    "algorithm", "theorem", "lemma", "step", "stage", "and", "or", "in", "on", "of", "with", "using", "to", "see",
];
/// Words that join the parts of a heading.
const JOINTS: &[&str] =
    &["and", "&", "of", "for", "with", "in", "on", "to", "via", "the", "a", "an", "from", "by"];
/// The headings with no number that are looked for in lower case too, by their first words.
#[rustfmt::skip]
const UNNUMBERED: &[&str] = &[
    "Abstract", "References", "Bibliography", "Limitations", "Acknowledgments", "Acknowledgements", "Impact", "Ethics",
];

pub(super) struct Candidate {
    /// With its number.
    pub span: Range<usize>,
    pub number: Option<Number>,
    pub role: Option<Role>,
    pub is_capitals: bool,
    /// It starts a line, or follows the end of a sentence or another candidate.
    pub is_set_off: bool,
    pub ends_line: bool,
}

struct Word<'a> {
    text: &'a str,
    start: usize,
    starts_line: bool,
}

impl Word<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    fn is_capitals(&self) -> bool {
        (self.text.contains(char::is_uppercase) || ["&", "-", "–", "/"].contains(&self.text))
            && !self.text.contains(char::is_lowercase)
    }

    fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    fn is_joint(&self) -> bool {
        JOINTS.iter().any(|joint| joint.eq_ignore_ascii_case(self.text))
    }
}

pub(super) fn candidates(text: &str) -> Vec<Candidate> {
    let words: Vec<_> = (text.split('\n').flat_map(|line| line.split_whitespace().enumerate()))
        .map(|(index, word)| Word {
            text: word,
            start: word.as_ptr().addr() - text.as_ptr().addr(),
            starts_line: index == 0,
        })
        .collect();
    let mut found: Vec<Candidate> = Vec::new();
    let mut index = 0;
    let mut last_end = 0;
    while index < words.len() {
        let word = &words[index];
        index += 1;
        if !word.text.starts_with(|c: char| c.is_ascii_digit() || c.is_uppercase()) {
            continue;
        }
        let before = words[..index - 1].last().map_or("", |word| word.text);
        let number = Number::parse(word.text).filter(|_| !word.text.ends_with([')', 'I', 'V', 'X']));
        let first = index - usize::from(number.is_none());
        let Some((length, is_capitals)) = extent(text, &words[first..], number.is_some()) else { continue };
        if number.is_some() && REFERRING.iter().any(|referring| referring.eq_ignore_ascii_case(before)) {
            index = first + length;
            continue;
        }
        let span = word.start..words[first + length - 1].end();
        let is_set_off = word.starts_line
            || ends_sentence(before)
            || before == "review" && word.text == "ABSTRACT"
            || is_markup(before)
            || last_end == index - 1;
        let role = role(&text[words[first].start..span.end]);
        let is_long = span.len() >= 8 && is_capitals && is_set_off;
        if number.is_some() || role.is_some() || is_long {
            index = first + length;
            last_end = index;
            let ends_line = words.get(index).is_none_or(|next| next.starts_line);
            found.push(Candidate { span, number, role, is_capitals, is_set_off, ends_line });
        }
    }
    found
}

/// How many of these words are a heading, and whether they are in capitals.
fn extent(text: &str, words: &[Word], is_numbered: bool) -> Option<(usize, bool)> {
    let first = words.first().filter(|first| first.is_capitalised())?;
    let capitals = words.iter().take(MOST_WORDS).take_while(|word| word.is_capitals());
    let capitals = capitals.take_while(|word| Number::parse(word.text).is_none() || word.text == "I").count();
    let has_letters =
        words[..capitals].iter().any(|word| word.text.chars().filter(char::is_ascii_uppercase).count() >= 4);
    let length = if has_letters {
        in_capitals(text, words, capitals)?
    } else if is_numbered || UNNUMBERED.contains(&first.text) {
        in_lower_case(text, words)?
    } else {
        return None;
    };
    let last = &words[length - 1];
    let is_in_brackets = last.text.ends_with(')') && !text[first.start..last.end()].contains('(');
    (!last.is_joint() && !is_in_brackets && !last.text.ends_with([',', ';', ':', '.']))
        .then_some((length, has_letters))
}

/// The sign of a heading or a quotation, which lost its place at the start of a line.
fn is_markup(word: &str) -> bool {
    !word.is_empty() && word.trim_matches(['#', '>']).is_empty()
}

fn starts_sentence(word: Option<&Word>) -> bool {
    word.is_none_or(|word| !word.text.starts_with(|c: char| c.is_lowercase() || "(=,.<+".contains(c)))
}

fn names_section(text: &str, words: &[Word]) -> bool {
    let heading = &text[words[0].start..words[words.len() - 1].end()];
    matches!(role(heading), Some(Role::Names(Section::Introduction | Section::Abstract) | Role::Drop(_)))
}

fn in_capitals(text: &str, words: &[Word], capitals: usize) -> Option<usize> {
    let line = (1..capitals).find(|&length| words[length].starts_line && !words[length - 1].is_joint());
    // An acronym may open the sentence after it.
    let known = (1..capitals.min(3)).find(|&length| {
        names_section(text, &words[..length])
            && !names_section(text, &words[..=length])
            && !words[length].is_joint()
    });
    let is_whole = starts_sentence(words.get(capitals)) || words[capitals].starts_line;
    let length =
        line.filter(|&line| capitals - line <= 1).or(known).unwrap_or(capitals - usize::from(!is_whole));
    (length > 0).then_some(length)
}

fn in_lower_case(text: &str, words: &[Word]) -> Option<usize> {
    const LONGEST_LINE: usize = 60;
    let near = &words[..words.len().min(MOST_WORDS)];
    let line = (1..=near.len()).find(|&length| words.get(length).is_none_or(|next| next.starts_line));
    let is_short = |&length: &usize| words[length - 1].end() - words[0].start <= LONGEST_LINE;
    if let Some(length) = line.filter(is_short).filter(|&length| starts_sentence(words.get(length))) {
        let is_worded =
            near[..length].iter().all(|word| Number::parse(word.text).is_none() && !ends_sentence(word.text));
        if is_worded {
            return Some(length);
        }
    }
    // The last word with a capital opens the sentence: "Related Work Earlier counts".
    let is_titled =
        |word: &&Word| (word.is_capitalised() || word.is_joint()) && !word.text.ends_with(['.', ',']);
    let titled = near.iter().take_while(is_titled).count();
    let is_named = |length: usize| role(&text[words[0].start..words[length - 1].end()]).is_some();
    let is_cut = |length: usize| {
        let is_sequel = |word: &Word| {
            ["Future", "Work", "Works", "Remarks", "Directions", "Statement"].contains(&word.text)
        };
        starts_sentence(words.get(length))
            && !words[length - 1].is_joint()
            && !words.get(length).is_some_and(|word| is_sequel(word) || word.text == "&")
    };
    let known =
        (1..=near.len().min(5)).find(|&length| is_cut(length) && is_named(length) && length <= titled + 3);
    let known = known.filter(|&length| near[..length].iter().all(|word| !ends_sentence(word.text)));
    known.or_else(|| (1..=titled).rev().find(|&length| is_cut(length)))
}
