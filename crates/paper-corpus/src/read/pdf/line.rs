//! A line of text on a page, as runs of one style.

use super::font::FontId;
use super::page::Rule;

/// In ems. Justified text is seldom stretched further; the cells of a table are.
pub(super) const WIDE_GAP: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shift {
    None,
    Raised,
    Lowered,
}

/// Text in one font and size, on one baseline, with no unusual gap in it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Run {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub font: FontId,
    pub shift: Shift,
    /// The room before it, in points.
    pub gap: f32,
    pub follows_space: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Line {
    /// At least one.
    pub runs: Vec<Run>,
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    /// That of most of its letters. Small capitals count as their capitals.
    pub size: f32,
    /// That of most of its letters.
    pub font: FontId,
    pub is_drawn: bool,
    pub page: usize,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Page {
    /// Counted from 1.
    pub number: usize,
    pub width: f32,
    pub height: f32,
    pub lines: Vec<Line>,
    pub rules: Vec<Rule>,
}

/// Whether two sizes of type are one. Expanded fonts and rounding make them differ a little.
pub(super) fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= 0.035 * a.max(b)
}

/// The runs' text, with the spaces between them.
pub(super) fn text_of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> String {
    let mut text = String::new();
    for run in runs {
        if run.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&run.text);
    }
    text
}

impl Line {
    /// The line that these runs make, if there are any.
    pub fn of(mut runs: Vec<Run>, is_drawn: bool, page: usize) -> Option<Self> {
        let main = &runs[main_run(&runs)?];
        let font = main.font;
        let baseline = main.baseline;
        let is_level = |run: &&Run| (run.baseline - baseline).abs() < 0.1 * main.size;
        let is_capitals = !main.text.contains(char::is_lowercase);
        let capitals = runs.iter().filter(is_level).filter(|run| is_capitals && run.font == font);
        let size =
            capitals.map(|run| run.size).filter(|&size| size < 1.5 * main.size).fold(main.size, f32::max);
        for run in &mut runs {
            let rise = (baseline - run.baseline) / size;
            run.shift = match rise {
                _ if run.size > 0.92 * size => Shift::None,
                0.15.. => Shift::Raised,
                ..-0.07 => Shift::Lowered,
                _ => Shift::None,
            };
        }
        Some(Self {
            text: text_of(&runs),
            left: runs.iter().map(|run| run.left).fold(f32::MAX, f32::min),
            right: runs.iter().map(|run| run.right).fold(f32::MIN, f32::max),
            baseline,
            size,
            font,
            is_drawn,
            page,
            runs,
        })
    }

    /// The line of some of its runs.
    pub fn part(&self, runs: &[Run]) -> Option<Self> {
        Self::of(runs.to_vec(), self.is_drawn, self.page)
    }

    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    /// Whether the two share some of the page's width.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }

    /// How far below `above` it is, if it is under it on the same page.
    pub fn drop_from(&self, above: &Self) -> Option<f32> {
        let is_near = self.left < above.right + 3.0 * self.size && above.left < self.right + 3.0 * self.size;
        let drop = self.baseline - above.baseline;
        (self.page == above.page && is_near && drop > 0.0).then_some(drop)
    }

    /// The runs between gaps of at least this many ems.
    pub fn cells(&self, ems: f32) -> impl Iterator<Item = &[Run]> {
        self.runs.chunk_by(move |_, run| run.gap < ems * self.size)
    }

    pub fn wide_gaps(&self) -> usize {
        self.cells(WIDE_GAP).count() - 1
    }
}

/// The longest run of the style that has most letters. Larger type counts for more, so that indices never win.
fn main_run(runs: &[Run]) -> Option<usize> {
    /// Keeps a line of countless styles linear.
    const MOST_STYLES: usize = 16;
    let mut styles: Vec<(usize, f32)> = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let weight = (run.text.chars().filter(|c| c.is_alphabetic()).count() as f32 + 0.2) * run.size.powi(4);
        let is_alike = |other: &Run| other.font == run.font && is_same_size(other.size, run.size);
        match styles.iter().position(|(longest, _)| is_alike(&runs[*longest])) {
            Some(at) => {
                let (longest, total) = styles[at];
                let is_longer = run.text.len() > runs[longest].text.len();
                styles[at] = (if is_longer { index } else { longest }, total + weight);
            }
            None if styles.len() < MOST_STYLES => styles.push((index, weight)),
            None => {}
        }
    }
    styles.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(longest, _)| longest)
}
