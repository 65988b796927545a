//! How this paper sets its running text. Everything else on a page is known by how it differs.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::font::FontId;
use super::line::{Line, Page, is_same_size};
use crate::DropReason;
use crate::read::converted::role;
use crate::segment::Role;

/// Lines that may be taken for the body's before a "References" ends it.
const FEWEST_BODY_LINES: usize = 30;

/// In points.
pub(super) const NARROW_COLUMN: f32 = 300.0;

/// Lengths are in points.
#[derive(Debug)]
pub(super) struct Measure {
    pub font: FontId,
    pub size: f32,
    /// From one baseline to the next.
    pub leading: f32,
    /// Of a full line.
    pub width: f32,
    /// Where lines often start, indented or not, and where they often end. Both are sorted.
    lefts: Vec<i32>,
    rights: Vec<i32>,
    is_ragged: bool,
}

/// Whether the line has the five words in lower case that few labels, formulas and rows of a table have.
pub(super) fn is_wordy(line: &Line) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.chars().take(2).all(char::is_lowercase);
    line.text.split(' ').filter(is_word).nth(4).is_some() && line.wide_gaps() == 0
}

fn tally<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> FxHashMap<K, usize> {
    let mut counts = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// The most frequent key, and of those the greatest.
pub(super) fn commonest<K: Hash + Ord + Copy>(keys: impl Iterator<Item = K>) -> Option<K> {
    tally(keys).into_iter().max_by_key(|&(key, count)| (count, key)).map(|(key, _)| key)
}

fn frequent(places: impl Iterator<Item = f32>, fewest: usize) -> Vec<i32> {
    let counts = tally(places.map(|place| place.round() as i32));
    let mut found: Vec<i32> =
        counts.into_iter().filter(|&(_, count)| count >= fewest).map(|(at, _)| at).collect();
    found.sort_unstable();
    found
}

fn is_near(places: &[i32], place: f32, reach: f32) -> bool {
    let at = places.partition_point(|&known| (known as f32) < place - reach);
    places.get(at).is_some_and(|&known| known as f32 <= place + reach)
}

impl Measure {
    /// `None` if the pages have no text.
    pub fn of(pages: &[Page]) -> Option<Self> {
        let all = || pages.iter().flat_map(|page| &page.lines);
        let mut sample: Vec<&Line> = Vec::new();
        for line in all() {
            if is_wordy(line) {
                sample.push(line);
            } else if sample.len() >= FEWEST_BODY_LINES && is_references(line) {
                break;
            }
        }
        if sample.is_empty() {
            sample.extend(all());
        }
        let tenths = |line: &&Line| (line.size * 10.0).round() as i32;
        let size = commonest(sample.iter().map(tenths))? as f32 / 10.0;
        sample.retain(|line| is_same_size(line.size, size));
        let font = commonest(sample.iter().map(|line| line.font))?;
        let drops = sample.windows(2).filter_map(|pair| pair[1].drop_from(pair[0]));
        let drops = drops.filter(|drop| (0.9 * size..3.0 * size).contains(drop));
        let leading = commonest(drops.map(|drop| (drop * 2.0).round() as i32));
        let mut widths: Vec<f32> = sample.iter().map(|line| line.width()).collect();
        widths.sort_by(f32::total_cmp);

        let body = || all().filter(|line| is_same_size(line.size, size) && is_wordy(line));
        let rights = frequent(body().map(|line| line.right), (sample.len() / 16).max(4));
        let flush = sample.iter().filter(|line| is_near(&rights, line.right, 1.0)).count();
        Some(Self {
            font,
            size,
            leading: leading.map_or(1.2 * size, |halves| halves as f32 / 2.0),
            width: widths[widths.len() / 2],
            lefts: frequent(body().map(|line| line.left), (sample.len() / 10).clamp(1, 3)),
            rights,
            is_ragged: flush * 10 < sample.len() * 6,
        })
    }

    pub fn is_body(&self, line: &Line) -> bool {
        is_same_size(line.size, self.size)
    }

    /// Where the rightmost column ends, if the text is justified.
    pub fn right_edge(&self) -> Option<f32> {
        self.rights.last().filter(|_| !self.is_ragged).map(|&right| right as f32)
    }

    pub fn is_at_margin(&self, line: &Line) -> bool {
        is_near(&self.lefts, line.left, 1.6)
    }

    /// Whether the line ended because its column did.
    pub fn is_full(&self, line: &Line) -> bool {
        let share = line.width() / self.width;
        share > if self.is_ragged { 0.78 } else { 0.97 }
            || (share > 0.4 && is_near(&self.rights, line.right, 2.5))
    }

    /// Whether `above` reaches the end of its column, or of the narrower block that it and `line` are in.
    pub fn is_filled(&self, above: &Line, line: &Line) -> bool {
        let is_long = above.width() > 0.4 * self.width.min(NARROW_COLUMN)
            && above.wide_gaps() == 0
            && above.text.split(' ').nth(2).is_some();
        let reach = if is_wordy(above) { 4.0 * above.size } else { 2.5 };
        self.is_full(above) || (is_long && above.right > line.right - reach)
    }

    /// How many lines of its size `line` is below `above`, if it is.
    pub fn lines_down(&self, above: &Line, line: &Line) -> Option<f32> {
        Some(line.drop_from(above)? / (self.leading * line.size / self.size))
    }

    /// Whether `line` is of the size of `above`, and directly under it.
    pub fn is_next(&self, above: &Line, line: &Line) -> bool {
        is_same_size(above.size, line.size) && self.lines_down(above, line).is_some_and(|lines| lines < 1.22)
    }

    /// Whether the two are plainly neighbouring lines of a paragraph of the body.
    pub fn is_wrapped(&self, above: &Line, line: &Line) -> bool {
        self.is_body(line)
            && self.is_next(above, line)
            && self.is_full(above)
            && is_wordy(above)
            && is_wordy(line)
    }
}

fn is_references(line: &Line) -> bool {
    (10..24).contains(&line.text.len())
        && line.text.contains(['R', 'B', 'L'])
        && role(&line.text) == Some(Role::Drop(DropReason::References))
}
