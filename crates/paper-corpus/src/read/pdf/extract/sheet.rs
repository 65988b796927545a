//! From the extractor's spans to those that a reader of the upright page sees.

use pdfboss_core::{Page, Rect};
use pdfboss_text::{ArtifactKind, Ruling, TextSpan};
use rustc_hash::FxHashMap;

use super::source::DRAWN;
use super::type3;
use crate::read::pdf::font::{Font, FontId, Fonts};
use crate::read::pdf::page::{Rule, Sheet, Span};

/// In points. Smaller text is hidden in figures, and larger is ornament.
const LEGIBLE: std::ops::Range<f32> = 2.0..200.0;
/// In points. Shorter rules are the bars of fractions, and underlines.
const SHORTEST_RULE: f32 = 60.0;

/// The fonts met so far, by the names that the file gives them.
#[derive(Default)]
pub(super) struct KnownFonts {
    pub fonts: Fonts,
    ids: FxHashMap<String, (FontId, f32)>,
}

impl KnownFonts {
    /// The span's font, and its true size.
    fn of(&mut self, span: &TextSpan) -> (FontId, f32) {
        let name = if span.font_name.is_empty() { &span.font } else { &span.font_name };
        let (id, scale) = self.ids.get(name).copied().unwrap_or_else(|| {
            let mut font = Font::named(name);
            font.is_bold |= span.bold && !font.name.contains("medium");
            font.is_italic |= span.italic;
            let known = (self.fonts.add(font), type3::scale(name));
            self.ids.insert(name.clone(), known);
            known
        });
        (id, span.size.abs() * scale)
    }
}

/// The point as seen after the page is turned clockwise by `turn` degrees.
fn turned(x: f32, y: f32, area: Rect, turn: i32) -> (f32, f32) {
    match turn {
        90 => (y - area.y0, x - area.x0),
        180 => (area.x1 - x, y - area.y0),
        270 => (area.y1 - y, area.x1 - x),
        _ => (x - area.x0, area.y1 - y),
    }
}

pub(super) fn sheet(page: &Page, spans: Vec<TextSpan>, rulings: &[Ruling], fonts: &mut KnownFonts) -> Sheet {
    let area = page.crop_box;
    let is_upright = spans.iter().any(|span| span.rotate == page.rotate);
    let turn = spans.first().filter(|_| !is_upright).map_or(page.rotate, |span| span.rotate);
    let (width, height) =
        if turn % 180 == 0 { (area.width(), area.height()) } else { (area.height(), area.width()) };
    // Invisible text is what OCR puts under a scan. Among visible text it is no part of the paper.
    let is_scan = 2 * spans.iter().filter(|span| span.invisible).count() > spans.len();

    let visible = |span: TextSpan| {
        let (left, baseline) = turned(span.x, span.y, area, turn);
        let (right, end) = turned(span.end_x, span.end_y, area, turn);
        let (font, size) = fonts.of(&span);
        let is_level = span.rotate == turn && (end - baseline).abs() <= 0.1 * (right - left).abs() + 0.01;
        let is_on_page =
            right.is_finite() && (-size..width).contains(&left) && (0.0..height).contains(&baseline);
        let is_furniture = span.artifact.is_some_and(|artifact| artifact.kind == ArtifactKind::Pagination);
        let is_drawn = span.lang.is_some_and(|language| language == DRAWN);
        (is_level && is_on_page && LEGIBLE.contains(&size) && !is_furniture && (is_scan || !span.invisible))
            .then(|| Span { text: span.text, left, right: right.max(left), baseline, size, font, is_drawn })
    };
    let rule = |ruling: &Ruling| {
        let (start, y) = turned(ruling.start.x, ruling.start.y, area, turn);
        let (end, _) = turned(ruling.end.x, ruling.end.y, area, turn);
        ((end - start).abs() >= SHORTEST_RULE).then(|| Rule {
            left: start.min(end),
            right: start.max(end),
            y,
        })
    };
    let mut spans: Vec<Span> = spans.into_iter().filter_map(visible).collect();
    if is_scan {
        steady_sizes(&mut spans);
    }
    Sheet { number: page.index + 1, width, height, spans, rules: rulings.iter().filter_map(rule).collect() }
}

/// The text as it is drawn, with what is turned or in a footer, such as arXiv's stamp and a journal's DOI.
pub(super) fn all_text(spans: &[TextSpan]) -> String {
    let mut text = String::new();
    for (index, span) in spans.iter().enumerate() {
        let before = &spans[index.saturating_sub(1)];
        let gap = (span.x - before.end_x).hypot(span.y - before.end_y);
        text.extend((gap > 0.15 * span.size.abs()).then_some(' '));
        text.push_str(&span.text);
    }
    text
}

/// OCR guesses a size for each line from the height of its letters. Those near the page's usual size are that.
fn steady_sizes(spans: &mut [Span]) {
    let mut sizes: Vec<f32> = spans.iter().map(|span| span.size).collect();
    sizes.sort_by(f32::total_cmp);
    let Some(&usual) = sizes.get(sizes.len() / 2) else { return };
    for span in spans.iter_mut().filter(|span| (0.8..1.25).contains(&(span.size / usual))) {
        span.size = usual;
    }
}
