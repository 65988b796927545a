//! Words in another type at the start of a paragraph.

use super::font::Fonts;
use super::line::{Line, Run, Shift, text_of};

/// How many of the line's runs are an opening in bold, italics or small capitals, before text that is in neither.
pub(super) fn lead(line: &Line, fonts: &Fonts) -> usize {
    let first = &fonts[line.runs[0].font];
    let is_lead = |run: &Run| {
        let font = &fonts[run.font];
        let is_alike = if first.is_bold { font.is_bold } else { run.font == line.runs[0].font };
        is_alike || font.is_maths || run.shift != Shift::None
    };
    let is_marked = (first.is_bold || first.is_italic || first.is_small_capitals) && !first.is_maths;
    let length = line.runs.iter().take_while(|run| is_lead(run)).count();
    if !is_marked {
        return 0;
    }
    // A formula after the opening is the text's.
    line.runs[..length].iter().rposition(|run| !fonts[run.font].is_maths).map_or(0, |last| last + 1)
}

/// If the line opens an abstract, how many bytes of its text are the label.
pub(super) fn abstract_label(line: &Line, fonts: &Fonts) -> Option<usize> {
    let is_stop = |c: char| " .:—–-|\u{fffd}".contains(c);
    let after = |label: &str| {
        // The label's letters may be spaced out.
        let mut letters = line.text.char_indices().filter(|(_, c)| *c != ' ');
        let mut end = 0;
        for wanted in label.chars() {
            end = letters.next().filter(|(_, c)| c.eq_ignore_ascii_case(&wanted))?.0 + 1;
        }
        Some(&line.text[end..])
    };
    let rest =
        after("abstract").or_else(|| after("summary")).filter(|_| line.text.starts_with(['A', 'S', 'a']))?;
    let text = rest.trim_start_matches(is_stop);
    let label = line.text.len() - text.len();
    let is_own_type = text_of(&line.runs[..lead(line, fonts)]).len().abs_diff(label) <= 2;
    let is_stopped = rest.trim_start().starts_with(is_stop) && !text.starts_with(char::is_lowercase);
    let is_capitals = line.text.starts_with("ABSTRACT ");
    (text.is_empty() || (text.len() < rest.len() && (is_own_type || is_stopped || is_capitals)))
        .then_some(label)
}
