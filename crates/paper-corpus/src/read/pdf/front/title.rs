//! The title: the largest type on the first page, unless that is the journal's name.

use std::ops::Range;

use paper_text::prose::letters_and_digits;

use super::authors;
use crate::read::converted::notices::is_badge;
use crate::read::converted::{Hyphens, role};
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Shift, is_same_size, text_of};
use crate::read::pdf::measure::Measure;

const MOST_LINES: usize = 6;
/// In lower case. A masthead has one of these in it, or in the line under it.
const MASTHEADS: [&str; 8] =
    ["journal of", "journal homepage", "transactions on", "proceedings of", "arxiv:", "www.", "http", "issn"];

/// The title's lines among those of the first page, and its text.
pub(super) fn find(
    lines: &[Line],
    stated: &str,
    hyphens: &Hyphens,
    measure: &Measure,
    fonts: &Fonts,
) -> Option<(Range<usize>, String)> {
    let stated = letters_and_digits(stated);
    let bottom = lines.iter().map(|line| line.baseline).fold(0.0, f32::max);
    // A title is never under the body's first paragraph, but a large heading or a pulled quotation may be.
    let paragraphs =
        lines.windows(5).filter(|five| five.windows(2).all(|two| measure.is_wrapped(&two[0], &two[1])));
    let floor = paragraphs.map(|five| five[0].baseline).fold(f32::MAX, f32::min);
    let mut best: Option<(f32, Range<usize>)> = None;
    let mut start = 0;
    for group in lines.chunk_by(|above, line| goes_on(above, line, fonts)) {
        let place = start..start + group.len();
        start = place.end;
        let first = &group[0];
        let is_marked = first.size > 1.04 * measure.size
            || (first.size > 0.9 * measure.size && (fonts[first.font].is_bold || is_capitals(first)));
        if group.len() > MOST_LINES || !is_marked {
            continue;
        }
        let text = text(group, hyphens);
        let letters = letters_and_digits(&text);
        let words = text.split(' ').count();
        if letters.len() < 3 || (words <= 3 && role(&text).is_some()) {
            continue;
        }
        let after = &lines[place.end..lines.len().min(place.end + 3)];
        let is_masthead = |text: &str| MASTHEADS.iter().any(|mark| text.to_lowercase().contains(mark));
        let is_journal =
            is_masthead(&text) || after.first().is_some_and(|line| line.text.contains("homepage"));
        let weights = [
            (letters == stated && words > 2, 1.5),
            (after.iter().any(authors::opens_with_name), 1.15),
            (authors::is_byline(first) && group.len() == 1, 0.8),
            (words == 1, 0.6),
            (words <= 3, 0.75),
            (is_journal || is_badge(&text), 0.5),
            (first.baseline > floor || first.baseline > 0.8 * bottom.max(400.0), 0.6),
        ];
        let score = first.size
            * weights.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).product::<f32>();
        if best.as_ref().is_none_or(|(most, _)| score > *most) {
            best = Some((score, place));
        }
    }
    let (_, mut place) = best?;
    place.start -=
        usize::from(place.start > 0 && is_name_above(&lines[place.start - 1], &lines[place.start]));
    place.end += subtitle(&lines[place.end - 1..], measure, fonts);
    Some((place.clone(), text(&lines[place], hyphens)))
}

/// Whether `above` is a system's name, set larger over the rest of its title.
fn is_name_above(above: &Line, title: &Line) -> bool {
    above.font == title.font
        && above.size > title.size
        && title.drop_from(above).is_some_and(|drop| drop < 1.6 * above.size)
        && !is_badge(&above.text)
}

fn is_capitals(line: &Line) -> bool {
    !line.text.contains(char::is_lowercase)
}

fn goes_on(above: &Line, line: &Line, fonts: &Fonts) -> bool {
    // A line of small capitals with no capital in it seems smaller than it is.
    let is_small_capitals = above.font == line.font
        && is_capitals(above)
        && is_capitals(line)
        && is_same_size(line.size, 0.8 * above.size);
    let is_alike = fonts[above.font].is_bold == fonts[line.font].is_bold
        || above.runs.iter().any(|run| run.font == line.font)
        || above.text.ends_with(':')
        || (line.drop_from(above) < Some(1.35 * above.size) && !authors::opens_with_name(line));
    let reach = if above.font == line.font { 2.4 } else { 1.6 };
    (is_same_size(above.size, line.size) || is_small_capitals)
        && is_alike
        && line.drop_from(above).is_some_and(|drop| drop < reach * above.size)
        && !(authors::is_byline(line) && line.drop_from(above) > Some(1.5 * above.size))
}

/// How many lines after the first are a second part of the title: nearly as large, in its font, and no names.
fn subtitle(lines: &[Line], measure: &Measure, fonts: &Fonts) -> usize {
    let [title, rest @ ..] = lines else { return 0 };
    let Some(group) = rest.chunk_by(|above, line| goes_on(above, line, fonts)).next() else { return 0 };
    let first = &group[0];
    let is_alike = fonts[first.font].is_bold == fonts[title.font].is_bold
        && first.size > 1.15 * measure.size
        && (fonts[first.font].is_bold || first.size > 0.78 * title.size || first.text.split(' ').count() > 4);
    let is_subtitle = group.len() <= 3
        && (is_alike || title.text.ends_with(':'))
        && first.size > 0.66 * title.size
        && first.drop_from(title).is_some_and(|drop| drop < 2.0 * title.size)
        && !authors::opens_with_name(first)
        && !paper_text::names::is_affiliation(&first.text)
        && role(&first.text).is_none();
    if is_subtitle { group.len() } else { 0 }
}

fn text(lines: &[Line], hyphens: &Hyphens) -> String {
    let size = lines.iter().map(|line| line.size).fold(0.0, f32::max);
    let mut title = String::new();
    for line in lines {
        let last = line.runs.len() - 1;
        let kept = line.runs.iter().enumerate().filter(|(index, run)| {
            let is_label = run.text.parse::<u8>().is_ok() || run.text.ends_with(')');
            let is_note = run.text.chars().all(|c| is_sign(c) || c == ',') || (*index == last && is_label);
            !(run.shift == Shift::Raised && is_note)
        });
        let text = text_of(kept.map(|(_, run)| run)).replace(char::REPLACEMENT_CHARACTER, " ");
        // Capitals hide whether the word after a hyphen is a new one, unless a full one opens small ones.
        let is_new_word = if is_capitals(line) {
            is_same_size(line.runs[0].size, size) && line.runs.iter().any(|run| run.size < 0.9 * size)
        } else {
            !text.starts_with(char::is_lowercase)
        };
        if !title.ends_with('-') || title.ends_with(" -") {
            title.extend((!title.is_empty()).then_some(' '));
        } else if !is_new_word {
            let mut lower = title.to_lowercase();
            hyphens.prepare(&mut lower, &text.to_lowercase());
            title.truncate(title.len() - usize::from(!lower.ends_with(['-', ' '])));
        }
        title.push_str(text.trim_end_matches(|c| is_sign(c) || c == ' '));
    }
    title
}

/// The mark of a note.
fn is_sign(c: char) -> bool {
    "*∗⋆†‡§¶☆✩".contains(c)
}
