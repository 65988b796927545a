//! The line numbers of a submission, which converters leave among its words.
//!
//! They give themselves away, and the label too, by counting up through the text.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::ends_sentence;

/// Stands where a number showed that a line of the page began.
pub(crate) const LINE: char = '\u{2028}';
/// Stands where several in a row showed a space between paragraphs.
pub(crate) const GAP: char = '\u{2029}';

/// How many must follow each other to be no coincidence.
const SHORTEST_COUNT: usize = 20;
/// How many may be lost in a row, and how many bytes may lie between two.
const LONGEST_SKIP: u32 = 8;
const LONGEST_GAP: usize = 1500;
/// A number up to this that opens a heading is the heading's own.
const LAST_SECTION: u32 = 12;
const BOLD: &str = "**";

struct Number {
    span: Range<usize>,
    value: u32,
    /// It is the first or the last word of its line.
    is_at_edge: bool,
    is_bold: bool,
}

/// The text without its line numbers, if it has any.
pub(crate) fn remove(text: &str) -> Option<String> {
    let mut numbers = numbers(text);
    let is_padded = |number: &Number| number.span.len() == 3 && number.value < 100;
    let has_ruler = numbers
        .iter()
        .filter(|number| is_padded(number) && number.value > 0)
        .nth(SHORTEST_COUNT / 2)
        .is_some();
    if has_ruler {
        numbers.retain(|number| number.span.len() >= 3);
    }
    let mut is_counted = counted(&numbers);
    // A converter may shuffle them, but they keep their looks.
    let is_sure =
        |&(number, &is_counted): &(&Number, &bool)| number.is_bold && (is_counted || is_padded(number));
    let bold = numbers.iter().zip(&is_counted).filter(is_sure).count();
    if bold < SHORTEST_COUNT / 2 && !is_counted.contains(&true) {
        return None;
    }
    for (number, is_counted) in numbers.iter().zip(&mut is_counted) {
        *is_counted |= has_ruler && is_padded(number)
            || bold >= SHORTEST_COUNT / 2 && number.is_bold && number.span.len() >= 3;
    }
    let spans = numbers.into_iter().zip(is_counted).filter(|(_, is_counted)| *is_counted);
    Some(without(text, &spans.map(|(number, _)| number.span).collect::<Vec<_>>()))
}

fn numbers(text: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let mut is_bold = false;
        for (position, word) in line.split_inclusive([' ', '\t', '\n']).enumerate() {
            let start = offset;
            offset += word.len();
            let whole = word.trim_end();
            let opened = whole.strip_prefix(BOLD).unwrap_or(whole);
            let digits = opened.strip_suffix(BOLD).unwrap_or(opened);
            let is_number =
                (1..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
            if let Some(value) = is_number.then(|| digits.parse::<u32>().ok()).flatten() {
                let is_headings =
                    line.starts_with('#') && position == 1 && value <= LAST_SECTION && digits.len() < 3;
                let has_second = || text[offset..].starts_with(|c: char| c.is_ascii_digit());
                if !line.starts_with('|') && (!is_headings || has_second()) {
                    let start = start + whole.len() - opened.len();
                    numbers.push(Number {
                        span: start..start + digits.len(),
                        value,
                        is_at_edge: position == 0 || word.ends_with('\n'),
                        is_bold: is_bold || opened.len() < whole.len(),
                    });
                }
            }
            is_bold ^= whole.contains('*') && whole.matches(BOLD).count() % 2 == 1;
        }
    }
    numbers
}

/// Which numbers are in a long count.
fn counted(numbers: &[Number]) -> Vec<bool> {
    // For each number, the best count that ends there: its steps of one less its skips, and the number before.
    let mut counts: Vec<(usize, Option<usize>)> = Vec::with_capacity(numbers.len());
    let mut best = FxHashMap::<u32, usize>::default();
    for (index, number) in numbers.iter().enumerate() {
        let near = |value| {
            best.get(&value)
                .copied()
                .filter(|&index| number.span.start - numbers[index].span.end <= LONGEST_GAP)
        };
        let steps = (1..=LONGEST_SKIP.min(number.value)).filter_map(|step| {
            let before = near(number.value - step)?;
            let score = counts[before].0;
            Some((if step == 1 { score + 1 } else { score.checked_sub(2)? }, Some(before)))
        });
        let count = steps.max().unwrap_or((1, None));
        // Of two equal numbers, the one at the edge of a line is the line's.
        if near(number.value).is_none_or(|rival| counts[rival].0 < count.0 + usize::from(number.is_at_edge)) {
            best.insert(number.value, index);
        }
        counts.push(count);
    }
    let mut ends: Vec<usize> =
        (0..numbers.len()).filter(|&index| counts[index].0 >= SHORTEST_COUNT).collect();
    ends.sort_by_key(|&index| Reverse(counts[index].0));
    let mut is_visited = vec![false; numbers.len()];
    let mut is_counted = is_visited.clone();
    for end in ends {
        let count = std::iter::successors(Some(end), |&index| counts[index].1);
        let fresh: Vec<usize> =
            count.take_while(|&index| !std::mem::replace(&mut is_visited[index], true)).collect();
        // A short branch off a count is a number of the prose that happens to fit.
        if fresh.len() >= SHORTEST_COUNT {
            fresh.into_iter().for_each(|index| is_counted[index] = true);
        }
    }
    is_counted
}

/// Cuts out these spans, with the asterisks that would be left holding nothing.
fn without(text: &str, spans: &[Range<usize>]) -> String {
    let is_run = |first: &Range<usize>, next: &Range<usize>| {
        text[first.end..next.start].trim_matches([' ', '*']).is_empty()
    };
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for run in spans.chunk_by(is_run) {
        let before = text[done..run[0].start].trim_end_matches(BOLD).trim_end_matches([' ', '\t']);
        let after = text[run[run.len() - 1].end..].trim_start_matches(BOLD).trim_start_matches([' ', '\t']);
        let removed = &text[done + before.len()..text.len() - after.len()];
        let is_unpaired = removed.matches(BOLD).count() % 2 == 1;
        let opens = is_unpaired && text[..run[0].start].ends_with(BOLD);
        out.push_str(before);
        out.extend((is_unpaired && !opens).then_some(BOLD));
        done = text.len() - after.len();
        let starts_line = out.is_empty() || out.ends_with('\n');
        if after.starts_with(['\n', '\r']) || after.is_empty() {
            // A line of numbers alone is no blank line.
            let ending = ["\r\n", "\n"].into_iter().find(|ending| starts_line && after.starts_with(ending));
            done += ending.map_or(0, str::len);
        } else {
            let is_gap = run.len() > 2 || run.len() == 2 && ends_sentence(out.trim_end_matches(['*', '_']));
            out.extend((!starts_line).then_some(' '));
            out.push(if is_gap { GAP } else { LINE });
            out.extend(opens.then_some(BOLD));
        }
    }
    out + &text[done..]
}
