//! The line numbers of a submission, which converters leave among its words.
//!
//! They give themselves away, and the label too, by counting up through the text.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// How many must follow each other to be no coincidence.
const SHORTEST_COUNT: usize = 20;
/// How many may be lost in a row, and how many bytes may lie between two.
const LONGEST_SKIP: u32 = 8;
const LONGEST_GAP: usize = 3000;
/// A number up to this that opens a heading is the heading's own.
const LAST_SECTION: u32 = 12;

struct Number {
    span: Range<usize>,
    /// The best count that ends here: the number before this one, and steps of one less skips.
    before: Option<usize>,
    score: usize,
}

pub(super) fn remove(text: &str) -> Cow<'_, str> {
    let numbers = numbers(text);
    let mut ends: Vec<usize> =
        (0..numbers.len()).filter(|&index| numbers[index].score >= SHORTEST_COUNT).collect();
    if ends.is_empty() {
        return text.into();
    }
    ends.sort_by_key(|&index| Reverse(numbers[index].score));
    let (mut visited, mut found) = (vec![false; numbers.len()], Vec::new());
    for end in ends {
        let count = std::iter::successors(Some(end), |&index| numbers[index].before);
        let fresh: Vec<usize> =
            count.take_while(|&index| !std::mem::replace(&mut visited[index], true)).collect();
        // A short branch off a count is a number of the prose that happens to fit.
        if fresh.len() >= SHORTEST_COUNT {
            found.extend(fresh);
        }
    }
    found.sort_unstable();
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for span in found.into_iter().map(|index| &numbers[index].span) {
        out.push_str(&text[done..span.start]);
        done = span.end + usize::from(text[span.end..].starts_with(' '));
    }
    (out + &text[done..]).into()
}

fn numbers(text: &str) -> Vec<Number> {
    let (mut numbers, mut best) = (Vec::<Number>::new(), FxHashMap::<u32, usize>::default());
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        for (position, word) in line.split_inclusive([' ', '\n']).enumerate() {
            let (start, digits) = (offset, word.trim_end_matches([' ', '\n']));
            offset += word.len();
            let is_digits = digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
            let Some(value) = digits.parse::<u32>().ok().filter(|_| is_digits && !line.starts_with('|'))
            else {
                continue;
            };
            if line.starts_with('#') && position == 1 && value <= LAST_SECTION {
                continue;
            }
            let near = |value| {
                best.get(&value).copied().filter(|&index| start - numbers[index].span.end <= LONGEST_GAP)
            };
            let steps = (1..=LONGEST_SKIP.min(value)).filter_map(|step| {
                let index = near(value - step)?;
                Some((
                    if step == 1 { numbers[index].score + 1 } else { numbers[index].score.checked_sub(2)? },
                    index,
                ))
            });
            let (score, before) = steps.max().map_or((1, None), |(score, index)| (score, Some(index)));
            // Of two equal numbers, the one at the edge of a line is the line's.
            let at_edge = position == 0 || word.ends_with('\n');
            if near(value).is_none_or(|rival| numbers[rival].score < score + usize::from(at_edge)) {
                best.insert(value, numbers.len());
            }
            numbers.push(Number { span: start..start + digits.len(), before, score });
        }
    }
    numbers
}
