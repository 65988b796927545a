//! Running headers, running footers, page numbers and notes in the margin.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::pdf::line::{Line, Page};
use crate::read::pdf::measure::Measure;

/// The rows at either end of a page that may be furniture.
const MOST_ROWS: usize = 4;

/// A line's letters, which stay the same from page to page while its numbers do not.
fn wording(line: &Line) -> String {
    line.text.chars().filter(|c| c.is_alphabetic()).collect()
}

fn height(line: &Line) -> i32 {
    (line.baseline / 2.0).round() as i32
}

/// The rows at the top of the page, or at its foot, from the edge inwards, as indices of lines. The last is one
/// that stands apart from the text within.
fn outer_rows(page: &Page, is_top: bool, measure: &Measure) -> Vec<Vec<usize>> {
    let depth = |index: usize| {
        let baseline = page.lines[index].baseline;
        if is_top { baseline } else { page.height - baseline }
    };
    let mut order: Vec<usize> = (0..page.lines.len()).collect();
    order.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
    let rows: Vec<&[usize]> =
        order.chunk_by(|&a, &b| depth(b) - depth(a) < 3.0).take(MOST_ROWS + 1).collect();
    let is_apart = |at: &usize| {
        let room = rows.get(at + 1).map_or(f32::MAX, |next| depth(next[0]) - depth(rows[*at][0]));
        depth(rows[*at][0]) < 0.22 * page.height && room > (1.25 * measure.leading).min(1.6 * measure.size)
    };
    let count = (0..rows.len().min(MOST_ROWS)).rfind(is_apart).map_or(0, |last| last + 1);
    rows[..count].iter().map(|row| row.to_vec()).collect()
}

pub(in crate::read::pdf) fn remove(pages: &mut [Page], measure: &Measure) {
    let ends: Vec<[Vec<Vec<usize>>; 2]> =
        pages.iter().map(|page| [true, false].map(|is_top| outer_rows(page, is_top, measure))).collect();
    // On how many pages each wording stands at each height, and on how many running text does.
    let mut repeats: FxHashMap<(String, i32), usize> = FxHashMap::default();
    let mut prose: FxHashMap<i32, usize> = FxHashMap::default();
    for (page, ends) in pages.iter().zip(&ends) {
        let outer = ends.iter().flatten().flatten().map(|&index| &page.lines[index]);
        let mut keys: Vec<_> = outer.map(|line| (wording(line), height(line))).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().for_each(|key| *repeats.entry(key).or_default() += 1);
        let wrapped = page.lines.windows(2).filter(|pair| measure.is_wrapped(&pair[0], &pair[1]));
        wrapped.flatten().for_each(|line| *prose.entry(height(line)).or_default() += 1);
    }
    let around = |line: &Line| height(line) - 1..=height(line) + 1;
    let is_in_text_area = |line: &Line| around(line).filter_map(|at| prose.get(&at)).sum::<usize>() > 1;
    let is_furniture = |line: &Line, is_outermost: bool| {
        let words = wording(line);
        let count: usize = around(line).filter_map(|at| repeats.get(&(words.clone(), at))).sum();
        let is_folio = is_outermost && line.text.len() <= 4 && line.text.parse::<u16>().is_ok();
        // A title may stand where the later pages repeat it.
        let is_title = line.page == 1 && line.size > 1.25 * measure.size;
        is_folio || (!is_title && count >= 2 && !is_in_text_area(line) && (is_outermost || !words.is_empty()))
    };
    // A header may change with the section, but it keeps its height.
    let mut heights: FxHashSet<i32> = FxHashSet::default();
    for (page, ends) in pages.iter().zip(&ends) {
        let outermost =
            ends.iter().filter_map(|rows| rows.first()).flatten().map(|&index| &page.lines[index]);
        heights
            .extend(outermost.filter(|line| is_furniture(line, true) && !is_in_text_area(line)).map(height));
    }
    for (page, ends) in pages.iter_mut().zip(&ends) {
        let mut is_kept = vec![true; page.lines.len()];
        for rows in ends {
            let is_row = |(at, row): &(usize, &Vec<usize>)| {
                let mut lines = row.iter().map(|&index| &page.lines[index]);
                lines.any(|line| {
                    is_furniture(line, *at == 0)
                        || (*at == 0 && line.page > 1 && heights.contains(&height(line)))
                })
            };
            for (_, row) in rows.iter().enumerate().filter(is_row) {
                let outside = row.iter().filter(|&&index| {
                    !is_in_text_area(&page.lines[index]) || page.lines[index].text.parse::<u16>().is_ok()
                });
                outside.for_each(|&index| is_kept[index] = false);
            }
        }
        let mut is_kept = is_kept.into_iter();
        page.lines.retain(|_| is_kept.next().unwrap_or(true));
    }
}

/// Takes off the end of a line what stands beyond the text's right edge.
pub(in crate::read::pdf) fn remove_margin_notes(page: &mut Page, measure: &Measure) {
    let Some(edge) = measure.right_edge() else { return };
    for line in page.lines.iter_mut().filter(|line| line.right > edge + line.size) {
        let note = line.runs.iter().position(|run| run.left > edge && run.gap > 0.7 * line.size);
        if let Some(text) = note.and_then(|note| line.part(&line.runs[..note])) {
            *line = text;
        }
    }
}
