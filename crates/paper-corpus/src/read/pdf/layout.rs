//! From pages of lines to a paper's outline.

use super::clutter::{floats, furniture, line_numbers};
use super::font::Fonts;
use super::line::Page;
use super::measure::Measure;
use super::{body, columns, front};
use crate::read::converted::{self, Origin};
use crate::segment::outline::Outline;

/// `stated_title` is the one in the file's properties.
pub(super) fn outline(mut pages: Vec<Page>, mut fonts: Fonts, stated_title: &str) -> Outline {
    line_numbers::remove(&mut pages);
    pages.iter_mut().for_each(columns::separate);
    let Some(measure) = Measure::of(&pages) else { return Outline::default() };
    fonts.set_text_font(measure.font);
    furniture::remove(&mut pages, &measure);
    for (index, page) in pages.iter_mut().enumerate() {
        furniture::remove_margin_notes(page, &measure);
        floats::remove(page, index == 0, &measure, &fonts);
        columns::order(page, &measure);
    }
    let mut lines = pages.into_iter().flat_map(|page| page.lines).collect();
    let front = front::take(&mut lines, stated_title, &measure, &fonts);
    let body = body::read(lines, &measure, &fonts);
    let known = Outline {
        title: front.title,
        authors: front.authors,
        abstract_paragraphs: body.abstract_paragraphs,
        warnings: body.warning.into_iter().collect(),
        ..Outline::default()
    };
    converted::outline(known, body.pieces, Origin::Layout)
}
