//! Labels and headings that are typed as ordinary text.

use paper_text::prose::single_spaced;

pub(super) const LATE_METHODS: [&str; 3] = ["methods", "online methods", "materials and methods"];
/// Words that start a paragraph of index terms.
pub(super) const INDEX_TERMS: [&str; 9] = [
    "keywords",
    "key words",
    "key-words",
    "index terms",
    "pacs",
    "msc",
    "ams subject",
    "jel",
    "mathematics subject",
];

/// Labels that start the index terms in the middle of an abstract's paragraph.
pub(super) const TERM_LABELS: [&str; 6] =
    ["Keywords:", "Key words:", "Key Words:", "KEYWORDS:", "Keywords—", "Index Terms"];
/// Words that start the title of what follows a paper's body.
const SUPPLEMENTS: [&str; 5] =
    ["appendix", "appendices", "supplementary", "supplemental", "supporting information"];

const LEAD_PUNCTUATION: [char; 6] = ['.', ':', '—', '–', '-', ' '];

pub(super) fn starts_with_word(text: &str, word: &str) -> bool {
    text.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        && !text[word.len()..].starts_with(char::is_alphabetic)
}

pub(super) fn after_lead(text: &str, lead: usize) -> &str {
    text[lead..].trim_start_matches(LEAD_PUNCTUATION)
}

/// Whether a paragraph's lead stands alone or is set off by punctuation.
pub(super) fn is_heading(text: &str, lead: usize) -> bool {
    let marks = &LEAD_PUNCTUATION[..5];
    let (start, rest) = (text[..lead].trim_end(), text[lead..].trim_start());
    lead < 80 && (rest.is_empty() || start.ends_with(marks) || rest.starts_with(marks))
}

/// One line, without the marks of notes at its end.
pub(super) fn tidy_title(text: &str) -> String {
    let line = single_spaced(text).replace(" :", ":");
    line.trim_end_matches(crate::placeholder::LINK)
        .trim_end_matches(['†', '‡', '⋆', '∗', '—', '–', ' '])
        .to_owned()
}

pub(super) fn is_closing(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    heading.contains("conclu") || heading.starts_with("discussion")
}

/// Whether a paragraph is a title such as "Supplementary Material", laid out by hand.
pub(super) fn is_supplement_title(text: &str, lead: usize) -> bool {
    let is_bare = text.split(' ').count() <= 2 && text.ends_with(char::is_alphabetic);
    (lead == text.len() || is_bare) && SUPPLEMENTS.iter().any(|word| starts_with_word(text, word))
}
