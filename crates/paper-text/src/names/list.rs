//! Names out of one string, such as a table's cell.

use super::words::{PARTICLES, SUFFIXES};
use crate::prose::single_spaced;

const LONGEST_NAME: usize = 100;

/// The names in one string, however they are separated.
///
/// ```
/// assert_eq!(paper_text::names::in_list("Example, Ada; B. Sample"), ["Ada Example", "B. Sample"]);
/// ```
pub fn in_list(text: &str) -> Vec<String> {
    let text = text.trim();
    // A list as Python or JSON prints it.
    let Some(inner) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return separated(text);
    };
    serde_json::from_str(text).unwrap_or_else(|_| {
        let quoted = inner.replace("', ", ";").replace("\", ", ";").replace("','", ";");
        separated(
            &quoted.split(';').map(|name| name.trim_matches([' ', '\'', '"'])).collect::<Vec<_>>().join(";"),
        )
    })
}

fn separated(text: &str) -> Vec<String> {
    let joined = text.replace(" and ", "\n").replace(" & ", "\n");
    let parts =
        joined.split([';', '|', '\n']).map(|part| part.trim_matches(|c: char| c == ',' || c.is_whitespace()));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    // "Example, Ada" is one person, and "A. Example, B. Sample" two.
    let has_other_separators = text.contains([';', '|']);
    let is_inverted = |part: &str| match part.split(',').collect::<Vec<_>>()[..] {
        [family, _] => {
            has_other_separators || family.split(' ').filter(|word| !PARTICLES.contains(word)).count() == 1
        }
        _ => false,
    };
    let mut names: Vec<String> = Vec::new();
    for part in &parts {
        if is_inverted(part) {
            names.push(given_name_first(part));
            continue;
        }
        for name in part.split(',').map(single_spaced).filter(|name| !name.is_empty()) {
            // "Example, A., Sample, B." is two people.
            let is_initials =
                name.split([' ', '-']).all(|word| word.ends_with('.') && !word.contains(char::is_lowercase));
            match names.last_mut().filter(|last| last.len() < LONGEST_NAME) {
                Some(last) if SUFFIXES.contains(&name.as_str()) => *last = format!("{last} {name}"),
                Some(last) if is_initials => *last = format!("{name} {last}"),
                _ => names.push(name),
            }
        }
    }
    names
}

fn given_name_first(name: &str) -> String {
    match name.split_once(',') {
        Some((family, given)) if !SUFFIXES.contains(&given.trim()) => {
            single_spaced(&format!("{given} {family}"))
        }
        _ => single_spaced(&name.replace(',', " ")),
    }
}
