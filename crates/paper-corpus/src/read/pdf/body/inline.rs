//! A line's text as prose: formulas become placeholders, raised citations get brackets, and footnote marks go.

use rustc_hash::FxHashSet;

use crate::placeholder::MATH;
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Run, Shift, text_of};
use crate::read::pdf::measure::Measure;

/// Raised numbers that answer to no footnote, from which on the paper cites by them.
const FEWEST_CITATIONS: usize = 4;
/// A number raised after one of these is a power.
const UNITS: &[&str] =
    &["cm", "mm", "km", "nm", "µm", "μm", "kg", "ft", "sec", "min", "mol", "sin", "cos", "log"];

pub(super) struct Inline<'a> {
    fonts: &'a Fonts,
    /// The page and the number of each footnote.
    footnotes: FxHashSet<(usize, String)>,
    cites_by_raising: bool,
}

fn is_numbers(text: &str) -> bool {
    let is_label = |label: &str| label.len() <= 3 && label.bytes().all(|byte| byte.is_ascii_digit());
    let bare = text.trim_matches(['[', ']', '(', ')']);
    bare.starts_with(|c| matches!(c, '1'..='9')) && bare.split([',', '-', '–', '−', ' ', ';']).all(is_label)
}

/// Whether what is raised after this text is part of a quantity or a symbol.
fn takes_power(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(16))..];
    let word = near.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_year = word.len() == 4 && word.parse::<u16>().is_ok();
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    word.chars().count() == 1 || (is_number && !is_year) || UNITS.contains(&word)
}

/// Neighbouring runs that are raised, or that are not.
fn groups(runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    runs.chunk_by(|a, b| a.shift == Shift::Raised && b.shift == Shift::Raised)
}

impl<'a> Inline<'a> {
    /// `lines` end before the bibliography. `may_cite` is false if that shows its entries to have no numbers.
    pub fn of(lines: &[Line], may_cite: bool, measure: &Measure, fonts: &'a Fonts) -> Self {
        let notes = lines
            .iter()
            .filter(|line| line.size < 0.96 * measure.size || line.runs[0].shift == Shift::Raised);
        let footnotes: FxHashSet<(usize, String)> = notes
            .filter_map(|line| {
                let digits = line.text.bytes().take_while(u8::is_ascii_digit).count();
                let is_mark =
                    line.runs[0].shift == Shift::Raised || line.text[digits..].starts_with(['.', ' ']);
                let mark = if line.runs[0].shift == Shift::Raised {
                    &line.runs[0].text
                } else {
                    &line.text[..digits]
                };
                (is_mark && (1..=2).contains(&digits)).then(|| (line.page, mark.to_owned()))
            })
            .collect();
        let mut raised = 0;
        let mut bracketed = 0;
        for line in lines.iter().filter(|line| measure.is_body(line)) {
            let pairs = groups(&line.runs).zip(groups(&line.runs).skip(1));
            let marks = pairs.filter(|(before, mark)| {
                mark[0].shift == Shift::Raised
                    && !fonts[before[0].font].is_maths
                    && !takes_power(&before[0].text)
            });
            let marks = marks.map(|(_, mark)| (line.page, text_of(mark)));
            raised += marks.filter(|mark| is_numbers(&mark.1) && !footnotes.contains(mark)).count();
            let brackets = line.text.split(" [").skip(1).filter_map(|rest| rest.split_once(']'));
            bracketed += brackets.filter(|(inside, _)| is_numbers(inside)).count();
        }
        Self {
            fonts,
            footnotes,
            cites_by_raising: may_cite && raised >= FEWEST_CITATIONS && raised > bracketed,
        }
    }

    /// The text of some neighbouring runs of `line`.
    pub fn text(&self, line: &Line, runs: &[Run]) -> String {
        let mut text = String::new();
        let mut groups = groups(runs).peekable();
        while let Some(group) = groups.next() {
            let run = &group[0];
            // The mass of an isotope is raised before its letter.
            let is_prefix = groups
                .peek()
                .is_some_and(|next| !next[0].follows_space && next[0].text.starts_with(char::is_uppercase))
                && (run.follows_space || !text.ends_with('.'));
            let is_attached = !run.follows_space && !text.is_empty();
            let is_index = run.shift != Shift::None && is_attached && text.ends_with(MATH);
            if run.shift == Shift::Raised
                && !is_index
                && !is_prefix
                && self.add_mark(&mut text, group, line.page)
            {
                continue;
            }
            text.extend((run.follows_space && !text.is_empty()).then_some(' '));
            if is_index || self.is_maths(run, line) {
                add_formula(&mut text, &text_of(group));
            } else {
                text.push_str(&text_of(group));
            }
        }
        text.replace(char::REPLACEMENT_CHARACTER, " ")
    }

    fn is_maths(&self, run: &Run, line: &Line) -> bool {
        let font = &self.fonts[run.font];
        let is_variable = font.is_italic
            && run.font != line.font
            && run.text.len() == 1
            && run.text.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'a');
        // TeX takes these from its symbol font in running text too.
        (font.is_maths && !run.text.chars().all(|c| "•§¶†‡©{}".contains(c))) || is_variable
    }

    /// Deals with raised text that is a citation or a footnote's mark. False if it is neither.
    fn add_mark(&self, text: &mut String, group: &[Run], page: usize) -> bool {
        let mark = text_of(group);
        if takes_power(text) && !group[0].follows_space && !mark.contains(['*', '†', '‡']) {
            if text.ends_with(|c: char| c.is_ascii_digit()) && !mark.contains(char::is_alphabetic) {
                text.truncate(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
                add_formula(text, "");
                return true;
            }
            return false;
        }
        if !is_numbers(&mark) {
            return mark.chars().all(|c| "*∗⋆†‡§¶, ".contains(c));
        }
        let is_footnote = self.footnotes.contains(&(page, mark.clone())) && page > 1;
        if mark.starts_with('[') || (self.cites_by_raising && !is_footnote) {
            // In brackets, a citation goes before the stop that it was raised after.
            let stop = text.ends_with(['.', ',', ';', ':']) && !text.ends_with("al.");
            let stop = stop.then(|| text.pop()).flatten();
            text.extend([" [", &mark.trim_matches(['[', ']', '(', ')']).replace('−', "–"), "]"]);
            text.extend(stop);
        }
        true
    }
}

/// Ends the text with one placeholder, and with the punctuation that ends the formula.
fn add_formula(text: &mut String, formula: &str) {
    let before = text.trim_end_matches(|c: char| " ,=+()[]:/|".contains(c) || c.is_ascii_digit());
    if before.ends_with(MATH) {
        text.truncate(before.len());
    } else {
        text.push_str(MATH);
    }
    if formula.ends_with(',') {
        text.push(',');
    }
}
