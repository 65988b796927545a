//! Collects printed text into the paragraphs and headings of an outline.

use std::mem::take;

use super::authors::{self, mark};
use super::labels::{
    INDEX_TERMS, LATE_METHODS, TERM_LABELS, after_lead, is_closing, is_heading, is_supplement_title,
    starts_with_word, tidy_title,
};
use super::title_block::FrontMatter;
use crate::segment::marks;
use crate::segment::outline::{Block, Cited, Outline};

/// What the text being printed is for.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Style {
    #[default]
    Prose,
    /// A title or a heading.
    Title,
    /// An author block, in which layout is printed as [`mark`]s.
    Authors,
    /// Anything else that is typeset apart from the paragraph.
    Plain,
}

/// A point in the printed text to return to.
#[derive(Clone, Copy)]
pub(super) struct Position {
    paragraph: usize,
    length: usize,
}

/// The start of a paragraph, set in another font.
#[derive(Clone, Copy, Default)]
enum Lead {
    #[default]
    None,
    /// It lasts while this many scopes are open.
    Open(usize),
    Closed {
        length: usize,
    },
}

/// A title and authors that were laid out by hand, without `\title`.
#[derive(Default)]
struct Handmade {
    /// The number of scopes in which a large font was chosen, while it lasts.
    large_in: Option<usize>,
    title: String,
    /// The lines after the title.
    lines: String,
}

/// The paragraph that waits while something else is typeset.
pub(super) struct Aside(String, Style, Lead);

#[derive(Default)]
pub(super) struct Document {
    pub style: Style,
    text: String,
    /// Counts paragraphs and asides.
    serial: usize,
    lead: Lead,

    body: Vec<Block>,
    citations: Vec<Cited>,
    has_heading: bool,
    has_chapter: bool,
    /// Whether a section that may end the body has begun.
    has_concluded: bool,
    /// Whether `\maketitle` has printed a title.
    pub has_title: bool,
    /// Where the bibliography ended the body, until the next heading.
    bibliography: Option<usize>,
    abstract_paragraphs: Vec<String>,
    is_in_abstract: bool,
    handmade: Handmade,
}

impl Document {
    pub fn print(&mut self, text: &str) {
        let has_space = self.text.is_empty() || self.text.ends_with(' ');
        self.text.push_str(if has_space { text.trim_start_matches(' ') } else { text });
    }

    /// Prints a word that must not touch the one before it.
    pub fn print_word(&mut self, word: &str) {
        if self.text.ends_with(char::is_alphanumeric) {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }

    pub fn cite(&mut self, keys: Vec<String>) {
        let placeholder = Cited { keys, printed: String::new() }.add_to(&mut self.citations);
        self.print_word(&placeholder);
    }

    pub fn line_break(&mut self) {
        if self.style == Style::Authors {
            self.text.push(mark::LINE);
        } else if self.is_front() && self.handmade.large_in.is_none() && !self.handmade.title.is_empty() {
            self.end_paragraph();
        } else {
            self.print(" ");
        }
    }

    pub fn position(&self) -> Position {
        Position { paragraph: self.serial, length: self.text.len() }
    }

    pub fn rewind(&mut self, position: Position) {
        if position.paragraph == self.serial && self.text.is_char_boundary(position.length) {
            self.text.truncate(position.length);
        }
    }

    pub fn blocks(&self) -> usize {
        self.body.len()
    }

    /// Takes back the paragraphs after the first `blocks` blocks, unless a heading is among them.
    pub fn drop_since(&mut self, blocks: usize) {
        const MOST: usize = 32;
        let since = self.body.get(blocks..).unwrap_or_default();
        if since.len() <= MOST && since.iter().all(|block| matches!(block, Block::Paragraph(_))) {
            self.text.clear();
            self.body.truncate(blocks);
        }
    }

    pub fn begin_aside(&mut self, style: Style) -> Aside {
        self.serial += 1;
        Aside(take(&mut self.text), std::mem::replace(&mut self.style, style), take(&mut self.lead))
    }

    pub fn end_aside(&mut self, Aside(text, style, lead): Aside) -> String {
        self.serial += 1;
        let aside = std::mem::replace(&mut self.text, text);
        let is_title = self.style == Style::Title;
        (self.style, self.lead) = (style, lead);
        if is_title { tidy_title(&aside) } else { aside }
    }

    /// Whether this is the text before the abstract and the first heading.
    fn is_front(&self) -> bool {
        self.style == Style::Prose
            && !self.has_heading
            && !self.is_in_abstract
            && self.abstract_paragraphs.is_empty()
    }

    pub fn emphasise(&mut self, scopes: usize, bold: bool) {
        if self.style == Style::Authors && bold {
            self.text.push(mark::BOLD);
        } else if self.text.is_empty() && !matches!(self.lead, Lead::Open(_)) {
            self.lead = Lead::Open(scopes);
        }
    }

    pub fn resize(&mut self, scopes: usize, large: bool) {
        if !self.is_front() || self.has_title || !self.handmade.title.is_empty() {
            return;
        }
        if !large {
            self.end_large_text();
        } else if self.text.is_empty() {
            self.handmade.large_in = Some(scopes);
        }
    }

    fn end_large_text(&mut self) {
        const LONGEST_TITLE: usize = 300;
        if self.handmade.large_in.take().is_some()
            && self.text.len() <= LONGEST_TITLE
            && !starts_with_word(&self.text, "abstract")
        {
            self.handmade.title = tidy_title(&take(&mut self.text));
        }
    }

    pub fn scope_closed(&mut self, scopes: usize) {
        if matches!(self.lead, Lead::Open(open) if scopes < open) {
            self.lead = Lead::Closed { length: self.text.len() };
        }
        if self.style == Style::Prose && self.handmade.large_in.is_some_and(|open| scopes < open) {
            self.end_large_text();
        }
    }

    pub fn end_paragraph(&mut self) {
        if self.style != Style::Prose {
            return self.line_break();
        }
        if !self.text.is_empty() {
            self.end_large_text();
            let text = self.text.trim_end().to_owned();
            self.text.clear();
            self.serial += 1;
            let lead = match take(&mut self.lead) {
                Lead::None => 0,
                Lead::Open(_) => text.len(),
                Lead::Closed { length } => text.floor_char_boundary(length),
            };
            self.add_paragraph(text, lead);
        }
    }

    fn add_paragraph(&mut self, mut text: String, lead: usize) {
        let is_labelled = lead > 0 || text.bytes().take(40).any(|byte| byte == b':');

        let is_early = self.is_in_abstract || !self.has_heading;
        if !text.contains(char::is_alphanumeric)
            || is_early && is_labelled && INDEX_TERMS.iter().any(|word| starts_with_word(&text, word))
        {
            return;
        }
        let is_abstract_label =
            starts_with_word(&text, "abstract") && ((8..=9).contains(&lead) || is_heading(&text, 8));
        if is_abstract_label && (self.is_front() || self.is_in_abstract) {
            let rest = after_lead(&text, 8);
            if !self.is_in_abstract {
                self.body.truncate(0);
                self.body.push(Block::Heading { level: 2, text: "Abstract".to_owned() });
                self.handmade.lines.push(mark::AND);
            }
            let target = (!rest.is_empty()).then(|| rest.to_owned());
            match self.is_in_abstract {
                true => self.abstract_paragraphs.extend(target),
                false => self.body.extend(target.map(Block::Paragraph)),
            }
        } else if self.is_in_abstract {
            let terms = TERM_LABELS.iter().filter_map(|label| text.find(label)).min();
            let prose = text[..terms.unwrap_or(text.len())].trim_end();
            self.abstract_paragraphs.extend((!prose.is_empty()).then(|| prose.to_owned()));
        } else if self.has_concluded && is_supplement_title(&text, lead) {
            self.body.push(Block::Appendix);
        } else if lead == text.len() && text.trim_end_matches(':').eq_ignore_ascii_case("references") {
            self.body.push(Block::Heading { level: 2, text });
        } else {
            if self.is_front()
                && !self.handmade.title.is_empty()
                && !self.handmade.lines.ends_with(mark::AND)
                && self.handmade.lines.len() + text.len() < 4096
            {
                self.handmade
                    .lines
                    .push_str(&text.replace(crate::placeholder::MATH, &mark::NOTE.to_string()));
                self.handmade.lines.push(mark::LINE);
            }
            if lead > 0 {
                text.insert(lead, marks::LEAD);
            }
            self.body.push(Block::Paragraph(text));
        }
    }

    pub fn add_heading(&mut self, level: u8, text: String) {
        self.end_paragraph();
        self.has_heading = true;
        self.has_chapter |= level == 1;
        self.has_concluded |= level == 2 && !self.has_chapter && is_closing(&text);
        // Some journals print the methods after the references.
        let is_methods = LATE_METHODS.iter().any(|words| text.eq_ignore_ascii_case(words));
        if let Some(at) = self.bibliography.take().filter(|_| is_methods) {
            self.body.truncate(at);
        }
        self.body.push(Block::Heading { level, text });
    }

    /// False for a second abstract: a translation, or a supplement's.
    pub fn start_abstract(&mut self) -> bool {
        self.end_paragraph();
        let is_first = self.style == Style::Prose && self.abstract_paragraphs.is_empty();
        if is_first {
            self.drop_front_text();
            self.is_in_abstract = true;
        }
        is_first
    }

    pub fn end_abstract(&mut self) {
        self.end_paragraph();
        self.is_in_abstract = false;
    }

    pub fn start_appendix(&mut self) {
        self.end_paragraph();
        self.bibliography = None;
        if self.style == Style::Prose && !self.body.is_empty() {
            self.body.push(Block::Appendix);
        }
    }

    /// A new part or a new numbering after the conclusion opens the supplement.
    pub fn restart(&mut self) {
        if self.has_concluded && self.bibliography.is_none() {
            self.start_appendix();
        }
    }

    /// What follows the bibliography is an appendix, marked or not.
    pub fn start_bibliography(&mut self) {
        self.start_appendix();
        self.bibliography = self.body.len().checked_sub(1).filter(|&last| self.body[last] == Block::Appendix);
    }

    /// Drops what stands before the title or the abstract: affiliations, dates and notices.
    pub fn drop_front_text(&mut self) {
        self.end_paragraph();
        if !matches!(self.body.first(), Some(Block::Heading { .. })) && !self.has_heading {
            self.body.truncate(0);
        }
    }

    pub fn drop_preamble(&mut self) {
        let abstract_paragraphs = take(&mut self.abstract_paragraphs);
        *self = Self { abstract_paragraphs, citations: take(&mut self.citations), ..Self::default() };
    }

    pub fn finish(mut self, front: FrontMatter, warnings: Vec<String>) -> Outline {
        self.end_paragraph();
        let FrontMatter { mut title, mut authors, .. } = front;
        if title.is_empty() {
            title = take(&mut self.handmade.title);
            if authors.is_empty() {
                authors = authors::names(&[take(&mut self.handmade.lines)]);
            }
        }
        self.number_levels(&mut title);
        Outline {
            title,
            authors,
            abstract_paragraphs: self.abstract_paragraphs,
            body: self.body,
            citations: self.citations,
            warnings,
            ..Outline::default()
        }
    }

    /// Makes the largest kind of heading level 1. A lone `\chapter` is a title, not a section.
    fn number_levels(&mut self, title: &mut String) {
        let level_of =
            |block: &Block| if let Block::Heading { level, .. } = block { Some(*level) } else { None };
        let main = self.body.iter().take_while(|block| **block != Block::Appendix);
        let chapters: Vec<_> =
            main.enumerate().filter(|(_, block)| level_of(block) == Some(1)).map(|(at, _)| at).collect();
        if let ([lone], true) = (&chapters[..], title.is_empty())
            && let Block::Heading { text, .. } = self.body.remove(*lone)
        {
            *title = text;
        }
        let main = self.body.iter().take_while(|block| **block != Block::Appendix);
        let top = main.filter_map(level_of).min().unwrap_or(1);
        for block in &mut self.body {
            if let Block::Heading { level, .. } = block {
                *level = level.saturating_sub(top) + 1;
            }
        }
    }
}
