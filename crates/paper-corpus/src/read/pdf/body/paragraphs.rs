//! The paragraphs under one heading, without the footnotes, tables, code and displayed formulas among them.

use crate::read::converted::shape::{Shape, after_bullet, ends_sentence, is_code, is_numbered_equation};
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Run, Shift, is_same_size, text_of};
use crate::read::pdf::measure::{Measure, is_wordy};
use crate::read::pdf::run_in::lead;
use crate::segment::keywords::after_label;

/// Lines of prose on one page.
pub(super) struct Paragraph<'a> {
    pub lines: Vec<&'a Line>,
    pub is_item: bool,
    /// It is the rest of a paragraph that a page's end, a column's end or a float cut in mid-sentence.
    pub is_resumed: bool,
}

/// The paragraphs in `lines`. Those under a heading may be in a size of their own, as abstracts and methods are.
pub(super) fn find<'a>(lines: &'a [Line], measure: &Measure, fonts: &Fonts) -> Vec<Paragraph<'a>> {
    let own_size = lines.iter().take(2).find(|line| is_wordy(line)).map_or(measure.size, |line| line.size);
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut is_in_note = false;
    let mut is_in_listing = false;
    let mut has_body = false;
    for (index, line) in lines.iter().enumerate() {
        let last = paragraphs.last().and_then(|paragraph| paragraph.lines.last().copied());
        let is_next = index > 0 && measure.is_next(&lines[index - 1], line);
        is_in_note = if is_next { is_in_note } else { is_footnote(line, fonts) };
        is_in_listing = is_listing(line, fonts) || (is_in_listing && is_next && !measure.is_full(line));
        // Once the body's size has come, small print is footnotes again.
        let is_sized = measure.is_body(line) || (!has_body && is_same_size(line.size, own_size));
        let wraps = last.is_some_and(|last| wraps(last, line, measure));
        if is_in_note
            || is_in_listing
            || !(is_sized || wraps)
            || !is_prose(line, wraps, lines.get(index + 1), measure, fonts)
        {
            continue;
        }
        has_body |= measure.is_body(line) && wraps;
        let is_open = last.is_some_and(|last| !ends_sentence(&last.text) && !last.text.ends_with(':'));
        let ends_item = last.is_some_and(|last| last.text.ends_with(';') || !measure.is_full(last));
        let goes_on = wraps && is_open && !line.text.starts_with('•') && !ends_item;
        let is_item = after_bullet(&line.text).is_some() && !goes_on;
        let is_indented = last.is_some_and(|last| (line.left - last.left) > 0.5 * line.size);
        let is_new = !is_open
            && (is_indented
                || lead(line, fonts) > 0 && last.is_some_and(|last| last.font != line.runs[0].font));
        let is_new = is_new || (!is_open && after_label(&line.text).is_some());
        match paragraphs.last_mut().zip(last) {
            Some((open, last))
                if wraps
                    && !is_item
                    && (open.is_item || !is_new)
                    && (is_open || measure.is_next(last, line)) =>
            {
                open.lines.push(line);
            }
            _ => {
                let is_cut =
                    last.is_some_and(|last| measure.is_full(last) && is_same_size(last.size, line.size));
                let is_elsewhere =
                    last.is_some_and(|last| measure.lines_down(last, line).is_none_or(|lines| lines > 5.0));
                let is_resumed = is_open && is_cut && is_elsewhere && !is_item;
                paragraphs.push(Paragraph { lines: vec![line], is_item, is_resumed });
            }
        }
    }
    paragraphs
}

fn is_footnote(line: &Line, fonts: &Fonts) -> bool {
    let [mark, text, ..] = &line.runs[..] else { return false };
    mark.shift == Shift::Raised && mark.text.len() <= 3 && !fonts[text.font].is_maths && text.text.len() > 8
}

/// Code that is set in a proportional font has its letters spaced out to keep their columns.
fn is_listing(line: &Line, fonts: &Fonts) -> bool {
    let is_spaced = |run: &Run| {
        run.text.as_bytes().windows(9).any(|nine| {
            nine.iter()
                .enumerate()
                .all(|(at, byte)| if at % 2 == 0 { byte.is_ascii_lowercase() } else { *byte == b' ' })
        })
    };
    line.runs.iter().any(|run| !fonts[run.font].is_maths && is_spaced(run))
}

/// Whether `line` is where the text goes on because `above` had no room for it.
fn wraps(above: &Line, line: &Line, measure: &Measure) -> bool {
    // A tall formula pushes lines apart, and a line of nothing else may seem smaller.
    let is_under =
        line.drop_from(above).is_some_and(|drop| drop < 1.6 * measure.leading * above.size / measure.size);
    let is_sized =
        is_same_size(above.size, line.size) || line.runs.iter().any(|run| is_same_size(run.size, above.size));
    let is_aligned = (line.left - above.left).abs() < 3.5 * above.size
        || (line.left < above.left && measure.is_at_margin(line));
    is_under && is_sized && is_aligned && measure.is_filled(above, line)
}

fn is_prose(line: &Line, wraps: bool, next: Option<&Line>, measure: &Measure, fonts: &Fonts) -> bool {
    let worded = line.runs.iter().filter(|run| run.shift == Shift::None && !fonts[run.font].is_maths);
    let words = text_of(worded);
    let shape = Shape::of(&words);
    let is_item = after_bullet(&line.text).is_some();
    let is_full = measure.is_full(line);
    let is_at_margin = measure.is_at_margin(line);
    let gaps = line.wide_gaps();
    let ends_in_number =
        line.runs.last().is_some_and(|run| run.gap > 0.7 * line.size && is_numbered_equation(&run.text));
    if ends_in_number && (gaps > 0 || !is_wordy(line)) {
        return false;
    }
    // A line with a link in it may be stretched as wide as a table's row, but has no numbers to show.
    let is_stretched = is_full && is_at_margin && shape.numbers < 2 && line.cells(4.0).count() == 1;
    if gaps > 0 && !is_stretched && (gaps > 1 || (shape.lower_case_words < 3 && !is_item)) {
        return false;
    }
    if wraps {
        return shape.words > 0 || is_at_margin;
    }
    if fonts[line.font].is_monospaced && !fonts[measure.font].is_monospaced && shape.function_words < 2
        || is_code(&words)
    {
        return false;
    }
    let goes_on = next.is_some_and(|next| self::wraps(line, next, measure));
    let is_closed = line.text.ends_with(['.', ':', ',', '?', ';']);
    if is_at_margin || is_item {
        shape.words > 0 && (shape.function_words > 0 || is_closed || is_item || (is_full && shape.words > 2))
    } else {
        shape.words >= 4
            && shape.is_worded(6)
            && (is_full || goes_on || (is_closed && is_wordy(line) && !line.text.starts_with('(')))
    }
}
