//! Citations by label: "[3, 5–7]", "[3]–[7]", "[Exa19]", "(3, 4)" and raised numbers.

use rustc_hash::FxHashMap;

use crate::segment::bibliography::Entry;
use crate::segment::tracing::{DASHES, LONGEST_RANGE};

const LONGEST_BRACKET: usize = 400;
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// What may stand before a label, in lower case and without its stop.
const LEAD_INS: [&str; 12] =
    ["see", "also", "e.g", "eg", "cf", "c.f", "ref", "refs", "and", "for", "example", "reviewed"];
/// Square brackets after one of these hold an interval or a vector.
const BEFORE_INTERVALS: [&str; 6] = ["∈", "=", "×", "range", "interval", "range of"];
/// A number in round brackets after one of these is that of a formula, or of an item in a list.
#[rustfmt::skip]
const BEFORE_ITEMS: &[&str] = &[
    ":", ";", ",", " and", " or", "eq.", "eqs.", "eq", "eqn.", "equation", "equations", "formula", "step", "<math>",
];

pub(super) struct Labels {
    /// The index of the entry that has each label.
    entries: FxHashMap<String, usize>,
    highest: usize,
}

/// "ABC+19" comes out of a PDF with a space, or a formula, for its raised plus.
fn spelling(label: &str) -> String {
    label.replace(crate::placeholder::MATH, "").replace([' ', '+'], "")
}

impl Labels {
    pub fn new(entries: &[Entry]) -> Self {
        let keys = entries.iter().enumerate().rev().map(|(index, entry)| (spelling(&entry.key), index));
        let mut labels: FxHashMap<String, usize> = keys.collect();
        // Where the keys are ids that no page shows, numbers count the entries.
        if !labels.contains_key("1")
            && !labels.contains_key("2")
            && labels.keys().all(|key| number(key).is_none())
        {
            labels.extend((0..entries.len()).map(|index| ((index + 1).to_string(), index)));
        }
        let highest = labels.keys().filter_map(|key| number(key)).max().unwrap_or(0);
        Self { entries: labels, highest }
    }

    /// For what is known to be one citation, in any brackets or none.
    pub fn in_citation(&self, printed: &str) -> Vec<usize> {
        if printed.contains('[') {
            return self.in_square_brackets(printed);
        }
        let lowered = |c: char| match RAISED.chars().position(|raised| raised == c) {
            Some(digit) => char::from(b'0' + digit as u8),
            None if c == '⁻' => '-',
            None if c == '˒' => ',',
            None => c,
        };
        self.listed(printed.chars().map(lowered).collect::<String>().trim_matches(['(', ')', ' ']))
    }

    pub fn in_square_brackets(&self, text: &str) -> Vec<usize> {
        let is_citation = |before: &str| {
            let name = before.chars().rev().take(3).take_while(|c| c.is_alphanumeric()).count();
            let is_index = name == 1 || name == 2 && !before.ends_with("al");
            !is_index && !BEFORE_INTERVALS.iter().any(|sign| before.trim_end().ends_with(sign))
        };
        self.enclosed(text, ['[', ']'], is_citation)
    }

    pub fn in_round_brackets(&self, text: &str) -> Vec<usize> {
        let is_citation = |before: &str| {
            let near = before[before.floor_char_boundary(before.len().saturating_sub(16))..].to_lowercase();
            near.ends_with([' ', '.']) && !BEFORE_ITEMS.iter().any(|sign| near.trim_end().ends_with(sign))
        };
        self.enclosed(text, ['(', ')'], is_citation)
    }

    fn enclosed(
        &self,
        text: &str,
        [open, close]: [char; 2],
        is_citation: impl Fn(&str) -> bool,
    ) -> Vec<usize> {
        if !text.contains(open) {
            return Vec::new();
        }
        // "[3]–[7]" is "[3–7]".
        let mut text = text.replace(DASHES, "-").replace("--", "-");
        for dash in ["-", " - ", "- ", " -"] {
            text = text.replace(&format!("{close}{dash}{open}"), "-");
        }
        let inside = |(at, _): (usize, &str)| {
            let (inside, _) =
                text[at + 1..text.floor_char_boundary(at + LONGEST_BRACKET)].split_once(close)?;
            is_citation(&text[..at]).then(|| self.listed(inside))
        };
        text.match_indices(open).filter_map(inside).flatten().collect()
    }

    /// The entries of "see 3, 5–7; 9, Theorem 2". None, if it looks like numbers of another kind.
    fn listed(&self, list: &str) -> Vec<usize> {
        let mut entries = Vec::new();
        for part in list.replace(" and ", ", ").split(';') {
            for item in part.split(',').map(without_lead_ins).filter(|item| !item.is_empty()) {
                let ends = item.split_once(DASHES).map_or([item, item], |(first, last)| [first, last]);
                if let Some(&entry) = self.entries.get(&spelling(item)) {
                    entries.push(entry);
                } else if let [Some(first), Some(last)] = ends.map(|end| number(end.trim()))
                    && first <= last
                    && last <= 2 * self.highest
                {
                    let labels = (first..=last).take(LONGEST_RANGE);
                    entries.extend(labels.filter_map(|label| self.entries.get(&label.to_string())));
                } else if item.starts_with(char::is_alphabetic) || item.starts_with('§') {
                    // A page or a theorem, whose numbers are no labels.
                    break;
                } else if number(item).is_none_or(|number| number > 2 * self.highest) {
                    return Vec::new();
                }
            }
        }
        entries
    }
}

fn number(label: &str) -> Option<usize> {
    label.parse().ok().filter(|_| label.starts_with(|c| matches!(c, '1'..='9')))
}

fn without_lead_ins(item: &str) -> &str {
    let mut rest = item.trim();
    loop {
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        if !LEAD_INS.iter().any(|lead| lead.eq_ignore_ascii_case(word.trim_end_matches('.'))) {
            return rest;
        }
        rest = after.trim_start();
    }
}
