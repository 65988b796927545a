//! Loose lines as Distiller draws them. It sets the room after every letter to a space's width, and takes it back
//! inside each word. So its spans overlap, and a span of several letters has spaces between them.

use super::page::Span;

const FEWEST_SPANS: usize = 6;
/// In ems. Kerning takes back less.
const LEAST_STEP_BACK: f32 = 0.16;
/// The letters on both sides of a word of one letter, and a ligature's second.
const MOST_LETTERS: usize = 5;

fn step_back(span: &Span, next: &Span) -> f32 {
    span.right - next.left
}

/// Writes out the spaces of such lines, and gives their spans their true ends.
pub(super) fn undo(spans: &mut [Span]) {
    let is_short = |span: &Span| span.text.chars().nth(MOST_LETTERS).is_none();
    let is_tracked = |span: &Span, next: &Span| {
        step_back(span, next) > LEAST_STEP_BACK * span.size
            && next.left > span.left
            && next.baseline == span.baseline
            && next.font == span.font
            && is_short(span)
            && is_short(next)
    };
    for line in spans.chunk_by_mut(is_tracked).filter(|line| line.len() >= FEWEST_SPANS) {
        let room = line.windows(2).map(|pair| step_back(&pair[0], &pair[1])).fold(f32::MAX, f32::min);
        for span in line {
            span.right -= room;
            span.text = spaced(&span.text);
        }
    }
}

fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.chars() {
        let is_ligature = spaced.ends_with('f') && matches!(c, 'i' | 'l');
        spaced.extend((!spaced.is_empty() && !is_ligature).then_some(' '));
        spaced.push(c);
    }
    spaced
}
