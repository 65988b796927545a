//! Divides a bibliography into its entries: by their labels, their hanging indents, or the room between them.

use rustc_hash::FxHashMap;

use crate::read::converted::shape::has_year;
use crate::read::pdf::line::{Line, Shift, is_same_size};
use crate::read::pdf::measure::{Measure, commonest};
use crate::segment::bibliography::split_label;

/// A year shows within this many lines of a bibliography's start.
const FIRST_LINES: usize = 12;

/// The number of "[12]", "12.", "(12)" or a bare "12" at the start of a line.
fn number(line: &Line) -> Option<u32> {
    let text = line.text.trim_start_matches(['[', '(']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let is_closed = rest.starts_with([']', ')', ' '])
        || rest.strip_prefix('.').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        || line.runs[0].shift == Shift::Raised;
    digits.parse().ok().filter(|_| is_closed && digits.len() <= 3)
}

/// Whether these lines start as a bibliography does.
pub(super) fn is_opened_by(lines: &[Line]) -> bool {
    lines.iter().take(FIRST_LINES).any(|line| has_year(&line.text))
}

/// Whether the bibliography that starts with these lines numbers its entries.
pub(super) fn is_numbered(lines: &[Line]) -> bool {
    lines.iter().take(3).any(|line| number(line).is_some())
}

/// Where a numbered bibliography with no heading starts, as in physics journals.
pub(super) fn unheaded(lines: &[Line], measure: &Measure) -> Option<usize> {
    let opens = |&index: &usize| {
        let first = &lines[index];
        let entries =
            || lines[index..].iter().take(4 * FIRST_LINES).filter(|line| is_same_size(line.size, first.size));
        let mut numbers = entries().filter_map(number);
        let is_labelled = first.text.starts_with('[') || first.size < 0.95 * measure.size;
        number(first) == Some(1)
            && is_labelled
            && (1..=3).all(|wanted| numbers.any(|number| number == wanted))
            && entries().take(FIRST_LINES).filter(|line| has_year(&line.text)).count() >= 2
    };
    (lines.len() / 3..lines.len()).find(opens)
}

/// The entries in the lines under a bibliography's heading.
pub(super) fn entries<'a>(lines: &'a [Line], measure: &Measure) -> Vec<Vec<&'a Line>> {
    let sizes = lines.iter().take(FIRST_LINES).map(|line| (line.size * 10.0).round() as i32);
    let Some(size) = commonest(sizes).map(|tenths| tenths as f32 / 10.0) else {
        return Vec::new();
    };
    // Rows of a table may float among the entries. A line that is stretched around a link is no row.
    let is_row = |line: &Line| line.wide_gaps() > 1 && !measure.is_full(line);
    // Links are often set a little larger or smaller.
    let is_sized = |line: &Line| (0.89..1.12).contains(&(line.size / size));
    let is_capitals =
        |line: &Line| is_same_size(line.size, 0.8 * size) && !line.text.contains(char::is_lowercase);
    // The last section's footnote, under the first entries.
    let mut in_footnote = false;
    let mut is_footnote = |line: &Line| {
        in_footnote = line.size < 0.96 * size && (in_footnote || line.runs[0].shift == Shift::Raised);
        in_footnote
    };
    let lines: Vec<&Line> = lines
        .iter()
        .filter(|line| !is_footnote(line) && (is_sized(line) || is_capitals(line)) && !is_row(line))
        .collect();
    let numbered = by_number(&lines);
    let is_numbered = numbered.is_some();
    let starts = numbered
        .or_else(|| by_label(&lines))
        .or_else(|| by_indent(&lines))
        .unwrap_or_else(|| by_room(&lines));
    let mut entries: Vec<Vec<&Line>> = Vec::new();
    let mut is_open = false;
    for (line, is_start) in lines.into_iter().zip(starts) {
        match entries.last_mut().filter(|_| !is_start) {
            Some(entry) => {
                // Biographies and notes follow the last entry after some room.
                let above = entry[entry.len() - 1];
                is_open &= line.drop_from(above).is_none_or(|drop| drop < 2.0 * measure.leading);
                entry.extend(is_open.then_some(line));
            }
            None => {
                entries.push(vec![line]);
                is_open = true;
            }
        }
    }
    // Where only indents mark the entries, whatever follows the list would be more of them.
    let is_dated = |entry: &Vec<&Line>| entry.iter().any(|line| has_year(&line.text));
    if let Some(last) = entries.iter().rposition(is_dated).filter(|_| !is_numbered) {
        let page = entries[last][entries[last].len() - 1].page;
        let end = last + 1 + entries[last + 1..].iter().take_while(|entry| entry[0].page == page).count();
        entries.truncate(end);
    }
    entries
}

/// Entries start at the numbers that continue the count. A wrapped line may start with a volume or a page.
fn by_number(lines: &[&Line]) -> Option<Vec<bool>> {
    let first = lines.iter().take(3).find(|line| number(line).is_some())?;
    let is_bracketed = first.text.starts_with('[');
    let mut next = number(first)?;
    let is_start = |line: &&Line| {
        let reach = if is_bracketed { 3 } else { 1 };
        let found = number(line).filter(|number| (next..=next + reach).contains(number));
        let found = found.filter(|_| line.text.starts_with('[') == is_bracketed);
        found.inspect(|number| next = number + 1).is_some()
    };
    let starts: Vec<bool> = lines.iter().map(is_start).collect();
    let count = starts.iter().filter(|&&is_start| is_start).count();
    (count * FIRST_LINES >= lines.len() || count > 5).then_some(starts)
}

/// Labels such as "[Exa19]", which may be set flush right.
fn by_label(lines: &[&Line]) -> Option<Vec<bool>> {
    let is_labelled = |line: &&Line| {
        split_label(&line.text).is_some_and(|(label, rest)| {
            line.text.starts_with('[') && label.contains(|c: char| c.is_ascii_digit()) && !rest.is_empty()
        })
    };
    let starts: Vec<bool> = lines.iter().map(is_labelled).collect();
    let count = starts.iter().filter(|&&is_start| is_start).count();
    // Longer labels, such as "[Example et al., 2019]", are left to their indents.
    let opened = lines.iter().filter(|line| line.text.starts_with('[')).count();
    (starts.first() == Some(&true) && count > 1 && 10 * count >= 9 * opened).then_some(starts)
}

/// Each step in or out votes for the outer place as the start of entries, and against the inner.
fn by_indent(lines: &[&Line]) -> Option<Vec<bool>> {
    let place = |line: &Line| line.left.round() as i32;
    let mut votes: FxHashMap<i32, i32> = FxHashMap::default();
    let mut steps = 0;
    for pair in lines.windows(2).filter(|pair| pair[1].drop_from(pair[0]).is_some()) {
        let step = pair[1].left - pair[0].left;
        if (0.4 * pair[0].size..5.0 * pair[0].size).contains(&step.abs()) {
            *votes.entry(place(pair[0])).or_default() += step.signum() as i32;
            *votes.entry(place(pair[1])).or_default() -= step.signum() as i32;
            steps += 1;
        }
    }
    let is_outer = |line: &Line| (-1..=1).filter_map(|off| votes.get(&(place(line) + off))).sum::<i32>() > 0;
    // A few styles indent the first line instead, as the first entry shows.
    let first = is_outer(lines.first()?);
    (steps * 8 >= lines.len() || steps >= FIRST_LINES)
        .then(|| lines.iter().map(|line| is_outer(line) == first).collect())
}

/// Entries are further apart than their lines, or else end in a short line with a stop.
fn by_room(lines: &[&Line]) -> Vec<bool> {
    let drops = lines.windows(2).filter_map(|pair| pair[1].drop_from(pair[0]));
    let leading = drops.clone().fold(f32::MAX, f32::min);
    let has_room = drops.clone().any(|drop| drop > 1.15 * leading);
    let widest = lines.iter().map(|line| line.width()).fold(0.0, f32::max);
    let is_start = |pair: &[&Line]| match pair[1].drop_from(pair[0]).filter(|_| has_room) {
        Some(drop) => drop > 1.15 * leading,
        None => pair[0].text.ends_with('.') && pair[0].width() < 0.95 * widest,
    };
    std::iter::once(true).chain(lines.windows(2).map(is_start)).collect()
}
