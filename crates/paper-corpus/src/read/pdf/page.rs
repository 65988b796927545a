//! What a page shows. Lengths are in points, from the page's top left corner.

use super::font::FontId;

/// A piece of text drawn in one go: often a part of a word.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Span {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub font: FontId,
    /// It is in an included drawing, which is usually a figure and sometimes a whole page.
    pub is_drawn: bool,
}

/// A horizontal line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rule {
    pub left: f32,
    pub right: f32,
    pub y: f32,
}

/// The upright text of one page, in the order in which it is drawn.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Sheet {
    /// Counted from 1.
    pub number: usize,
    pub width: f32,
    pub height: f32,
    pub spans: Vec<Span>,
    pub rules: Vec<Rule>,
}
