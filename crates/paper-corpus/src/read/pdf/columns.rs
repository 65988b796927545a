//! Reading order. The order of drawing is nearly always right, so it is changed only where the page contradicts it.

use std::ops::Range;

use super::line::{Line, Page};
use super::measure::{Measure, is_wordy};

/// Rows of prose on both sides of a gutter that show a page to be drawn across its columns.
const FEWEST_ROWS: usize = 6;
/// A page in more pieces is left as it is drawn.
const MOST_STRETCHES: usize = 64;

/// Divides the lines of a page that is drawn row by row across two columns, and puts the left ones first.
pub(super) fn separate(page: &mut Page) {
    let middle = 0.4 * page.width..0.6 * page.width;
    let halves = |line: &Line| {
        let is_gutter =
            |&at: &usize| line.runs[at].gap > 0.9 * line.size && middle.contains(&line.runs[at].left);
        let at = (1..line.runs.len()).rfind(is_gutter)?;
        Some((line.part(&line.runs[..at])?, line.part(&line.runs[at..])?))
    };
    let rows = page.lines.iter().filter_map(halves).filter(|(left, right)| is_wordy(left) && is_wordy(right));
    let mut starts: Vec<f32> = rows.map(|(_, right)| right.left).collect();
    if starts.len() < FEWEST_ROWS {
        return;
    }
    starts.sort_by(f32::total_cmp);
    let gutter = starts[starts.len() / 4] - 4.0;
    let mut waiting = Vec::new();
    for line in std::mem::take(&mut page.lines) {
        if line.runs.iter().any(|run| run.left < gutter && gutter < run.right) {
            page.lines.append(&mut waiting);
            page.lines.push(line);
        } else {
            let at = line.runs.iter().position(|run| run.left >= gutter).unwrap_or(line.runs.len());
            page.lines.extend(line.part(&line.runs[..at]));
            waiting.extend(line.part(&line.runs[at..]));
        }
    }
    page.lines.append(&mut waiting);
}

/// Lines that are drawn one under the other, with the scraps that follow them, and the box of their prose.
struct Stretch {
    lines: Range<usize>,
    across: Range<f32>,
    down: Range<f32>,
}

impl Stretch {
    fn of(lines: &[Line], start: usize) -> Option<Self> {
        let prose: Vec<&Line> = lines.iter().filter(|line| is_wordy(line)).collect();
        let median = |edge: fn(&Line) -> f32| {
            let mut edges: Vec<f32> = prose.iter().map(|line| edge(line)).collect();
            edges.sort_by(f32::total_cmp);
            edges[edges.len() / 2]
        };
        (prose.len() >= 3).then(|| Self {
            lines: start..start + lines.len(),
            across: median(|line| line.left)..median(|line| line.right),
            down: prose[0].baseline..prose[prose.len() - 1].baseline,
        })
    }

    /// Whether it is above `other` in one column, or beside it on the left.
    fn precedes(&self, other: &Self) -> bool {
        let shared = |a: &Range<f32>, b: &Range<f32>| a.end.min(b.end) - a.start.max(b.start);
        let narrower = (self.across.end - self.across.start).min(other.across.end - other.across.start);
        (shared(&self.across, &other.across) > 0.5 * narrower && self.down.end < other.down.start)
            || (self.across.end < other.across.start && shared(&self.down, &other.down) > 0.0)
    }
}

/// Puts the page's stretches of prose in the order in which they are read.
pub(super) fn order(page: &mut Page, measure: &Measure) {
    let goes_on = |above: &Line, line: &Line| {
        let drop = line.baseline - above.baseline;
        let is_elsewhere = is_wordy(above) && is_wordy(line) && !above.overlaps(line);
        drop > -2.0 * measure.leading && drop < 12.0 * measure.leading && !is_elsewhere
    };
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut start = 0;
    for lines in page.lines.chunk_by(goes_on) {
        stretches.extend(Stretch::of(lines, start));
        start += lines.len();
        stretches.last_mut().into_iter().for_each(|last| last.lines.end = start);
    }
    if !(2..=MOST_STRETCHES).contains(&stretches.len()) {
        return;
    }
    let mut order = Vec::new();
    let mut is_seen = vec![false; stretches.len()];
    (0..stretches.len()).for_each(|index| visit(index, &stretches, &mut is_seen, &mut order));
    if !order.is_sorted() {
        let mut lines: Vec<Option<Line>> = std::mem::take(&mut page.lines).into_iter().map(Some).collect();
        let moved = order.into_iter().flat_map(|index| stretches[index].lines.clone());
        page.lines =
            (0..stretches[0].lines.start).chain(moved).filter_map(|index| lines[index].take()).collect();
    }
}

/// Adds a stretch to `order`, after all that precede it.
fn visit(index: usize, stretches: &[Stretch], is_seen: &mut [bool], order: &mut Vec<usize>) {
    if std::mem::replace(&mut is_seen[index], true) {
        return;
    }
    for (earlier, stretch) in stretches.iter().enumerate() {
        if stretch.precedes(&stretches[index]) {
            visit(earlier, stretches, is_seen, order);
        }
    }
    order.push(index);
}
