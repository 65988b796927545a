//! Figures, ruled tables, algorithms and their captions.

use crate::read::converted::shape::{caption_mark, ends_sentence, is_function_word};
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Page, is_same_size};
use crate::read::pdf::measure::{Measure, is_wordy};
use crate::read::pdf::page::Rule;

/// A page with more rules is a plot or a grid, and is not searched for tables.
const MOST_RULES: usize = 300;
/// A drawing with this many lines of running text is an included page.
const FEWEST_LINES_OF_A_PAGE: usize = 12;

/// Removes the text of included drawings, unless they are the page.
pub(in crate::read::pdf) fn remove_drawings(pages: &mut [Page]) {
    let count = |is_drawn: bool| {
        let lines = pages.iter().flat_map(|page| &page.lines);
        lines.filter(|line| line.is_drawn == is_drawn && is_wordy(line)).count()
    };
    // A stamp or a cover is added by wrapping every page in a drawing.
    let is_wrapped =
        count(true) > 2 * count(false) || pages.iter().flat_map(|page| &page.lines).all(|line| line.is_drawn);
    for page in pages {
        let wordy =
            |is_drawn| page.lines.iter().filter(|line| line.is_drawn == is_drawn && is_wordy(line)).count();
        let has_caption = page.lines.iter().any(|line| !line.is_drawn && caption_mark(&line.text).is_some());
        let is_page = !has_caption && wordy(true) >= FEWEST_LINES_OF_A_PAGE.max(5 * wordy(false));
        if !is_wrapped && !is_page {
            page.lines.retain(|line| !line.is_drawn);
        }
    }
}

/// Removes captions, and what stands between the rules of a table or an algorithm. A title block has rules too.
pub(in crate::read::pdf) fn remove(page: &mut Page, is_first: bool, measure: &Measure, fonts: &Fonts) {
    let is_caption = captions(&page.lines, measure, fonts);
    let mut is_float = is_caption.clone();
    let mut rules = if page.rules.len() <= MOST_RULES { page.rules.clone() } else { Vec::new() };
    rules.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut opens_algorithm = vec![false; rules.len()];
    for (at, top) in rules.iter().enumerate() {
        let is_twin = |rule: &Rule| {
            rule.y > top.y + 1.0 && (rule.left - top.left).abs() < 2.0 && (rule.right - top.right).abs() < 2.0
        };
        let Some(next) = rules.iter().position(is_twin) else { continue };
        let is_within = |line: &Line| {
            (top.y..rules[next].y).contains(&line.baseline)
                && line.left > top.left - 3.0
                && line.right < top.right + line.size
        };
        let inside: Vec<usize> =
            (0..page.lines.len()).filter(|&index| is_within(&page.lines[index])).collect();
        let lines: Vec<&Line> = inside.iter().map(|&index| &page.lines[index]).collect();
        let has_caption = inside.iter().any(|&index| is_caption[index]);
        opens_algorithm[next] = lines.len() <= 3
            && inside.first().is_some_and(|&first| is_caption[first])
            && lines[0].text.starts_with("Algorithm");
        let is_short = rules[next].y - top.y < 0.6 * page.height;
        let is_front = is_first && top.right - top.left > 0.5 * page.width;
        if opens_algorithm[at] || (is_short && !is_front && !has_caption && is_table(&lines, measure)) {
            inside.into_iter().for_each(|index| is_float[index] = true);
        }
    }
    let mut is_float = is_float.into_iter();
    page.lines.retain(|_| !is_float.next().unwrap_or(false));
}

fn is_table(lines: &[&Line], measure: &Measure) -> bool {
    let pairs = || lines.windows(2).map(|pair| (pair[0], pair[1]));
    // Cells of several lines are drawn one after the other, so the text goes back up.
    let has_cells = lines.iter().any(|line| line.wide_gaps() > 0 || line.cells(0.9).count() > 2)
        || pairs().any(|(above, line)| line.baseline < above.baseline && line.left > above.right);
    has_cells && !pairs().any(|(above, line)| measure.is_wrapped(above, line) && measure.is_at_margin(line))
}

/// For each line, whether it is part of a caption.
fn captions(lines: &[Line], measure: &Measure, fonts: &Fonts) -> Vec<bool> {
    let mut is_caption = vec![false; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        let above = index.checked_sub(1).map(|above| &lines[above]);
        let is_next = above.is_some_and(|above| measure.is_next(above, line));
        is_caption[index] = if is_next && is_caption[index - 1] {
            // A paragraph may follow as closely as the caption's own lines, but not after a short one.
            above.is_some_and(|above| !(ends_sentence(&above.text) && above.width() < 0.7 * line.width()))
                || !is_same_size(line.size, measure.size)
        } else {
            let is_in_paragraph =
                is_next && above.is_some_and(|above| measure.is_full(above) && is_wordy(above));
            !is_in_paragraph && opens_caption(line, above, measure, fonts)
        };
    }
    is_caption
}

fn opens_caption(line: &Line, above: Option<&Line>, measure: &Measure, fonts: &Fonts) -> bool {
    let text = ["Extended Data ", "Supplementary "].iter().find_map(|kind| line.text.strip_prefix(kind));
    let text = text.unwrap_or(&line.text);
    let label = &line.runs[0];
    let is_marked = (label.font != measure.font && fonts[label.font].is_bold)
        || !is_same_size(line.size, measure.size)
        || line.runs.get(1).is_some_and(|run| run.gap > 0.8 * line.size);
    // "…as shown in" may end one column, and "Figure 2. Next," open the next.
    let is_cut = above.is_some_and(|above| {
        measure.is_body(above)
            && measure.is_full(above)
            && above.text.rsplit(' ').next().is_some_and(is_function_word)
    });
    match caption_mark(text) {
        Some(':') => true,
        Some(_) => is_marked || !is_cut,
        // The label may be alone on its line, or be followed by a formula or a name in lower case.
        None => {
            let label: Vec<&str> = text.split(' ').take(2).collect();
            let is_alone = text.split(' ').count() == 2;
            let is_bold = fonts[line.runs[0].font].is_bold && !fonts[measure.font].is_bold;
            let is_set_apart =
                is_bold && (text.starts_with("Algorithm") || !is_same_size(line.size, measure.size));
            (is_alone || is_set_apart) && caption_mark(&format!("{}:", label.join(" "))).is_some()
        }
    }
}
