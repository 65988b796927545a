//! The numbers beside the lines of a manuscript: integers of one style in a margin, rising by one or by five.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::pdf::font::FontId;
use crate::read::pdf::line::{Line, Page, Run};

const FEWEST_ON_A_PAGE: usize = 5;
/// In points. Numbers of one and of three digits are set flush on either side.
const DRIFT: f32 = 14.0;
/// No page has more columns of line numbers, and a table of many is not searched to its end.
const MOST_COLUMNS: usize = 8;

type Style = (FontId, i32);

fn style(run: &Run) -> Style {
    (run.font, (run.size * 4.0).round() as i32)
}

/// The numbers that stand apart at either end of a line, with their places among its runs.
fn at_ends(line: &Line) -> impl Iterator<Item = (usize, u32)> {
    let last = line.runs.len() - 1;
    let is_apart = |index: usize| line.runs.get(index).is_none_or(|run| run.gap > 0.3 * run.size);
    let ends = [is_apart(1).then_some(0), (last > 0 && is_apart(last)).then_some(last)];
    ends.into_iter().flatten().filter_map(|index| {
        let text = &line.runs[index].text;
        Some((index, text.parse().ok().filter(|_| text.len() <= 5)?))
    })
}

/// The style and the place of each column of line numbers on the page.
fn columns(page: &Page) -> Vec<(Style, f32)> {
    let mut numbers: Vec<(&Run, u32)> = Vec::new();
    for line in &page.lines {
        numbers.extend(at_ends(line).map(|(index, number)| (&line.runs[index], number)));
    }
    numbers.sort_by(|(a, _), (b, _)| style(a).cmp(&style(b)).then(a.left.total_cmp(&b.left)));
    let groups = numbers.chunk_by_mut(|(a, _), (b, _)| style(a) == style(b) && b.left - a.left < DRIFT / 2.0);
    let rising = groups.filter(|group| group.len() >= FEWEST_ON_A_PAGE).filter_map(|group| {
        group.sort_by(|(a, _), (b, _)| a.baseline.total_cmp(&b.baseline));
        let steps =
            group.windows(2).filter(|pair| matches!(pair[1].1.wrapping_sub(pair[0].1), 1 | 5)).count();
        (steps * 10 >= (group.len() - 1) * 7).then(|| group[group.len() / 2].0)
    });
    // The numbers of a list or an algorithm have text above and below them. A title may cross the gutter.
    let is_in_margin = |number: &&Run| {
        let crosses = |run: &Run| run.text.len() > 5 && run.left < number.right && number.left < run.right;
        page.lines.iter().filter(|line| line.runs.iter().any(crosses)).count() <= 2
    };
    rising.take(MOST_COLUMNS).filter(is_in_margin).map(|run| (style(run), run.left)).collect()
}

pub(in crate::read::pdf) fn remove(pages: &mut [Page]) {
    // For each style: the pages that it numbers, and where.
    let mut found: FxHashMap<Style, (Vec<usize>, FxHashSet<i32>)> = FxHashMap::default();
    for (index, page) in pages.iter().enumerate() {
        for (style, left) in columns(page) {
            let (numbered, places) = found.entry(style).or_default();
            numbered.push(index);
            places.extend((left - DRIFT) as i32..=(left + DRIFT) as i32);
        }
    }
    // A bibliography or a table may be numbered alike, but not from the start, or on most pages.
    found.retain(|_, (numbered, _)| {
        numbered.dedup();
        (numbered[0] < 3 && numbered.len() >= pages.len().min(3) - usize::from(pages.len() > 1))
            || 2 * numbered.len() > pages.len()
    });
    if found.is_empty() {
        return;
    }
    let is_number = |run: &Run| found.get(&style(run)).is_some_and(|(_, at)| at.contains(&(run.left as i32)));
    let without_numbers = |mut line: Line| {
        let numbers: Vec<usize> =
            at_ends(&line).map(|(index, _)| index).filter(|&index| is_number(&line.runs[index])).collect();
        if numbers.is_empty() {
            return Some(line);
        }
        for index in numbers.into_iter().rev() {
            line.runs.remove(index);
        }
        Line::of(line.runs, line.is_drawn, line.page)
    };
    for page in pages {
        page.lines = std::mem::take(&mut page.lines).into_iter().filter_map(without_numbers).collect();
    }
}
