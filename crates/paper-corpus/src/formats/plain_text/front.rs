//! The title and the authors, from the lines before the first heading.

use super::lines::Line;
use super::shape::{Shape, ends_sentence, is_in_capitals};

const MOST_TITLE_LINES: usize = 4;
pub(crate) const PARTICLES: &[&str] =
    &["van", "von", "der", "den", "de", "del", "di", "da", "du", "dos", "la", "le", "bin", "al"];
/// A word that starts with one of these is in an affiliation, not a name.
#[rustfmt::skip]
const INSTITUTIONS: &[&str] = &[
    "academy", "anonym", "author", "center", "centre", "college", "compan", "comput", "corpor", "deepmind",
    "department", "dept", "école", "ecole", "engineer", "facebook", "faculty", "foundation", "google", "group",
    "hospital", "inc.", "informati", "institu", "intelligen", "laborator", "labs", "ltd", "microsoft", "politecnico",
    "research", "school", "science", "society", "technolog", "united", "univ",
];

#[derive(Default)]
pub(super) struct Front {
    pub title: String,
    pub authors: Vec<String>,
    /// The first line that is prose.
    pub end: usize,
}

pub(super) fn read(lines: &[Line]) -> Front {
    let is_prose = |line: &Line| {
        let shape = Shape::of(&line.text);
        shape.function_words >= 2 && shape.lower_case_words >= 7 && shape.is_worded(7)
    };
    let Some(first) = lines
        .first()
        .filter(|first| first.text.len() < 250 && !(ends_sentence(&first.text) && is_prose(first)))
    else {
        return Front::default();
    };
    let goes_on = |pair: &[Line]| {
        let (above, line) = (&pair[0], &pair[1]);
        let is_unfinished = above.text.ends_with([':', '-'])
            || above.text.rsplit(' ').next().is_some_and(|word| Shape::of(word).function_words > 0);
        if line.follows_gap || above.marked_level.is_some() {
            return !line.follows_gap && line.marked_level.is_some();
        }
        is_unfinished
            || if is_in_capitals(&first.text) {
                is_in_capitals(&line.text)
            } else {
                names(&line.text).is_none() && !is_affiliation(&line.text)
            }
    };
    let length = 1 + lines.windows(2).take(MOST_TITLE_LINES - 1).take_while(|pair| goes_on(pair)).count();
    let mut title = String::new();
    for line in &lines[..length] {
        match title.strip_suffix('-') {
            Some(stem) if is_in_capitals(stem) => title.truncate(stem.len()),
            None if !title.is_empty() => title.push(' '),
            _ => {}
        }
        title.push_str(after_label(&line.text, &["Title:"]));
    }
    let end = lines[length..].iter().position(is_prose).map_or(lines.len(), |prose| length + prose);
    let authors = lines[length..end].iter().filter_map(|line| names(&line.text)).flatten().collect();
    Front { title, authors, end }
}

fn after_label<'a>(text: &'a str, labels: &[&str]) -> &'a str {
    labels.iter().find_map(|label| text.strip_prefix(label)).unwrap_or(text).trim_start()
}

pub(crate) fn is_affiliation(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains('@')
        || text
            .split([' ', '('])
            .any(|word| word == "lab" || INSTITUTIONS.iter().any(|start| word.starts_with(start)))
}

/// The names on a line, if it holds nothing else.
fn names(text: &str) -> Option<Vec<String>> {
    let text = after_label(text, &["Authors:", "Author:", "By ", "by ", "and "]);
    // A leading mark belongs to an affiliation; elsewhere marks part one name from the next.
    if !text.starts_with(char::is_alphabetic) || is_affiliation(text) {
        return None;
    }
    let text = text.replace(" and ", ",").replace("  ", ",");
    let is_separator = |c: char| !(c.is_alphabetic() || " .-'’´¨`ˇ˜¸".contains(c));
    let found: Vec<_> =
        text.split(is_separator).map(str::trim).filter(|piece| piece.chars().count() > 1).collect();
    let is_name = |name: &&str| {
        let is_part = |word: &str| word.starts_with(char::is_uppercase) || PARTICLES.contains(&word);
        let is_acronym = |word: &str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_uppercase());
        (2..=5).contains(&name.split(' ').count())
            && name.split(' ').all(is_part)
            && (is_in_capitals(name) || !name.split(' ').any(is_acronym))
    };
    (!found.is_empty() && found.iter().all(is_name)).then(|| found.into_iter().map(str::to_owned).collect())
}
