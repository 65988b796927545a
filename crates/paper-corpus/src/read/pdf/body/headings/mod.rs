//! Headings on lines of their own. Those that any paper has show how this one sets its sections.

mod candidate;

pub(super) use candidate::Heading;

use crate::read::converted::numbering::{Style as Numerals, best_run};
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::Line;
use crate::read::pdf::measure::{Measure, commonest};
use crate::segment::Role;
use crate::{DropReason, Section};
use candidate::{Candidate, Label, Style, candidates};

/// The style of the sections' headings, and how they are numbered.
fn convention(candidates: &[Candidate]) -> Option<(Style, Option<Numerals>)> {
    let key = |candidate: &Candidate| {
        let numerals = if let Label::Number(number) = candidate.label { Some(number.style) } else { None };
        (candidate.style, numerals)
    };
    let sections =
        || candidates.iter().filter(|c| c.depth().is_none_or(|depth| depth == 1) && c.leads_to_text());
    let is_introduction = |c: &&Candidate| c.heading.role == Some(Role::Names(Section::Introduction));
    let rank = |c: &&Candidate| {
        (c.is_marked, c.depth().is_some(), c.style, std::cmp::Reverse(c.heading.lines.start))
    };
    let named =
        sections().filter(is_introduction).max_by_key(rank).filter(|c| c.is_marked || c.depth().is_some());
    let landmark = named.or_else(|| sections().filter(|c| c.is_landmark()).max_by_key(rank));
    landmark.map(key).or_else(|| {
        let numbered = commonest(sections().filter(|c| c.is_marked && c.depth().is_some()).map(|c| c.style));
        let style = numbered.or_else(|| sections().filter(|c| c.is_strong).map(|c| c.style).max())?;
        sections().find(|c| c.style == style).map(key)
    })
}

pub(super) fn find(lines: &[Line], measure: &Measure, fonts: &Fonts) -> Vec<Heading> {
    let candidates = candidates(lines, measure, fonts);
    let Some((section, numerals)) = convention(&candidates) else { return Vec::new() };
    let is_plain = !candidates.iter().any(|c| c.style == section && c.is_marked);
    let is_section = |c: &Candidate| {
        let is_alike = c.style.font == section.font
            || (c.style.is_bold && section.is_bold && c.style.is_upright == section.is_upright);
        c.style.half_points.abs_diff(section.half_points) <= 1
            && is_alike
            && (c.style.is_capitals || !section.is_capitals)
            && (c.is_marked || is_plain)
    };
    let weighed = |(index, c): (usize, &Candidate)| {
        let Label::Number(number) = c.label else { return None };
        let is_sentence = !c.is_marked && (c.heading.text.ends_with('.') || !c.precedes_prose);
        let fits = !is_sentence && (number.level() > 1 || (is_section(c) && numerals == Some(number.style)));
        fits.then_some((index, (number, 1 + i32::from(c.leads_to_text()) + i32::from(c.is_marked))))
    };
    let (indices, numbers): (Vec<_>, Vec<_>) = candidates.iter().enumerate().filter_map(weighed).unzip();
    let run: Vec<usize> = best_run(&numbers).into_iter().map(|at| indices[at]).collect();

    let is_numbered_alike =
        run.iter().any(|&index| candidates[index].depth() > Some(1) && is_section(&candidates[index]));

    let mut headings = Vec::new();
    let mut is_in_references = false;
    for (index, candidate) in candidates.into_iter().enumerate() {
        let is_top = is_section(&candidate) && !is_plain;
        let is_counted = run.binary_search(&index).is_ok();
        let is_titled = candidate.is_strong && candidate.leads_to_text();
        let is_sentence = candidate.heading.text.ends_with(['.', ':']);
        let is_larger = candidate.style.half_points > section.half_points + 1 && candidate.leads_to_text();
        let level = match (candidate.label, candidate.heading.role) {
            (Label::Number(number), _) if is_counted => Some(number.level()),
            (_, Some(Role::Drop(DropReason::References))) => {
                let entries = &lines[candidate.heading.lines.end..];
                (is_top || super::bibliography::is_opened_by(entries)).then_some(1)
            }
            (_, Some(Role::Drop(DropReason::Appendix | DropReason::Checklist))) if candidate.is_strong => {
                (is_top || is_larger || !is_sentence).then_some(1)
            }
            _ if is_in_references && !is_top && !is_larger => None,
            (Label::Letter(1), _)
                if numerals == Some(Numerals::Roman) && candidate.heading.text[1..].starts_with('.') =>
            {
                Some(2)
            }
            (Label::Letter(depth @ 2..), _) if candidate.is_marked => Some(depth),
            (Label::Number(number), _) if number.level() > 1 => is_titled.then_some(number.level()),
            // The items of a list may be set like sections, but are not counted with them.
            (Label::Number(_), role) => (is_top && role.is_some()).then_some(1),
            (_, Some(_)) if is_top || (is_plain && !is_sentence) => Some(1),
            (Label::Letter(_), _) if is_top => Some(1),
            _ if (is_top || is_larger) && candidate.leads_to_text() && !is_sentence => {
                let is_among_numbers = run.last().is_some_and(|&last| index < last) && run[0] < index;
                let may_be_minor = is_numbered_alike
                    || !candidate.is_over_prose
                    || section.half_points as f32 <= 2.1 * measure.size;
                Some(if is_among_numbers && may_be_minor { 3 } else { 1 })
            }
            (_, Some(Role::Drop(_))) if candidate.is_marked => Some(2),
            _ => (!is_sentence
                && (candidate.is_over_prose || candidate.precedes_candidate)
                && (candidate.is_strong || (candidate.is_marked && numerals.is_none())))
            .then_some(if numerals.is_some() { 3 } else { 2 }),
        };
        if let Some(level) = level {
            is_in_references = candidate.heading.role == Some(Role::Drop(DropReason::References));
            headings.push(Heading { level, ..candidate.heading });
        }
    }
    headings
}
