//! Citations by author and year or by number, and groups of them.

use std::ops::Range;

use super::rewrite::{
    Rewrite, Rewritten, after_any, before_any, is_listed, leading, positions, trailing, window, within,
};
use crate::placeholder::CITATION;

const ET_AL: [&str; 5] = [" et al.", " et al", " et. al.", " et. al", " et al ."];
const PARTICLES: [&str; 14] =
    ["van", "von", "der", "den", "de", "del", "della", "di", "da", "du", "dos", "la", "le", "ter"];
/// Capitalised words that stand before a year and are no author.
#[rustfmt::skip]
const NOT_NAMES: [&str; 20] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December", "Spring", "Summer", "Autumn", "Fall", "Winter", "In", "Since", "From",
];
/// What may stand in a citation's brackets before the citation. LaTeX has it in an optional argument.
const LEAD_INS: [&str; 10] =
    ["e.g.", "eg.", "see", "See", "also", "cf.", "c.f.", "for example", "for instance", "i.e."];
/// What may follow it there.
#[rustfmt::skip]
const LOCATORS: &[&str] = &[
    "p", "pp", "page", "ch", "chap", "chapter", "sec", "section", "thm", "theorem", "lemma", "prop",
    "proposition", "eq", "fig", "table", "appendix", "inter", "among", "corollary", "definition",
    "equation", "figure", "algorithm",
];
const LONGEST_BRACKET: usize = 200;
const MOST_NAME_WORDS: usize = 12;

pub(super) fn replace(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let opens = |[byte, next, _, fourth]: [u8; 4]| {
        let pair = |first: u8, second: u8| (byte == first) & (next == second);
        (byte == b'[')
            | pair(b'<', b'c')
            | ((pair(b'2', b'0') | pair(b'1', b'9') | pair(b'1', b'8')) & within(fourth, b'0', b'9'))
    };
    // The group of citations that the next one may still join.
    let mut group: Option<Range<usize>> = None;
    for at in positions(text, opens) {
        if group.as_ref().is_some_and(|group| at < group.end) {
            continue;
        }
        let Some(found) = citation_at(text, at) else { continue };
        group = Some(match group {
            Some(group) if text.get(group.end..found.start).is_none_or(is_separator) => {
                group.start..found.end
            }
            Some(group) => {
                rewrite.replace(with_brackets(text, group), CITATION);
                found
            }
            None => found,
        });
    }
    if let Some(group) = group {
        rewrite.replace(with_brackets(text, group), CITATION);
    }
    rewrite.finish()
}

fn is_separator(gap: &str) -> bool {
    gap.len() <= 3 && gap.chars().all(|c| matches!(c, ' ' | ',' | ';' | '-' | '–'))
}

fn citation_at(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(at);
    match rest.as_bytes()[0] {
        b'<' => rest.starts_with(CITATION).then_some(at..at + CITATION.len()),
        b'[' => {
            let (inside, _) = window(&rest[1..], LONGEST_BRACKET).split_once(']')?;
            let is_index = matches!(trailing(before, char::is_alphanumeric).chars().count(), 1 | 2);
            let is_range = before_any(before, &["∈ ", "∈", "= ", "=", "range ", "interval "]).is_some();
            (!is_index && !is_range && is_label_list(inside)).then_some(at..at + inside.len() + 2)
        }
        _ => author_year(before, rest).map(|(before, rest)| before.len()..text.len() - rest.len()),
    }
}

/// "3, 5–7", "ABC+19" or "12, Theorem 2", but not the interval "0, 1".
fn is_label_list(inside: &str) -> bool {
    let is_label = |label: &str| {
        let number = label.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '+');
        if number.len() == label.len() {
            return label.len() <= 3 && !label.starts_with('0') && label.parse::<u16>().is_ok();
        }
        let year = number.trim_end_matches(|c: char| c.is_ascii_lowercase());
        label.starts_with(char::is_uppercase)
            && matches!(label.len(), 4..=8)
            && year.len() == 2
            && year.parse::<u8>().is_ok()
    };
    let mut labels = inside.split([',', ';', '-', '–']).map(str::trim);
    labels.next().is_some_and(is_label) && labels.take_while(|label| !is_locator(label)).all(is_label)
}

fn is_locator(text: &str) -> bool {
    is_listed(LOCATORS, leading(text, char::is_alphabetic))
}

/// What is left on each side of the citation whose first year opens `rest`.
fn author_year<'a>(before: &'a str, rest: &'a str) -> Option<(&'a str, &'a str)> {
    if before.ends_with(char::is_alphanumeric) {
        return None;
    }
    let rest = after_years(rest)?;
    if let Some(names) = before_any(before, &[" (", " [", "(", "["]) {
        let names = names.strip_suffix(',').unwrap_or(names);
        return Some((before_authors(names, false)?, after_closing_bracket(rest)?));
    }
    let names = before_any(before, &[", ", " ", ","])?;
    let outside = before_authors(names, true)?;
    let is_closed = rest.starts_with(';') || after_closing_bracket(rest).is_some();
    let is_opened =
        before.ends_with(", ") || before_any(outside, &["(", "[", "; ", "e.g., ", "e.g. ", "see "]).is_some();
    (before_any(names, &ET_AL).is_some() || (is_closed && is_opened)).then_some((outside, rest))
}

/// `text` after "2019", "2019a;b" or "2019, 2020".
fn after_years(text: &str) -> Option<&str> {
    fn after_year(text: &str) -> Option<&str> {
        let year = leading(text, |c| c.is_ascii_alphanumeric());
        let digits = year.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(year);
        matches!(digits.parse(), Ok(1800..=2099)).then(|| &text[year.len()..])
    }
    fn after_letter(text: &str) -> Option<&str> {
        text.strip_prefix(|c| matches!(c, 'a'..='h')).filter(|rest| rest.starts_with([',', ';', ')', ']']))
    }
    let more = |rest| {
        let next = after_any(rest, &[", ", "; ", ",", ";"])?;
        after_year(next).or_else(|| after_letter(next))
    };
    std::iter::successors(after_year(text), |&rest| more(rest)).take(MOST_NAME_WORDS).last()
}

/// `text` after ")" or ", p. 4)".
fn after_closing_bracket(text: &str) -> Option<&str> {
    let locator = after_any(text, &[", ", "; "]).filter(|rest| is_locator(rest));
    let rest = locator.map_or(text, |rest| &rest[leading(rest, |c| !"()[];".contains(c)).len()..]);
    rest.trim_start().strip_prefix([')', ']'])
}

/// `text` before the authors that end it. In brackets they may be a list of long names.
fn before_authors(text: &str, in_brackets: bool) -> Option<&str> {
    let first = before_any(text, &ET_AL).map(|first| first.strip_suffix(',').unwrap_or(first));
    let mut rest = before_name(first.unwrap_or(text), first.is_some() || in_brackets)?;
    if first.is_none() {
        rest = before_any(rest, &[" and ", " & "]).and_then(|rest| before_name(rest, false)).unwrap_or(rest);
    }
    let joints: &[&str] =
        if first.is_some() { &[". ", " "] } else { &[", and ", ", & ", " and ", " & ", ", ", ". ", " "] };
    let longer = std::iter::successors(Some(rest), |rest| before_name(before_any(rest, joints)?, false));
    let mut longer = longer.take(if in_brackets { MOST_NAME_WORDS } else { 0 });
    Some(longer.find(|rest| before_any(rest, &["(", "[", "; "]).is_some()).unwrap_or(rest))
}

/// `text` before the surname that ends it, with its particles.
fn before_name(text: &str, may_be_capitals: bool) -> Option<&str> {
    let name = trailing(text, |c| {
        c.is_alphabetic() || "-'’´`¨ˇ˜¸˛˙˘˝".contains(c) || ('\u{300}'..'\u{370}').contains(&c)
    });
    let is_capitalised = name.split(['-', '\'', '’']).any(|part| part.starts_with(char::is_uppercase));
    let is_acronym = name.len() > 1 && !name.contains(char::is_lowercase);
    if !is_capitalised || (is_acronym && !may_be_capitals) || NOT_NAMES.contains(&name) {
        return None;
    }
    let before_particle = |rest: &&'_ str| -> Option<usize> {
        let rest = rest.strip_suffix(' ')?;
        let word = trailing(rest, char::is_alphabetic);
        is_listed(&PARTICLES, word).then_some(rest.len() - word.len())
    };
    let start = &text[..text.len() - name.len()];
    std::iter::successors(Some(start), |rest| Some(&text[..before_particle(rest)?])).take(3).last()
}

/// Widens a group to its brackets, if they hold no more than "e.g." and a page.
fn with_brackets(text: &str, group: Range<usize>) -> Range<usize> {
    let trimmed = |end: usize| text[..end].trim_end_matches([' ', ',']);
    let lead_ins = std::iter::successors(Some(trimmed(group.start)), |rest| {
        Some(trimmed(before_any(rest, &LEAD_INS)?.len()))
    });
    let before = lead_ins.take(4).find_map(|rest| rest.strip_suffix(['(', '[']));
    match (before, after_closing_bracket(&text[group.end..])) {
        (Some(before), Some(after)) => before.len()..text.len() - after.len(),
        _ => group,
    }
}
