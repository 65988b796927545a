//! The title and the authors, and where the text after them begins.

mod authors;
mod title;

use super::font::Fonts;
use super::line::Line;
use super::measure::{Measure, is_wordy};
use super::run_in::abstract_label;
use crate::Section;
use crate::read::converted::notices::is_notice;
use crate::read::converted::shape::Shape;
use crate::read::converted::{Hyphens, role};
use crate::segment::Role;

/// The abstract's label is looked for on this many pages, past a cover and a list of authors.
const FRONT_PAGES: usize = 3;

const MOST_LINES_BEFORE_ABSTRACT: usize = 25;

#[derive(Debug, Default)]
pub(super) struct Front {
    pub title: String,
    pub authors: Vec<String>,
}

/// Takes the front matter out of a paper's lines. `stated_title` is the one in the file's properties.
pub(super) fn take(lines: &mut Vec<Line>, stated_title: &str, measure: &Measure, fonts: &Fonts) -> Front {
    let Some(first) = lines.first().map(|line| line.page) else { return Front::default() };
    let found = take_title(lines, stated_title, measure, fonts);
    let page = found.as_ref().map_or(first, |(_, last)| last.page);
    let front = lines.partition_point(|line| line.page < page + FRONT_PAGES);
    let introduction = lines[..front].iter().position(opens_body).unwrap_or(front);
    let prose = (0..introduction).find(|&index| opens_prose(&lines[index..], measure));
    // After a page of text, or a paragraph if it is "Summary", the word heads a section.
    let mut wrapped = (1..introduction).filter(|&index| measure.is_wrapped(&lines[index - 1], &lines[index]));
    let end = wrapped.nth(MOST_LINES_BEFORE_ABSTRACT).unwrap_or(introduction);
    let label = (0..end).find(|&index| {
        let is_early = !lines[index].text.starts_with('S') || prose.is_none_or(|prose| index <= prose + 6);
        is_early && abstract_label(&lines[index], fonts).is_some()
    });
    let unmarked = || prose.or((introduction < front).then_some(introduction));
    let short = || lines.iter().position(|line| measure.is_body(line) && is_wordy(line));
    let Some((title, last)) = found else {
        lines.drain(..label.unwrap_or(0));
        return Front::default();
    };
    let start = label.or_else(unmarked).or_else(short).unwrap_or(0);

    // Names stand between the title and the text, even if they are drawn after both.
    let floor = lines.get(start).filter(|line| line.page == page).map(|line| line.baseline - 1.5 * line.size);
    let mut taken: Vec<Line> = lines.drain(..start).collect();
    let is_front = |line: &mut Line| {
        let is_text = measure.is_body(line) && (is_wordy(line) || measure.is_at_margin(line));
        line.page == page
            && Some(line.baseline) < floor
            && line.overlaps(&last)
            && !is_text
            && !opens_body(line)
    };
    taken.extend(lines.extract_if(.., is_front));
    let byline: Vec<&Line> = taken.iter().filter(|line| line.page == page).collect();
    Front { title, authors: authors::find(&byline, fonts) }
}

/// Takes out the title and all that is before it. Returns it, and its last line.
fn take_title(
    lines: &mut Vec<Line>,
    stated: &str,
    measure: &Measure,
    fonts: &Fonts,
) -> Option<(String, Line)> {
    let mut pages = lines.chunk_by(|above, line| above.page == line.page).take(FRONT_PAGES);
    let hyphens = Hyphens::new(lines.iter().map(|line| line.text.as_str()));
    let (title, last) = loop {
        let page = pages.next()?;
        match title::find(page, stated, &hyphens, measure, fonts) {
            Some((place, title)) => break (title, page[place.end - 1].clone()),
            // Only a cover with next to nothing on it may come before the title.
            None if page.iter().filter(|line| is_wordy(line)).count() > 3 => return None,
            None => {}
        }
    };
    // What is above the title is the journal's. A page may be drawn in any order, so that goes by position.
    let is_after = |line: &Line| line.baseline > last.baseline + 1.0 || is_beside(line, &last, measure);
    lines.retain(|line| line.page > last.page || (line.page == last.page && is_after(line)));
    Some((title, last))
}

/// Whether the line is running text in a column that the title does not reach into.
fn is_beside(line: &Line, title: &Line, measure: &Measure) -> bool {
    line.left > title.right && measure.is_body(line) && measure.is_at_margin(line)
}

fn opens_body(line: &Line) -> bool {
    line.text.len() < 50
        && line.wide_gaps() <= 1
        && !line.text.ends_with(|c: char| c.is_ascii_digit())
        && line.text.starts_with(|c: char| !c.is_lowercase())
        && role(&line.text) == Some(Role::Names(Section::Introduction))
}

/// Whether a paragraph starts here. Addresses have as many words, but most of them are capitalised.
fn opens_prose(lines: &[Line], measure: &Measure) -> bool {
    let [first, second, ..] = lines else { return false };
    let shapes = [first, second].map(|line| Shape::of(&line.text));
    let sum = |count: fn(&Shape) -> usize| shapes.iter().map(count).sum::<usize>();
    let is_under = measure.lines_down(first, second).is_some_and(|lines| lines < 1.5);
    is_under
        && first.size > 0.74 * measure.size
        && first.width() > 0.45 * measure.width
        && first.width() > 0.8 * second.width()
        && shapes[0].lower_case_words >= if (first.right - second.right).abs() < 2.5 { 3 } else { 4 }
        && sum(|shape| shape.lower_case_words) * 10 >= sum(|shape| shape.pieces) * 6
        && sum(|shape| shape.function_words) >= 2
        && !first.text.contains('@')
        && !is_notice(&first.text)
}
