//! Walks through an outline, and gives each paragraph to its section.

use paper_text::names::is_stand_in;
use paper_text::prose::{self, normalise_title};

use super::drop_reason::DropReason;
use super::outline::{Block, Outline};
use super::placement::{Placement, place};
use super::rules::HeadingRules;
use super::segmented::{PlacedHeading, Segmented};
use super::tracing::Passage;
use super::{marks, statements};
use crate::{Paper, Section};

/// Text before the first heading that is shorter than this is front matter, not prose.
const SHORTEST_LEAD: usize = 200;
/// An abstract of more sentences than this, with no body after it, has swallowed the body.
const LONGEST_ABSTRACT: usize = 40;
/// Bytes that no abstract of several paragraphs is shorter than, and none longer.
const SHORTEST_ABSTRACT: usize = 400;
const LONGEST_ABSTRACT_BYTES: usize = 3500;
const APPENDIX: Placement = Placement::Dropped(DropReason::Appendix);

pub(super) struct Sorter<'a> {
    rules: &'a HeadingRules,
    sections: [Vec<String>; Section::ALL.len()],
    headings: Vec<PlacedHeading>,
    /// The heading that the paragraphs now being added are under.
    owner: Option<usize>,
    warnings: Vec<String>,
    /// The paragraphs of the sections and the appendices.
    pub passages: Vec<Passage<'a>>,
    /// The paragraphs under a heading such as "References".
    pub references: Vec<&'a str>,
}

impl<'a> Sorter<'a> {
    pub fn sort(outline: &'a Outline, rules: &'a HeadingRules) -> Self {
        let mut sorter = Self {
            rules,
            sections: Default::default(),
            headings: Vec::new(),
            owner: None,
            warnings: outline.warnings.clone(),
            passages: Vec::new(),
            references: Vec::new(),
        };
        let clean = |text: &String| Some(plain(text)).filter(|text| !text.is_empty());
        sorter.section(Section::Title).extend(clean(&outline.title));
        let authors = outline.authors.iter().filter_map(clean);
        sorter.section(Section::Authors).extend(authors.filter(|name| !is_stand_in(name)));
        for paragraph in &outline.abstract_paragraphs {
            sorter.add(Section::Abstract, paragraph);
        }
        sorter.add_body(&outline.body);
        sorter
    }

    fn add_body(&mut self, body: &'a [Block]) {
        let placements = place(body, self.rules);
        let has_abstract = !self.section(Section::Abstract).is_empty();
        let lead = body.iter().map_while(|block| match block {
            Block::Paragraph(text) => Some(text.as_str()),
            _ => None,
        });
        self.add_lead(&lead.collect::<Vec<_>>(), &placements);

        let overflow = overflow(body, &placements);
        let last_kept = placements.iter().rposition(|placement| matches!(placement, Placement::Section(_)));
        let mut placements = placements.into_iter().enumerate();
        let mut target = None;
        let mut is_last = false;
        let mut abstract_bytes = 0;
        for block in body {
            match (block, target) {
                (Block::Appendix, _) => {
                    target = Some(APPENDIX);
                    self.owner = None;
                }
                (Block::Heading { level, text }, _) => {
                    let Some((index, mut placement)) = placements.next() else { break };
                    if has_abstract && placement == Placement::Section(Section::Abstract) {
                        placement = Placement::Dropped(DropReason::FrontMatter);
                    }
                    self.owner = Some(self.headings.len());
                    self.headings.push(PlacedHeading {
                        text: plain(text),
                        level: *level,
                        placement,
                        sentences: 0,
                    });
                    target = Some(placement);
                    is_last =
                        Some(index) == last_kept || placement == Placement::Section(Section::Conclusion);
                }
                (Block::Paragraph(text), Some(Placement::Section(mut section))) => {
                    if let (Section::Abstract, Some(rest)) = (section, overflow) {
                        if abstract_bytes >= SHORTEST_ABSTRACT {
                            section = rest;
                            target = Some(Placement::Section(rest));
                            self.owner = None;
                            self.warnings.push(format!(
                                "no heading ends the abstract, so what follows its opening counts as {rest}"
                            ));
                        }
                        abstract_bytes += text.len();
                    }
                    // At the end of a paper, a run-in heading takes the paragraphs after it too.
                    if !self.add(section, text) && is_last {
                        target = None;
                    }
                }
                (Block::Paragraph(marked), Some(APPENDIX)) => {
                    self.passages.push(Passage { marked, placement: APPENDIX, heading: self.owner });
                }
                (Block::Paragraph(text), Some(Placement::Dropped(DropReason::References))) => {
                    self.references.push(text);
                }
                (Block::Paragraph(_), _) => {}
            }
        }
    }

    fn section(&mut self, section: Section) -> &mut Vec<String> {
        &mut self.sections[section as usize]
    }

    /// Adds a paragraph's sentences. False if a run-in heading, such as "Acknowledgements.", cut it short.
    fn add(&mut self, section: Section, marked: &'a str) -> bool {
        self.passages.push(Passage { marked, placement: Placement::Section(section), heading: self.owner });
        let mut sentences = prose::sentences(&marks::remove(marked).text);
        let statement = statements::remove(&mut sentences, String::as_str, self.rules);
        if let Some(owner) = self.owner {
            self.headings[owner].sentences += sentences.len();
        }
        self.section(section).append(&mut sentences);
        let Some((text, reason)) = statement else { return true };
        let level = self.owner.map_or(1, |owner| self.headings[owner].level.saturating_add(1));
        self.headings.push(PlacedHeading {
            text,
            level,
            placement: Placement::Dropped(reason),
            sentences: 0,
        });
        false
    }

    /// Places the text before the first heading: a letter's opening, an unmarked abstract, or front matter.
    fn add_lead(&mut self, lead: &[&'a str], placements: &[Placement]) {
        let lacks = |section| !placements.contains(&Placement::Section(section));
        let has_body =
            placements.iter().any(|p| matches!(p, Placement::Section(s) if *s != Section::Abstract));
        let has_abstract = !lacks(Section::Abstract) || !self.section(Section::Abstract).is_empty();
        // After an abstract, the front matter is over, so a sentence of any length opens the paper.
        let is_opening = lacks(Section::Introduction) && !self.section(Section::Abstract).is_empty();
        let is_prose = |text: &&str| {
            text.len() >= SHORTEST_LEAD || is_opening && text.ends_with('.') && is_running_text(text)
        };
        let start = if has_body { lead.iter().position(is_prose) } else { Some(0) };
        let Some(mut lead) = start.map(|start| &lead[start..]).filter(|lead| !lead.is_empty()) else {
            return;
        };
        if !has_body {
            self.warnings.push("no section heading was found, so the whole body counts as methods".into());
        } else if !has_abstract {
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

    pub fn finish(mut self, id: String) -> Segmented {
        let mut paper = Paper::new(id);
        for (section, items) in Section::ALL.into_iter().zip(self.sections) {
            paper.set_section(section, items);
        }
        let is_empty = |section: &Section| paper.section(*section).is_empty();
        let has_body = !Section::BODY[1..].iter().all(is_empty);
        // Many sound papers have no related work or conclusion, and anonymous ones no authors.
        let expected = [Section::Title, Section::Abstract, Section::Introduction, Section::Methods];
        let missing = expected[..if has_body { 4 } else { 2 }].iter().filter(|section| is_empty(section));
        // Where the body is found from its introduction to its conclusion, an abstract was not missed but left out.
        let is_whole = ![Section::Introduction, Section::Methods, Section::Conclusion].iter().any(is_empty);
        let missing = missing.filter(|&&section| !(is_whole && section == Section::Abstract));
        self.warnings.extend(missing.map(|section| format!("no {section} found")));
        let length = paper.r#abstract.len();
        if length > LONGEST_ABSTRACT && paper.introduction.is_empty() {
            self.warnings.push(format!(
                "no heading was found where the abstract ends, so {length} sentences count as the abstract"
            ));
        }
        self.warnings.extend((!has_body).then(|| "no body text found".to_owned()));
        Segmented { paper, headings: self.headings, warnings: self.warnings, ..Segmented::default() }
    }
}

/// Where the rest goes if the text under "Abstract" is too long to be one, since the next heading is missing.
fn overflow(body: &[Block], placements: &[Placement]) -> Option<Section> {
    let has = |section| placements.contains(&Placement::Section(section));
    let index =
        placements.iter().position(|&placement| placement == Placement::Section(Section::Abstract))?;
    let under = body.split(|block| matches!(block, Block::Heading { .. })).nth(index + 1)?;
    let bytes: usize =
        under.iter().map(|block| if let Block::Paragraph(text) = block { text.len() } else { 0 }).sum();
    let has_body = Section::BODY[1..].iter().any(|&section| has(section));
    (bytes > LONGEST_ABSTRACT_BYTES && !has(Section::Introduction)).then_some(if has_body {
        Section::Introduction
    } else {
        Section::Methods
    })
}

/// A title, a name or a heading, without marks.
fn plain(marked: &str) -> String {
    normalise_title(&marks::remove(marked).text)
}

/// Whether most words are in lower case, as those of names and addresses are not.
fn is_running_text(text: &str) -> bool {
    let words = text.trim_end_matches('.').split_whitespace();
    let small = words.clone().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())).count();
    small >= 4 && small * 2 > words.count()
}
