//! Sorts an outline's text into the seven sections.

mod drop_reason;
pub(crate) mod outline;
mod placement;
mod rules;
mod run_in;

pub use drop_reason::DropReason;
pub use placement::Placement;
pub(crate) use placement::place;
pub use rules::HeadingRules;
pub(crate) use rules::Role;

use paper_text::prose::{self, normalise_title};

use crate::segment::outline::{Block, Outline};
use crate::{Paper, Section};

/// Text before the first heading that is shorter than this is front matter, not prose.
const SHORTEST_LEAD: usize = 200;

/// A paper, with an account of how it was segmented.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segmented {
    /// The paper.
    pub paper: Paper,
    /// Every heading, in reading order. Empty if the source was segmented already.
    pub headings: Vec<PlacedHeading>,
    /// What was missing or doubtful.
    pub warnings: Vec<String>,
}

/// A heading, and what became of the text under it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedHeading {
    /// The heading, without its number.
    pub text: String,
    /// 1 for a section, 2 for a subsection, and so on.
    pub level: u8,
    /// The section that holds the text, or why none does.
    pub placement: Placement,
    /// The sentences kept between this heading and the next.
    pub sentences: usize,
}

pub(crate) fn segment(id: String, outline: Outline, rules: &HeadingRules) -> Segmented {
    let placements = place(&outline.body, rules);
    let mut sorter = Sorter {
        rules,
        sections: Default::default(),
        headings: Vec::new(),
        owner: None,
        warnings: outline.warnings,
    };
    let clean = |text: &String| Some(normalise_title(text)).filter(|text| !text.is_empty());
    sorter.section(Section::Title).extend(clean(&outline.title));
    sorter.section(Section::Authors).extend(outline.authors.iter().filter_map(clean));
    for paragraph in &outline.abstract_paragraphs {
        sorter.add(Section::Abstract, paragraph);
    }
    let has_abstract = !sorter.section(Section::Abstract).is_empty();

    let lead = outline.body.iter().map_while(|block| match block {
        Block::Paragraph(text) => Some(text.as_str()),
        _ => None,
    });
    sorter.add_lead(&lead.collect::<Vec<_>>(), &placements);

    let last_kept = placements.iter().rposition(|placement| matches!(placement, Placement::Section(_)));
    let mut placements = placements.into_iter().enumerate();
    let (mut target, mut is_last) = (None, false);
    for block in &outline.body {
        match block {
            Block::Appendix => target = None,
            Block::Heading { level, text } => {
                let Some((index, mut placement)) = placements.next() else { break };
                if has_abstract && placement == Placement::Section(Section::Abstract) {
                    placement = Placement::Dropped(DropReason::FrontMatter);
                }
                sorter.owner = Some(sorter.headings.len());
                sorter.headings.push(PlacedHeading {
                    text: normalise_title(text),
                    level: *level,
                    placement,
                    sentences: 0,
                });
                target = if let Placement::Section(section) = placement { Some(section) } else { None };
                is_last = Some(index) == last_kept || target == Some(Section::Conclusion);
            }
            Block::Paragraph(text) => {
                // At the end of a paper, a run-in heading takes the paragraphs after it too.
                if target.is_some_and(|section| !sorter.add(section, text)) && is_last {
                    target = None;
                }
            }
        }
    }
    sorter.finish(id)
}

struct Sorter<'a> {
    rules: &'a HeadingRules,
    sections: [Vec<String>; Section::ALL.len()],
    headings: Vec<PlacedHeading>,
    /// The heading that the paragraphs now being added are under.
    owner: Option<usize>,
    warnings: Vec<String>,
}

impl Sorter<'_> {
    fn section(&mut self, section: Section) -> &mut Vec<String> {
        &mut self.sections[section as usize]
    }

    /// Adds a paragraph's sentences. False if a run-in heading, such as "Acknowledgements.", cut it short.
    fn add(&mut self, section: Section, paragraph: &str) -> bool {
        let owner = self.owner;
        for sentence in prose::sentences(paragraph) {
            if let Some((text, reason)) = run_in::heading(&sentence, self.rules) {
                let level = owner.map_or(1, |owner| self.headings[owner].level.saturating_add(1));
                let placement = Placement::Dropped(reason);
                self.headings.push(PlacedHeading { text: text.to_owned(), level, placement, sentences: 0 });
                return false;
            }
            if !run_in::is_thanks(&sentence) {
                self.section(section).push(sentence);
                if let Some(owner) = owner {
                    self.headings[owner].sentences += 1;
                }
            }
        }
        true
    }

    /// Places the text before the first heading: a letter's opening, an unmarked abstract, or front matter.
    fn add_lead(&mut self, lead: &[&str], placements: &[Placement]) {
        let lacks = |section| !placements.contains(&Placement::Section(section));
        let has_body =
            placements.iter().any(|p| matches!(p, Placement::Section(s) if *s != Section::Abstract));
        let start = if has_body { lead.iter().position(|text| text.len() >= SHORTEST_LEAD) } else { Some(0) };
        let Some(mut lead) = start.map(|start| &lead[start..]).filter(|lead| !lead.is_empty()) else {
            return;
        };
        if !has_body {
            self.warnings.push("no section heading was found, so the whole body counts as methods".into());
        } else if lacks(Section::Abstract) && self.section(Section::Abstract).is_empty() {
            self.warnings.push("no abstract is marked, so the first paragraph counts as one".into());
            self.add(Section::Abstract, lead[0]);
            lead = &lead[1..];
        }
        if has_body && !lacks(Section::Introduction) {
            if lead.iter().any(|text| text.len() >= SHORTEST_LEAD) {
                self.warnings.push("text before the first heading was left out".into());
            }
            return;
        }
        for paragraph in lead {
            if !self.add(if has_body { Section::Introduction } else { Section::Methods }, paragraph) {
                break;
            }
        }
    }

    fn finish(mut self, id: String) -> Segmented {
        let mut paper = Paper::new(id);
        for (section, items) in Section::ALL.into_iter().zip(self.sections) {
            paper.set_section(section, items);
        }
        let is_empty = |section: &Section| paper.section(*section).is_empty();
        let has_body = !Section::BODY[1..].iter().all(is_empty);
        // Many sound papers have no related work or conclusion, and anonymous ones no authors.
        let expected = [Section::Title, Section::Abstract, Section::Introduction, Section::Methods];
        let missing = expected[..if has_body { 4 } else { 2 }].iter().filter(|section| is_empty(section));
        self.warnings.extend(missing.map(|section| format!("no {section} found")));
        self.warnings.extend((!has_body).then(|| "no body text found".to_owned()));
        Segmented { paper, headings: self.headings, warnings: self.warnings }
    }
}

#[cfg(test)]
mod tests;
