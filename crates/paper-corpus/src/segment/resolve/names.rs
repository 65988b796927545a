//! Citations by author and year: "Example et al. (2019a,b)" and "(Example & Sample, 2019; van Other 2020, 2021)".

use paper_text::fold_to_ascii;
use paper_text::prose::letters_and_digits;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::segment::bibliography::{Entry, PARTICLES};

/// How far before its year a citation may start.
const LONGEST_NAMES: usize = 200;
/// How much of an entry is searched for the names after the first.
const LONGEST_AUTHORS: usize = 400;
/// No real list has more works of one name and year, and the bound keeps the work linear.
const MOST_NAMESAKES: usize = 32;
const JOINTS: [&str; 2] = ["and", "&"];
const OTHERS: [&str; 6] = ["et", "al", "etal", "colleagues", "coworkers", "others"];

pub(super) struct Names {
    works: Vec<Work>,
    /// The entries that have a word in their first author's name, and a year in their text.
    by_name_and_year: FxHashMap<(String, u16), Vec<usize>>,
}

struct Work {
    surname: String,
    words: FxHashSet<String>,
    authors: usize,
    year: Option<u16>,
    /// The "b" of "2019b".
    letter: Option<char>,
}

#[derive(Clone, Copy)]
struct Year {
    start: usize,
    end: usize,
    value: u16,
    letter: Option<char>,
}

/// The words before a year that may be names.
#[derive(Default)]
struct Authors {
    words: Vec<String>,
    /// How many people they are, if no "et al." follows.
    count: Option<usize>,
}

/// A name without its case, accents and hyphens, which a PDF does not keep alike in every place.
pub(crate) fn spelling(name: &str) -> String {
    let name = name.replace(['´', '`', '¨', '¸', '˜', 'ˇ'], "");
    let folded = fold_to_ascii(&name);
    letters_and_digits(if folded.contains(char::is_alphabetic) { &folded } else { &name })
}

fn years(text: &str) -> impl Iterator<Item = Year> {
    text.match_indices(['1', '2']).filter_map(|(start, _)| {
        let digits =
            text.get(start..start + 4).filter(|_| !text[..start].ends_with(char::is_alphanumeric))?;
        let value = digits.parse().ok().filter(|value| (1600..2100).contains(value))?;
        let letter = text[start + 4..].chars().next().filter(char::is_ascii_lowercase);
        let end = start + 4 + usize::from(letter.is_some());
        (!text[end..].starts_with(char::is_alphanumeric)).then_some(Year { start, end, value, letter })
    })
}

/// How many works a citation by author and year names, at least.
pub(crate) fn count_years(citation: &str) -> usize {
    years(citation).filter(|year| citation[..year.start].ends_with([' ', '('])).count()
}

/// The further letters of "2019a,b;c", and the text after them.
fn more_letters(mut text: &str) -> (Vec<char>, &str) {
    let mut letters = Vec::new();
    while let Some(rest) = text.strip_prefix([',', ';']).map(str::trim_start)
        && let Some(letter) = rest.chars().next().filter(char::is_ascii_lowercase)
        && (rest.len() == 1 || rest[1..].starts_with([',', ';', ')', ']']))
    {
        letters.push(letter);
        text = &rest[1..];
    }
    (letters, text)
}

impl Authors {
    fn ending(text: &str) -> Self {
        let text = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_NAMES))..];
        let text = text.trim_end_matches([' ', ',', '(', '[']);
        let text = ["’s", "'s"].iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
        let text = text.rsplit(['(', '[', ';', ')', ']', ':', '—', '/']).next().unwrap_or(text);
        let mut authors = Self { words: Vec::new(), count: Some(1) };
        for word in text.split([' ', ',']).rev().filter(|word| !word.is_empty()) {
            let spelled = spelling(word);
            if OTHERS.contains(&spelled.as_str()) && authors.words.is_empty() {
                authors.count = None;
            } else if JOINTS.contains(&word) {
                authors.count = authors.count.map(|_| 2);
            } else if word.contains(char::is_uppercase) || !word.is_ascii() {
                authors.words.extend((spelled.chars().count() > 1).then_some(spelled));
            } else if authors.words.is_empty() && authors.count.is_none() {
                // Some names have no capital, and "et al." shows that this is one.
                authors.words.push(spelled);
            } else if !PARTICLES.contains(&word) {
                break;
            }
        }
        authors.words.reverse();
        authors
    }
}

impl Names {
    pub fn new(entries: &[Entry]) -> Self {
        let mut by_name_and_year: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let mut works = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let opening = &entry.text[..entry.text.floor_char_boundary(LONGEST_AUTHORS)];
            let first =
                entry.authors.first().map_or(opening.split([',', '.']).next().unwrap_or(""), String::as_str);
            let own: Vec<String> = first.split([' ', '@']).take(8).map(spelling).collect();
            let dates: Vec<Year> = years(&entry.text).take(8).collect();
            for year in entry.year.into_iter().chain(dates.iter().map(|year| year.value)) {
                for word in &own {
                    let namesakes = by_name_and_year.entry((word.clone(), year)).or_default();
                    if namesakes.last() != Some(&index) && namesakes.len() < MOST_NAMESAKES {
                        namesakes.push(index);
                    }
                }
            }
            let named = entry.authors.iter().take(8).map(String::as_str).chain([opening]);
            let has_others = opening.contains("et al");
            works.push(Work {
                surname: own.last().cloned().unwrap_or_default(),
                words: named.flat_map(|text| text.split([' ', ',', '.'])).map(spelling).collect(),
                authors: entry.authors.len() + 2 * usize::from(has_others),
                year: entry.year,
                letter: dates.iter().find_map(|year| year.letter),
            });
        }
        Self { works, by_name_and_year }
    }

    pub fn cited(&self, text: &str) -> Vec<usize> {
        let mut entries = Vec::new();
        let mut authors = Authors::default();
        let mut done = 0;
        for year in years(text) {
            let before = &text[done.min(year.start)..year.start];
            // "Example (2019, 2020)" names its author once.
            if !["", "and"].contains(&before.trim_matches([' ', ',', ';'])) {
                authors = Authors::ending(before);
            }
            let (letters, rest) = more_letters(&text[year.end..]);
            done = text.len() - rest.len();
            for letter in [year.letter].into_iter().chain(letters.into_iter().map(Some)) {
                entries.extend(self.best(&authors, year.value, letter));
            }
        }
        entries
    }

    /// The entries that fit best. There are several only if nothing tells them apart.
    fn best(&self, authors: &Authors, year: u16, letter: Option<char>) -> Vec<usize> {
        let mut fits = Vec::new();
        // The names may start at any word, since a sentence or a term may put a capital before them.
        for (at, word) in authors.words.iter().enumerate() {
            let others = &authors.words[at + 1..];
            for &index in self.by_name_and_year.get(&(word.clone(), year)).into_iter().flatten() {
                let work = &self.works[index];
                let has_other_letter = letter.zip(work.letter).is_some_and(|(cited, own)| cited != own);
                if has_other_letter || !others.iter().all(|other| work.words.contains(other)) {
                    continue;
                }
                let has_count = match authors.count {
                    None => work.authors > 2,
                    Some(_) if others.is_empty() => work.authors <= 1,
                    Some(count) => work.authors == count.max(others.len() + 1) || work.authors == count,
                };
                let is_surname = authors.words[at..].contains(&work.surname);
                let fit =
                    (others.len(), is_surname, work.year == Some(year), has_count, work.letter == letter);
                fits.push((fit, index));
            }
        }
        let best = fits.iter().map(|&(fit, _)| fit).max();
        let equals: Vec<usize> =
            fits.iter().filter(|(fit, _)| Some(*fit) == best).map(|&(_, index)| index).collect();
        // A list that prints no letters has them in order.
        let lettered = letter.and_then(|letter| equals.get(usize::from(letter as u8 - b'a')));
        lettered.map(|&index| vec![index]).unwrap_or(equals)
    }
}
