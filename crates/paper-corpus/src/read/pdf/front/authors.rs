//! The authors: the names under the title that are set like the first of them.

use paper_text::names::{in_list, is_affiliation};
use rustc_hash::FxHashSet;

use crate::read::converted::notices::is_notice;
use crate::read::converted::role;
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Run, Shift, is_same_size};

/// In ems. Names side by side are at least this far apart, and the words of one name are not.
const BETWEEN_NAMES: f32 = 0.75;
/// A collaboration's list is longer, and is cut here.
const MOST_CELLS: usize = 600;
/// In bytes.
const LONGEST_LINE: usize = 1000;
const MOST_NAME_WORDS: usize = 6;
/// What follows a name and is none, in lower case and without stops.
#[rustfmt::skip]
const HONOURS: &[&str] = &[
    "member", "senior member", "student member", "graduate student member", "life member", "associate member",
    "fellow", "life fellow", "member ieee", "senior member ieee", "student member ieee", "fellow ieee", "ieee", "acm", "md", "phd", "msc", "bsc", "mph", "ms", "ma", "ba", "bs", "rn", "dphil",
    "mbbs", "frcp", "scd", "pharmd", "id",
];
/// Words that are capitalised under a title and are in no name, in lower case.
#[rustfmt::skip]
const NOT_NAMES: &[&str] = &[
    "the", "of", "for", "in", "on", "with", "from", "to", "at", "via", "a", "an", "paper", "submission", "editor",
    "editors", "email", "e-mail", "received", "accepted", "published", "dated", "article", "info", "report",
    "usa", "uk", "netherlands", "ai", "street", "road", "avenue", "division", "program", "learning", "systems", "networks", "equal",
    "january", "february", "september", "october", "november", "december", "supervisor", "advisor", "or", "box",
    "tech", "inc", "corp", "gmbh", "llc", "brain", "amazon", "meta", "adobe", "intel", "apple", "samsung", "huawei",
    "tencent", "alibaba", "baidu", "mellon", "berkeley", "independent", "technologies", "robotics", "vision",
    "extended", "version", "draft", "track", "conference", "workshop",
];

/// Text that stands by itself on a line.
struct Cell {
    line: Line,
    /// Without its marks, and with commas where they stood.
    text: String,
    has_marks: bool,
    /// Its line starts with a mark, as addresses do.
    opens_with_mark: bool,
}

impl Cell {
    fn of(line: &Line, runs: &[Run]) -> Option<Self> {
        let is_mark = |run: &Run| run.shift == Shift::Raised || !run.text.contains(is_of_a_list);
        let mut text = String::new();
        for run in runs {
            if is_mark(run) {
                text.push(',');
            } else {
                text.extend(run.follows_space.then_some(' '));
                text.push_str(&run.text);
            }
        }
        // Where the page is set by spaces, several of them stand between names.
        let text = text.replace("   ", ",").replace(|c: char| "*∗⋆†‡§¶·•|✉\u{fffd}".contains(c), ",");
        let opens_with_mark =
            line.runs[0].shift == Shift::Raised || line.text.starts_with(|c: char| c.is_ascii_digit());
        Some(Self { line: line.part(runs)?, text, has_marks: runs.iter().any(is_mark), opens_with_mark })
    }
}

fn is_of_a_list(c: char) -> bool {
    c.is_alphabetic() || ".-&’'()@".contains(c)
}

fn cells(line: &Line) -> impl Iterator<Item = Cell> {
    let is_word = |run: &Run| run.shift == Shift::None && run.text.contains(char::is_alphabetic);
    let mut cells = Vec::new();
    for runs in line.cells(BETWEEN_NAMES).filter(|_| line.text.len() <= LONGEST_LINE) {
        // An address may follow a name on its line, in smaller type. Small capitals change size inside a word.
        let mut start = 0;
        let mut size = None;
        for (index, run) in runs.iter().enumerate().filter(|(_, run)| is_word(run)) {
            let opens_word = run.follows_space || run.text.starts_with(',');
            let is_other = size.is_some_and(|size| !is_same_size(size, run.size));
            if opens_word
                && is_other
                && run.text.trim_start_matches([',', ' ']).starts_with(char::is_uppercase)
            {
                cells.extend(Cell::of(line, &runs[start..index]));
                start = index;
                size = None;
            }
            size.get_or_insert(run.size);
        }
        cells.extend(Cell::of(line, &runs[start..]));
    }
    cells.into_iter()
}

/// The parts of a list of names, each with whether it can be one.
fn parts(text: &str) -> Vec<(String, bool)> {
    let mut plain = String::new();
    for (index, piece) in text.split(['(', ')']).enumerate() {
        plain.push_str(if index % 2 == 0 { piece } else { " " });
    }
    let plain = format!(" {plain} ").replace(" and ", ",").replace(" AND ", ",").replace(['&', ';'], ",");
    let plain = ["by ", "By ", "Authors:", "Author:"]
        .iter()
        .fold(plain.trim(), |rest, label| rest.strip_prefix(label).unwrap_or(rest));
    let is_honour = |part: &str| HONOURS.contains(&part.replace('.', "").to_lowercase().as_str());
    let mut parts: Vec<(String, bool)> = Vec::new();
    for part in plain.split(',').map(|part| part.trim().trim_end_matches(|c: char| c.is_ascii_digit())) {
        match parts.last_mut() {
            _ if part.chars().filter(|c| c.is_alphabetic()).count() < 2 || is_honour(part) => {}
            // The list knows "Jr." and initials that follow their surname.
            Some((last, _)) if in_list(&format!("x y, {part}")).len() == 1 => {
                *last = format!("{last} {part}")
            }
            _ => parts.push((part.split_whitespace().collect::<Vec<_>>().join(" "), is_name(part))),
        }
    }
    parts
}

fn is_name(text: &str) -> bool {
    let words: Vec<&str> = text.strip_prefix("The ").unwrap_or(text).split_whitespace().collect();
    let is_capitalised = |word: &&str| word.contains(char::is_uppercase);
    let is_particle = |word: &&str| word.len() <= 5 && !is_capitalised(word);
    let is_other = |word: &&str| {
        let is_also_a_name = ["A", "An", "Ai", "To", "In", "On"].contains(word);
        !is_also_a_name && NOT_NAMES.contains(&word.to_lowercase().as_str())
    };
    (1..=MOST_NAME_WORDS).contains(&words.len())
        && text
            .chars()
            .all(|c| c.is_alphabetic() || " .-’'".contains(c) || ('\u{300}'..'\u{370}').contains(&c))
        && is_capitalised(&words[0])
        && is_capitalised(&words[words.len() - 1])
        && words.iter().all(|word| is_capitalised(word) || is_particle(word))
        && !words.iter().any(is_other)
        && !is_affiliation(text)
        && !is_notice(text)
        && role(text).is_none()
}

fn is_full_name((text, is_name): &(String, bool)) -> bool {
    *is_name && text.contains([' ', '.'])
}

pub(super) fn opens_with_name(line: &Line) -> bool {
    cells(line).next().is_some_and(|cell| parts(&cell.text).first().is_some_and(is_full_name))
}

/// Whether the line is nothing but names, and has the commas, marks or initials that a title in capitals lacks.
pub(super) fn is_byline(line: &Line) -> bool {
    let parts: Vec<_> = cells(line).flat_map(|cell| parts(&cell.text)).collect();
    let has_signs = line.text.contains([',', '.'])
        || cells(line).any(|cell| cell.has_marks) && parts.len() > 1
        || cells(line).count() > 1;
    has_signs && !parts.is_empty() && parts.iter().all(is_full_name)
}

/// The names in the lines between the title and the text.
pub(super) fn find(lines: &[&Line], fonts: &Fonts) -> Vec<String> {
    let cells: Vec<Cell> = lines.iter().flat_map(|line| cells(line)).take(MOST_CELLS).collect();
    let is_plain = |cell: &&Cell| !cell.opens_with_mark && !fonts[cell.line.font].is_monospaced;
    let is_anonymous = |cell: &Cell| cell.text.to_lowercase().contains("anonym");
    let highest =
        |a: &&Cell, b: &&Cell| (a.line.baseline / 4.0).round().total_cmp(&(b.line.baseline / 4.0).round());
    let opens = |cell: &&Cell| is_anonymous(cell) || parts(&cell.text).first().is_some_and(is_full_name);
    // A group may sign with one word.
    let is_group = |cell: &&Cell| matches!(parts(&cell.text)[..], [(_, true)]);
    let model =
        cells.iter().filter(is_plain).filter(opens).min_by(highest).or(cells.first().filter(is_group));
    let Some(model) = model.filter(|model| !is_anonymous(model)) else { return Vec::new() };
    // A subtitle may look like one name, but not like several with marks.
    let is_marked_list = |cell: &&Cell| {
        cell.has_marks
            && cell.line.size > 0.8 * model.line.size
            && parts(&cell.text).iter().filter(|part| is_full_name(part)).count() > 1
            && !is_affiliation(&cell.text)
    };
    let is_lone = !model.has_marks
        && parts(&model.text).len() == 1
        && cells
            .iter()
            .filter(|cell| cell.line.font == model.line.font && cell.line.size == model.line.size)
            .count()
            == 1;
    let model = cells.iter().filter(is_plain).find(is_marked_list).filter(|_| is_lone).unwrap_or(model);
    let is_alike = |cell: &Cell| {
        cell.line.runs.iter().any(|run| run.font == model.line.font && run.text.contains(char::is_alphabetic))
            && is_same_size(cell.line.size, model.line.size)
    };

    // Lists of names, each with the last cell that it reaches.
    let mut lists: Vec<(String, &Cell)> = Vec::new();
    let mut is_names = vec![false; cells.len()];
    let has_own_style = !cells.iter().any(|cell| is_alike(cell) && is_affiliation(&cell.text));
    for (index, cell) in cells.iter().enumerate() {
        let is_over = |&above: &usize| {
            let above = &cells[above].line;
            above.overlaps(&cell.line)
                && cell.line.drop_from(above).is_some_and(|drop| drop < 1.6 * cell.line.size)
        };
        let above = (0..index).rfind(is_over);
        let found = parts(&cell.text);
        let is_mostly_names = 4 * found.iter().filter(|(_, is_name)| *is_name).count() >= 3 * found.len();
        let is_under_address =
            above.is_some_and(|above| !is_names[above] && !cells[above].text.contains('@'));
        let is_under_name = above.is_some_and(|above| is_names[above]);
        // A second row is often bold where the first is not, or the other way round.
        let is_second_row = is_same_size(cell.line.size, model.line.size)
            && ((cell.has_marks && model.has_marks) || (is_under_name && fonts[cell.line.font].is_bold))
            && !is_under_address
            && !found.is_empty()
            && found.iter().all(is_full_name);
        let is_address = (cell.opens_with_mark && !model.opens_with_mark)
            || (!has_own_style && (is_under_address || (is_under_name && !is_mostly_names)))
            || (is_under_name && has_acronym(&cell.text) && !has_acronym(&model.text) && found.len() < 3);
        if !(is_alike(cell) || is_second_row) || is_address || cell.line.baseline < model.line.baseline - 4.0
        {
            continue;
        }
        is_names[index] = is_mostly_names;
        match lists.last_mut() {
            Some((list, last)) if is_under_name && is_wrapped(last, cell) => {
                list.extend((!list.ends_with('-')).then_some(' '));
                list.push_str(&cell.text);
                *last = cell;
            }
            _ => lists.push((cell.text.clone(), cell)),
        }
    }
    let mut seen = FxHashSet::default();
    let names = lists.iter().flat_map(|(list, cell)| names(list, std::ptr::eq(*cell, model), cell.has_marks));
    names.filter(|name| seen.insert(name.clone())).collect()
}

/// "TU Example" is a university, unless the authors write their own names so.
fn has_acronym(text: &str) -> bool {
    let is_acronym = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    text.split([' ', ',']).any(|word| is_acronym(word) && !["II", "III", "IV", "IEEE"].contains(&word))
}

/// Whether a line break between these two fell inside a name.
fn is_wrapped(above: &Cell, cell: &Cell) -> bool {
    let ending = parts(&above.text);
    let is_open = !above.text.trim_end().ends_with([',', ';', '&']) && ending.len() > 1;
    let is_half = |part: Option<&(String, bool)>| part.is_some_and(|(text, _)| !text.contains(' '));
    is_open
        && (above.text.ends_with(['.', '-']) || is_half(ending.last()) || is_half(parts(&cell.text).first()))
}

/// The names that open a list. One word is a name among others, with a mark, or as the only author.
fn names(list: &str, is_first: bool, has_marks: bool) -> Vec<String> {
    let parts = parts(list);
    let is_whole = parts.iter().all(|(_, is_name)| *is_name);
    let full = parts.iter().filter(|part| is_full_name(part)).count();
    let may_be_short =
        is_whole && (full > 1 || has_marks || list.contains(" and ") || (is_first && parts.len() == 1));
    // In a long list, one name that looks like an institution's does not end the rest.
    let end = parts.iter().position(|(_, is_name)| !is_name).filter(|_| full < 4).unwrap_or(parts.len());
    let kept = parts.into_iter().take(end).filter(|part| {
        is_full_name(part) || (may_be_short && part.1 && (full == 0 || part.0.contains(char::is_lowercase)))
    });
    kept.map(|(name, _)| name).collect()
}
