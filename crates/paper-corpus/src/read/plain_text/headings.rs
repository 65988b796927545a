//! Finds the headings among a text's lines.
//!
//! Headings that any paper has ("Introduction", "Conclusion") show how this one writes them: marked, numbered
//! or in capitals. Other lines are headings only if they are written the same way.

use std::ops::Range;

use super::candidate::Candidate;
use super::lines::Line;
use crate::read::converted::numbering::{Style, best_run};
use crate::segment::Role;
use crate::{DropReason, Section};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Section,
    References,
    /// The first appendix.
    Appendix,
}

#[derive(Debug)]
pub(super) struct Heading {
    pub lines: Range<usize>,
    pub level: u8,
    /// With its number.
    pub text: String,
    pub kind: Kind,
}

/// How this paper writes its sections' headings.
#[derive(Default)]
struct Convention {
    is_marked: bool,
    is_capitals: bool,
    numbers: Option<Style>,
}

pub(super) fn find(lines: &[Line]) -> Vec<Heading> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for index in 0..lines.len() {
        let previous = candidates.last().filter(|last| last.lines.end >= index);
        let Some(candidate) = Candidate::at(lines, index, previous.is_some()) else { continue };
        let is_references = candidate.is_references(lines);
        candidates.push(candidate);
        // What follows the bibliography would only mislead the search.
        if is_references && candidates.len() > 1 {
            break;
        }
    }
    let convention = Convention::of(&candidates);
    let run = convention.numbered_run(&candidates);
    let last_section =
        run.iter().rev().find(|&&index| candidates[index].number.is_some_and(|n| n.level() == 1));
    let first =
        (0..candidates.len()).find(|index| candidates[*index].opens_body() || run.first() == Some(index));

    let mut headings: Vec<Heading> = Vec::new();
    let mut has_concluded = false;
    for (index, candidate) in candidates.into_iter().enumerate() {
        let is_in_tail = last_section.is_none_or(|&last| index > last);
        let is_numbered = run.binary_search(&index).is_ok();
        // With no heading of a known name, only the first line is taken for the title.
        let is_front = first.map_or(candidate.lines.start == 0, |first| index < first);
        if is_front || headings.last().is_some_and(|last| last.lines.end > candidate.lines.start) {
            continue;
        }
        let (level, kind) = match candidate.number.filter(|_| is_numbered) {
            Some(number) => (number.level(), Kind::Section),
            None if convention.starts_appendix(&candidate, is_in_tail && !run.is_empty(), has_concluded) => {
                (1, Kind::Appendix)
            }
            None => match convention.unnumbered_level(&candidate, run.is_empty(), is_in_tail) {
                Some(level) => (level, Kind::Section),
                None => continue,
            },
        };
        has_concluded |= level == 1
            && matches!(
                candidate.role,
                Some(Role::Names(Section::Conclusion) | Role::Drop(DropReason::Acknowledgements))
            );
        let kind = if candidate.role == Some(Role::Drop(DropReason::References)) && level == 1 {
            Kind::References
        } else {
            kind
        };
        let label = lines[candidate.lines.start].text.split([' ', '\t']).next().filter(|_| is_numbered);
        let text = label.map_or(candidate.text.clone(), |label| format!("{label} {}", candidate.text));
        headings.push(Heading { lines: candidate.lines, level, text, kind });
    }
    if let Some(last) = headings.last().filter(|last| last.kind == Kind::References) {
        headings.extend(appendices(lines, last.lines.end));
    }
    headings
}

/// The headings after the bibliography: "Appendix", and those whose letters follow the alphabet.
fn appendices(lines: &[Line], start: usize) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut letter = b'A' - 1;
    for index in start..lines.len() {
        let is_free = headings.last().is_none_or(|last| last.lines.end <= index);
        let label = lines[index].text.split(' ').next().unwrap_or_default();
        let is_likely =
            label.len() <= 5 || ["App", "APP", "Sup", "SUP"].iter().any(|start| label.starts_with(start));
        let Some(candidate) = (is_free && is_likely).then(|| Candidate::at(lines, index, false)).flatten()
        else {
            continue;
        };
        let is_named = candidate.role == Some(Role::Drop(DropReason::Appendix));
        // An author's initial opens an entry in the same way.
        let is_lettered = candidate.is_lettered
            && (letter..=letter + 1).contains(&label.as_bytes()[0])
            && (candidate.is_capitals || candidate.precedes_prose && !label.ends_with('.'))
            && !candidate.text.contains([',', '.']);
        if candidate.stands_alone && (is_named || is_lettered) {
            letter = if is_lettered { label.as_bytes()[0] } else { letter };
            let level = if is_lettered && label.len() > 2 { 2 } else { 1 };
            let kind = if headings.is_empty() { Kind::Appendix } else { Kind::Section };
            headings.push(Heading { lines: candidate.lines, level, text: candidate.text, kind });
        }
    }
    headings
}

impl Convention {
    fn of(candidates: &[Candidate]) -> Self {
        let is_section = |c: &&Candidate| c.number.is_none_or(|number| number.level() == 1);
        let landmarks = || candidates.iter().filter(|c| c.is_landmark()).filter(is_section);
        let is_named =
            |c: &&Candidate| matches!(c.role, Some(Role::Names(section)) if section != Section::Abstract);
        let numbered = || {
            candidates
                .iter()
                .filter(is_named)
                .filter(is_section)
                .find(|c| c.number.is_some() && c.precedes_prose)
        };
        let Some(model) =
            landmarks().find(|c| c.number.is_some()).or_else(numbered).or_else(|| landmarks().next())
        else {
            let first = candidates
                .iter()
                .find_map(|c| c.number.filter(|number| number.section() == 1 && c.precedes_prose));
            let is_marked = candidates.iter().skip(1).any(|c| c.marked_level.is_some() && c.precedes_prose);
            return Self { is_marked, is_capitals: false, numbers: first.map(|number| number.style) };
        };
        Self {
            is_marked: model.marked_level.is_some(),
            is_capitals: model.is_capitals,
            numbers: model.number.map(|number| number.style),
        }
    }

    /// The indices of the candidates that are numbered headings.
    fn numbered_run(&self, candidates: &[Candidate]) -> Vec<usize> {
        let is_abstract =
            |c: &Candidate| c.role == Some(Role::Names(Section::Abstract)) && c.number.is_none();
        let landmark = candidates.iter().position(Candidate::is_landmark).unwrap_or(candidates.len());
        // Numbers before the abstract are those of affiliations.
        let start = candidates[..landmark].iter().position(is_abstract).unwrap_or(0);
        let weigh = |candidate: &Candidate| {
            let number = candidate.number?;
            let is_section = number.level() == 1;
            let is_in_style = self.numbers? == number.style
                && (candidate.is_capitals || !self.is_capitals)
                && (candidate.marked_level.is_some() || !self.is_marked);
            let is_known = candidate.is_landmark() || matches!(candidate.role, Some(Role::Drop(_)));
            let is_set_off = candidate.stands_alone || candidate.is_capitals;
            let weight = 1
                + i32::from(candidate.precedes_prose)
                + i32::from(candidate.is_capitals == self.is_capitals)
                + 3 * i32::from(candidate.role.is_some());
            (is_known || (is_set_off && (is_in_style || !is_section))).then_some((number, weight))
        };
        let (indices, weighed): (Vec<_>, Vec<_>) =
            (start..candidates.len()).filter_map(|index| Some((index, weigh(&candidates[index])?))).unzip();
        best_run(&weighed).into_iter().map(|index| indices[index]).collect()
    }

    /// After the last numbered section, a lettered heading is an appendix, and so is any after the conclusion.
    fn starts_appendix(&self, candidate: &Candidate, is_after_run: bool, has_concluded: bool) -> bool {
        let is_in_style =
            candidate.stands_alone && candidate.is_capitals == self.is_capitals && candidate.number.is_none();
        let is_lettered = candidate.is_lettered
            && self.numbers != Some(Style::Roman)
            && (self.is_capitals || has_concluded);
        let is_unknown =
            has_concluded && self.is_capitals && candidate.role.is_none() && candidate.precedes_prose;
        is_after_run && is_in_style && (is_lettered || is_unknown)
    }

    fn unnumbered_level(
        &self,
        candidate: &Candidate,
        none_is_numbered: bool,
        is_in_tail: bool,
    ) -> Option<u8> {
        if self.is_marked && candidate.marked_level.is_some() {
            return candidate.marked_level.map(|level| {
                if none_is_numbered { level } else { 1 + u8::from(!is_in_tail && !candidate.is_landmark()) }
            });
        }
        let is_in_style = candidate.is_capitals || !self.is_capitals;
        let is_known = match candidate.role {
            Some(Role::Names(Section::Abstract)) => true,
            Some(Role::Drop(DropReason::References)) => is_in_tail && !candidate.text.eq("Reference"),
            Some(Role::Drop(DropReason::FrontMatter)) => false,
            Some(Role::Closing) => is_in_tail && candidate.is_capitals && candidate.precedes_prose,
            Some(Role::Drop(DropReason::Appendix)) => {
                is_in_tail && (is_in_style || !candidate.text.ends_with('.')) && candidate.text.len() < 60
            }
            Some(Role::Drop(_)) => is_in_tail || (candidate.is_capitals && candidate.precedes_prose),
            _ => {
                candidate.is_landmark()
                    && is_in_style
                    && candidate.precedes_prose
                    && (none_is_numbered || candidate.is_capitals)
            }
        };
        let is_heading = candidate.stands_alone && candidate.precedes_prose && !candidate.text.ends_with(':');
        if is_known {
            Some(1)
        } else if self.numbers == Some(Style::Roman) && candidate.is_lettered && is_heading {
            Some(2)
        } else {
            let is_short = candidate.text.split(' ').count() <= 10 && candidate.number.is_none();
            (none_is_numbered && !self.is_marked && is_heading && is_short).then_some(if is_in_style {
                1
            } else {
                2
            })
        }
    }
}
