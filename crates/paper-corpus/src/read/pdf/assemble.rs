//! Puts a page's spans together into words and lines, in the order in which they are drawn.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

use super::font::Fonts;
use super::line::{Line, Page, Run, Shift, is_same_size};
use super::page::{Sheet, Span};
use super::tracking;

/// In ems. Kerning is less than this, and the tightest space is more.
const SPACE: f32 = 0.13;
/// In ems. A run ends at such a gap, so that its width can be asked for later.
const UNUSUAL_GAP: f32 = 0.75;

/// Accents that are drawn as glyphs of their own, with their combining forms.
#[rustfmt::skip]
const ACCENTS: [(char, char); 15] = [
    ('´', '\u{301}'), ('`', '\u{300}'), ('¨', '\u{308}'), ('ˆ', '\u{302}'), ('^', '\u{302}'), ('˜', '\u{303}'),
    ('~', '\u{303}'), ('ˇ', '\u{30c}'), ('¸', '\u{327}'), ('˘', '\u{306}'), ('˚', '\u{30a}'), ('˝', '\u{30b}'),
    ('˛', '\u{328}'), ('˙', '\u{307}'), ('¯', '\u{304}'),
];

pub(super) fn page(mut sheet: Sheet, fonts: &Fonts) -> Page {
    tracking::undo(&mut sheet.spans);
    let mut lines = Vec::new();
    let mut open: Option<OpenLine> = None;
    for span in sheet.spans {
        if span.text.trim().is_empty() {
            open.iter_mut().for_each(|line| line.space = line.space.or(Some(span.left)));
        } else if let Some(line) = open.as_mut().filter(|line| line.takes(&span, fonts)) {
            line.push(span, fonts);
        } else {
            let mut line = OpenLine::at(&span);
            line.push(span, fonts);
            lines.extend(open.replace(line).and_then(|line| line.close(sheet.number)));
        }
    }
    lines.extend(open.and_then(|line| line.close(sheet.number)));
    lines.dedup_by(|line, initial| take_initial(initial, line));
    Page { number: sheet.number, width: sheet.width, height: sheet.height, lines, rules: sheet.rules }
}

/// If `initial` is a dropped capital and `line` the rest of its word, makes `initial` the whole line.
fn take_initial(initial: &mut Line, line: &Line) -> bool {
    let is_dropped = initial.text.len() == 1
        && initial.text.starts_with(char::is_uppercase)
        && initial.size > 1.9 * line.size
        && (line.left - initial.right).abs() < line.size
        && (0.0..initial.size).contains(&(initial.baseline - line.baseline));
    if !is_dropped {
        return false;
    }
    let mut runs = line.runs.clone();
    runs[0].text.insert_str(0, &initial.text);
    runs[0].left = initial.left;
    line.part(&runs).map(|whole| *initial = whole).is_some()
}

struct OpenLine {
    runs: Vec<Run>,
    left: f32,
    right: f32,
    /// That of the largest text so far.
    baseline: f32,
    size: f32,
    /// Whether the baseline is that of a word, and not of a large operator.
    is_settled: bool,
    is_drawn: bool,
    /// Where a space starts that was drawn after the last text.
    space: Option<f32>,
    /// Where the last span started, and its length in bytes.
    last: (f32, usize),
}

impl OpenLine {
    fn at(span: &Span) -> Self {
        Self {
            runs: Vec::new(),
            left: span.left,
            right: span.left,
            baseline: span.baseline,
            size: span.size,
            is_settled: false,
            is_drawn: span.is_drawn,
            space: None,
            last: (f32::MIN, 0),
        }
    }

    fn takes(&self, span: &Span, fonts: &Fonts) -> bool {
        let em = self.size.max(span.size);
        let rise = (self.baseline - span.baseline) / em;
        let step = (span.left - self.right) / em;
        let is_index = (0.45 * self.size..0.85 * self.size).contains(&span.size);
        // Large operators, brackets and roots hang from a baseline well above the line's.
        let is_hanging = step.abs() < 1.0
            && ((fonts[span.font].is_maths && (0.0..1.8).contains(&rise))
                || (!self.is_settled && self.is_maths(fonts) && (-1.15..0.0).contains(&rise)));
        let is_initial = self.size > 1.9 * span.size || span.size > 1.9 * self.size;
        let reach = if is_index && step < 1.0 { 0.8 } else { 0.62 };
        let is_level =
            rise.abs() * em < reach * if is_initial && !is_index { self.size.min(span.size) } else { em };
        span.is_drawn == self.is_drawn
            && (is_level || is_hanging)
            && span.left > self.left - 0.5 * em
            && (step > -2.0 || is_index || self.repeats(span))
    }

    fn is_maths(&self, fonts: &Fonts) -> bool {
        self.runs.last().is_some_and(|run| fonts[run.font].is_maths)
    }

    /// Word processors make bold by drawing text again, a little to the side.
    fn repeats(&self, span: &Span) -> bool {
        let (left, length) = self.last;
        (span.left - left).abs() < 0.08 * span.size
            && span.right > span.left
            && length == span.text.len()
            && self.runs.last().is_some_and(|run| run.text.ends_with(span.text.trim()))
    }

    fn push(&mut self, span: Span, fonts: &Fonts) {
        if self.repeats(&span) {
            return;
        }
        self.last = (span.left, span.text.len());
        let is_word = !fonts[span.font].is_maths;
        if span.size > 1.1 * self.size || (!self.is_settled && span.size > 0.9 * self.size) {
            self.baseline = span.baseline;
            self.size = span.size;
            self.is_settled = is_word;
        }
        let gap = span.left - self.right;
        let em = self.size.min(span.size * 1.25);
        // Some fonts pull a formula's first letter far towards the word before it.
        let opens_formula = !is_word
            && self.runs.last().is_some_and(|run| {
                !fonts[run.font].is_maths
                    && is_same_size(run.size, span.size)
                    && run.text.ends_with(char::is_lowercase)
            });
        let follows_space = gap > if opens_formula { SPACE / 3.0 } else { SPACE } * em
            || self.space.is_some_and(|left| span.left > left + SPACE / 2.0 * em)
            || span.text.starts_with(char::is_whitespace);
        // After a ligature, some programs draw a space and then step back over it.
        let is_ligature = span.text.trim_end().ends_with(|c| matches!(c, 'ﬀ'..='ﬆ'))
            || ["fi ", "fl ", "ff "].iter().any(|end| span.text.ends_with(end));
        self.space = span.text.ends_with(char::is_whitespace).then_some(if is_ligature {
            span.right - 0.22 * span.size
        } else {
            span.left
        });
        let mut text = plain(span.text);
        if gap < -0.1 * span.size {
            self.set_accent(&mut text, is_word);
        }
        let is_over_accent = span.right < self.right && span.size > 0.9 * self.size && gap > -span.size;
        self.right = if is_over_accent && !text.is_empty() { span.right } else { self.right.max(span.right) };
        let goes_on = |run: &&mut Run| {
            run.font == span.font
                && is_same_size(run.size, span.size)
                && (run.baseline - span.baseline).abs() < 0.1 * em
                && gap < UNUSUAL_GAP * em
        };
        match self.runs.last_mut().filter(goes_on) {
            _ if text.is_empty() => {}
            Some(run) => {
                if follows_space && !run.text.is_empty() {
                    run.text.push(' ');
                }
                run.text.push_str(&text);
                run.right = span.right;
            }
            None => {
                let Span { left, right, baseline, size, font, .. } = span;
                let mut run =
                    Run { text, left, right, baseline, size, font, shift: Shift::None, gap, follows_space };
                // An accent that has moved onto this run's first letter leaves it its place.
                if let Some(accent) = self.runs.pop_if(|run| run.text.is_empty()) {
                    run.gap = accent.gap;
                    run.follows_space = accent.follows_space;
                }
                self.runs.push(run);
            }
        }
    }

    /// `text` is drawn over the end of the line. If either is an accent there, the other's letter takes it.
    fn set_accent(&mut self, text: &mut String, is_word: bool) {
        let Some(before) = self.runs.last_mut().map(|run| &mut run.text) else { return };
        let (Some(last), Some(first)) = (before.chars().next_back(), text.chars().next()) else { return };
        let accented = |letter, accent| {
            let (_, mark) = ACCENTS.iter().find(|(loose, _)| *loose == accent)?;
            let letter = if letter == 'ı' { 'i' } else { letter };
            Some(compose(letter, *mark).filter(|_| is_word).unwrap_or(letter))
        };
        if let Some(letter) = accented(first, last) {
            before.pop();
            text.replace_range(..first.len_utf8(), letter.encode_utf8(&mut [0; 4]));
        } else if let Some(letter) = accented(last, first) {
            before.pop();
            before.push(letter);
            text.remove(0);
        }
    }

    fn close(mut self, page: usize) -> Option<Line> {
        self.runs.retain(|run| !run.text.trim().is_empty());
        Line::of(self.runs, self.is_drawn, page)
    }
}

/// Trimmed, with ligatures spelled out, one kind of hyphen, and one sign for every glyph that has no character.
fn plain(text: String) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.trim().nfc() {
        match c {
            'ﬀ'..='ﬆ' => plain.extend(c.nfkc()),
            '\u{ad}' | '‐' | '‑' => plain.push('-'),
            _ if c.is_whitespace() => plain.push(' '),
            // Word's bullet, in the Symbol font.
            '\u{f0b7}' => plain.push('•'),
            '\u{e000}'..='\u{f8ff}' => plain.push(char::REPLACEMENT_CHARACTER),
            _ if c.is_control() => plain.push(char::REPLACEMENT_CHARACTER),
            _ => plain.push(c),
        }
    }
    plain
}
