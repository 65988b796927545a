//! The authors, the year and the title of an entry that is only printed.

use super::authors::{self, is_initials};
use super::year_of;

/// Authors and title come within this many bytes, even with some hundreds of authors.
const MOST_READ: usize = 8 << 10;
/// Styles for author and year may repeat the citation in brackets before the entry.
const LONGEST_LABEL: usize = 160;
const QUOTES: [(&str, &str); 6] =
    [("“", "”"), ("\"", "\""), ("``", "''"), ("‘", "’"), ("«", "»"), ("„", "“")];
const EDITORS: [&str; 4] = ["ed", "eds", "editor", "editors"];
/// Their stops end no title.
const ABBREVIATIONS: [&str; 8] = ["vs.", "e.g.", "i.e.", "St.", "Dr.", "spp.", "sp.", "no."];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// What follows a title, and opens none.
#[rustfmt::skip]
const VENUE_WORDS: &[&str] = &[
    "in", "in:", "proc.", "proceedings", "arxiv", "corr", "url", "http", "https", "doi", "vol.", "volume", "pp.", "pages",
];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Fields {
    pub authors: Vec<String>,
    /// The one that follows the authors.
    pub year: Option<u16>,
    pub title: Option<String>,
}

pub(super) fn fields(text: &str) -> Fields {
    let text = &text[..text.floor_char_boundary(MOST_READ)];
    let labelled = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let text = labelled.filter(|(label, _)| label.len() < LONGEST_LABEL).map_or(text, |(_, rest)| rest);
    let words: Vec<&str> = text.split_whitespace().collect();
    let authors = authors::read(&words);
    let mut start = authors.words;
    start += words.iter().take(usize::from(repeats_authors(text))).count();
    let is_editors =
        |word: &&str| EDITORS.contains(&word.trim_matches(['(', ')', '.', ',']).to_lowercase().as_str());
    start += usize::from(words.get(start).is_some_and(is_editors));
    // Names that fit no pattern still end at a year that stands alone.
    let is_set_off = |&at: &usize| {
        let follows_name = words[at - 1].ends_with('.') && words[start..at].iter().all(|w| !w.contains(':'));
        let is_names =
            words[start..at].iter().filter(|word| word.starts_with(char::is_lowercase)).count() <= 2;
        year_of(words[at]).is_some() && words[at].ends_with('.') && follows_name && is_names
    };
    let later = || (start + 1..words.len().saturating_sub(4)).take(200).find(is_set_off);
    let is_cut_short = start > 0 && words[start - 1].ends_with([',', ';']) && !words[start..].is_empty();
    let dated = Some(start).filter(|&at| words.get(at).is_some_and(|word| year_of(word).is_some()));
    let dated = dated.or_else(|| (is_cut_short || start == 0).then(later).flatten());
    let mut names = authors.names;
    if let Some(at) = dated.filter(|&at| authors.words == 0 && at > start) {
        names.push(words[..at].join(" ").trim_end_matches('.').to_owned());
    }
    let year = dated.and_then(|at| year_of(words[at]));
    if let Some(at) = dated {
        // "(2019, June 5)."
        let closing = words[at..].iter().take(4).position(|word| word.contains(')'));
        start = at + 1 + closing.filter(|_| words[at].starts_with('(')).unwrap_or(0);
    }
    start += match words[start.min(words.len())..] {
        ["[n.", "d.].", ..] | ["(n.", "d.).", ..] => 2,
        ["(n.d.)." | "[n.d.]." | "n.d." | ",", ..] => 1,
        _ => 0,
    };
    let by_commas = start > 0 && words[start - 1].ends_with(',');
    let rest = &words[start.min(words.len())..];
    let title = quoted(&rest.join(" ")).or_else(|| unquoted(rest, by_commas));
    Fields { authors: names, year, title }
}

/// Whether a line opens with at least this many names, or with a name and a year, as the first of an entry does.
pub(crate) fn opens_with_authors(line: &str, fewest: usize) -> bool {
    let words = Vec::from_iter(line.split_whitespace().take(16));
    let names = authors::read(&words).names;
    let is_dated = || words.iter().take(5).any(|word| word.starts_with('(') && year_of(word).is_some());
    // A venue, such as "In Neural Networks, Lisbon", has capitals and commas too.
    !words.first().is_some_and(|first| is_venue(first))
        && names.iter().all(|name| (2..=4).contains(&name.split(' ').count()))
        && (names.len() >= fewest || !names.is_empty() && is_dated())
}

/// Whether a rule stands for the authors of the entry above.
pub(super) fn repeats_authors(text: &str) -> bool {
    let rest = text.trim_start_matches(['—', '–', '-', '_', '⸻']);
    // One hyphen is a bullet.
    rest.len() + 1 < text.len()
        && rest.trim_start().starts_with(|c: char| "(.,".contains(c) || c.is_ascii_digit())
}

fn quoted(text: &str) -> Option<String> {
    QUOTES.iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?;
        // An apostrophe, or a quotation that is only the start of the title, goes on with no stop.
        let ends = |&(at, _): &(usize, &str)| {
            let after = &inside[at + close.len()..];
            inside[..at].trim_end().ends_with([',', '.', '?', '!'])
                || after.is_empty()
                || after.starts_with([',', '.'])
        };
        let (end, _) = inside.match_indices(close).find(ends)?;
        Some(inside[..end].trim_matches([',', '.', ' ']).to_owned())
    })
}

fn is_venue(word: &str) -> bool {
    let word = word.trim_end_matches(',').to_lowercase();
    VENUE_WORDS.contains(&word.as_str())
        || word.split_once(':').is_some_and(|(start, _)| VENUE_WORDS.contains(&start))
}

fn unquoted(words: &[&str], by_commas: bool) -> Option<String> {
    let ends_title = |&at: &usize| {
        let word = words[at];
        let Some(next) = words.get(at + 1) else { return true };
        let is_month = MONTHS.iter().any(|month| next.trim_start_matches('(').starts_with(month));
        let date = if is_month { words.get(at + 2).unwrap_or(next) } else { next };
        let is_dated = year_of(date).is_some() && (word.ends_with(',') || next.starts_with('('));
        let clause = words[at + 1..].iter().take(12).take_while(|word| !word.ends_with('.'));
        let asks_last =
            || is_venue(next) || clause.clone().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let goes_on = !next.starts_with(char::is_uppercase) && !is_venue(next);
        let is_abbreviated = ABBREVIATIONS.contains(&word) || goes_on && (by_commas || is_initials(word));
        is_dated
            || next.starts_with("http")
            || word.ends_with('.') && !is_abbreviated
            || word.ends_with(['?', '!']) && asks_last()
            || word.ends_with(',')
                && (by_commas && !next.starts_with(char::is_lowercase)
                    || is_venue(next) && (by_commas || *next != "in"))
    };
    let title = &words[..=(0..words.len()).find(ends_title)?];
    let last = title[title.len() - 1];
    // Physics names only the journal: "Phys. Rev. A 12, 345" or "Nature 12, 345".
    let ends_in_volume = last.ends_with(',') && last.trim_end_matches(',').parse::<u32>().is_ok();
    let is_abbreviation = title.len() <= 2 && last.ends_with('.') && (by_commas || is_initials(title[0]));
    let opens_venue = is_venue(title[0]) && title[0] != "In";
    let is_title = !ends_in_volume && !is_abbreviation && !opens_venue;
    let text = title.join(" ").trim_end_matches(['.', ',']).to_owned();
    (is_title && text.contains(char::is_alphabetic)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_gives_the_same_work() {
        let styles = [
            "Ada B. Example and Bo van Sample. 2001a. Gulls on piers. In Proceedings of Birds 2000.",
            "A. B. Example and B. van Sample. Gulls on piers. In Birds, 2001.",
            "A. B. Example and B. van Sample, “Gulls on piers,” in Birds, 2001.",
            "A.B. Example, B. van Sample, Gulls on piers, J. Birds 3 (2001) 1–9.",
            "Example, A. B., & van Sample, B. (2001, June 5). Gulls on piers. Birds, 3.",
            "Example, A.B., van Sample, B.: Gulls on piers. In: Birds (2001)",
            "Example, A. B. & van Sample, B. Gulls on piers. Birds 3, 1–9 (2001).",
            "Example, A. B.; van Sample, B. Gulls on piers. J. Birds 2001, 3, 1.",
            "Example, A. B., van Sample, B., 2001. Gulls on piers. Birds 3, 1–9.",
            "Example AB, van Sample B, et al. Gulls on piers. Birds. 2001;3:1-9.",
            "Example AB, van Sample B (2001) Gulls on piers. Birds 3:1-9",
            "Example, Ada B., and Bo van Sample. 2001. \"Gulls on piers.\" Birds 3.",
            "Example, Ada and van Sample, Bo. Gulls on piers, 2001.",
            "[Example and van Sample 2001] Example, A., and van Sample, B. 2001. Gulls on piers. Birds.",
        ];
        for style in styles {
            let Fields { authors, title, .. } = fields(style);
            assert_eq!(title.as_deref(), Some("Gulls on piers"), "{style}");
            let [first, second] = &authors[..] else { panic!("{style}: {authors:?}") };
            assert!(first.starts_with('A') && first.ends_with(" Example"), "{style}: {first}");
            assert!(second.starts_with('B') && second.ends_with(" van Sample"), "{style}: {second}");
        }
    }

    #[test]
    fn a_journal_is_no_title_and_no_author() {
        for text in ["A. Example, Phys. Rev. A 12, 345 (2001).", "A. Example, J. Chem. Phys. 1, 2 (2001)."] {
            assert_eq!(fields(text), Fields { authors: vec!["A. Example".into()], year: None, title: None });
        }
        assert_eq!(fields("A. Example, Nature 12, 345 (2001).").title, None);
    }

    #[test]
    fn a_title_may_hold_stops_and_open_like_an_initial() {
        let title = |text: &str| fields(text).title.unwrap();
        assert_eq!(title("Example, A. A study of gulls vs. terns. Birds."), "A study of gulls vs. terns");
        assert_eq!(title("Harbour Works. Do gulls sleep? A survey. Birds."), "Do gulls sleep? A survey");
        assert_eq!(title("Example A. Do gulls sleep? Birds 3, 1 (2001)."), "Do gulls sleep?");
    }
}
