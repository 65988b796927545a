//! Markdown's events as a list of headings, paragraphs and floats.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{formulas, pandoc};
use crate::placeholder::{self, LINK, MATH};
use crate::read::converted::line_numbers::{GAP, LINE};
use crate::read::converted::shape::ends_sentence;
use crate::read::converted::{Kind, Piece, RAISED, is_numbered, role};
use crate::segment::outline::Cited;
use crate::{Error, Limits, Place, Result};

/// HTML elements whose text no section holds.
const HIDDEN: [&str; 7] = ["table", "figure", "figcaption", "script", "style", "pre", "svg"];
/// The title block is over after this many pieces at the latest.
const MOST_FRONT_PIECES: usize = 40;

#[derive(Default)]
struct Collector<'a> {
    pieces: Vec<Piece>,
    text: String,
    bold: usize,
    /// How deep inside images, tables, code and footnotes.
    hidden: usize,
    lists: usize,
    item_number: String,
    /// Where the open link's text, and the open superscript's, start.
    link: Option<(usize, bool)>,
    superscript: Option<usize>,
    inner_bold: Option<usize>,
    /// The paragraph opens with a footnote's mark.
    is_footnote: bool,
    is_indented: bool,
    in_heading: bool,
    html: String,
    /// Where `@key` is noted, if the paper cites so.
    citations: Option<&'a mut Vec<Cited>>,
    /// A list of raised numbers has shown that the paper cites so.
    cites_by_raising: bool,
    /// A heading has named a part of the paper.
    has_begun: bool,
}

pub(super) fn pieces(
    source: &str,
    citations: Option<&mut Vec<Cited>>,
    path: &Path,
    limits: &Limits,
) -> Result<Vec<Piece>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut collector = Collector { citations, ..Collector::default() };
    let mut depth = 0;
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        depth = depth + usize::from(matches!(event, Event::Start(_)))
            - usize::from(matches!(event, Event::End(_)));
        if depth > limits.group_depth {
            return Err(Error::Limit {
                place: Place::file(path),
                name: "group_depth",
                value: limits.group_depth,
            });
        }
        let is_item = event == Event::Start(Tag::Item);
        collector.event(event);
        // A heading or a bibliography's entry may have been taken for an item, so its number stays.
        let number = is_item.then(|| source[range].split_whitespace().next()).flatten();
        if let Some(number) = number.filter(|number| number.starts_with(|c: char| c.is_ascii_digit())) {
            collector.item_number = format!("{}. ", number.trim_end_matches(['.', ')']));
        }
    }
    collector.flush();
    Ok(collector.pieces)
}

impl Collector<'_> {
    fn event(&mut self, event: Event) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if self.hidden == 0 => {
                self.flush();
                self.is_indented = true;
            }
            // People indent paragraphs too, which Markdown takes for code.
            Event::End(TagEnd::CodeBlock) if std::mem::take(&mut self.is_indented) => {
                let text = self.take();
                let paragraphs =
                    text.split("\n\n").filter(|text| ends_sentence(text) && !text.contains(['=', '{', '_']));
                self.pieces.extend(paragraphs.map(|text| Piece::new(Kind::Paragraph, text)));
            }
            Event::Start(
                Tag::Image { .. }
                | Tag::Table(_)
                | Tag::CodeBlock(_)
                | Tag::FootnoteDefinition(_)
                | Tag::Strikethrough,
            ) => {
                self.hidden += 1;
            }
            Event::End(TagEnd::Image | TagEnd::Table) => {
                self.hidden -= 1;
                self.pieces.push(Piece::new(Kind::Float, ""));
            }
            Event::End(TagEnd::CodeBlock | TagEnd::FootnoteDefinition | TagEnd::Strikethrough) => {
                self.hidden -= 1
            }
            _ if self.hidden > 0 => {}
            Event::Start(Tag::Heading { classes, .. }) => {
                self.flush();
                self.in_heading = true;
                self.pieces
                    .extend(classes.contains(&"appendix".into()).then(|| Piece::new(Kind::Appendix, "")));
            }
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) | Event::End(TagEnd::Paragraph) => self.flush(),
            Event::Start(Tag::Item) | Event::End(TagEnd::Item) => {
                self.flush();
                self.lists = if matches!(event, Event::Start(_)) { self.lists + 1 } else { self.lists - 1 };
            }
            Event::End(TagEnd::Heading(level)) => {
                let text = self.take().replace('\n', " ");
                self.has_begun |= role(&text).is_some();
                self.pieces.push(Piece::new(Kind::Heading { level: level as u8 }, text));
                self.in_heading = false;
            }
            Event::Start(Tag::Strong)
                if self.text.trim().is_empty() || self.bold == self.text.trim_end().len() =>
            {
                self.bold = usize::MAX;
            }
            Event::End(TagEnd::Strong) if self.bold == usize::MAX => self.bold = self.text.len(),
            // A bold "2 Method" inside a paragraph may be a heading, which a line of its own will show.
            Event::Start(Tag::Strong) => self.inner_bold = Some(self.text.len()),
            Event::End(TagEnd::Strong) => {
                let start =
                    self.inner_bold.take().filter(|&start| self.text.get(start..).is_some_and(is_numbered));
                if let Some(start) = start {
                    self.text.insert(start, '\n');
                    self.text.push('\n');
                }
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let is_address = link_type == LinkType::Autolink && !dest_url.contains('@');
                self.link = Some((self.text.len(), is_address));
            }
            Event::End(TagEnd::Link) => {
                if let Some((start, true)) = self.link.take() {
                    self.cut(start);
                    self.text.push_str(LINK);
                }
            }
            Event::Code(code) if pandoc::is_computed(&code) => self.text.push_str(MATH),
            Event::Text(text) | Event::Code(text) => self.push(&text),
            Event::InlineMath(formula) => self.formula(&formula),
            Event::FootnoteReference(_) | Event::DisplayMath(_) => {}
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::InlineHtml(tag) => self.inline_html(&tag),
            Event::Html(html) => self.html.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => self.html_block(),
            _ => {}
        }
    }

    fn push(&mut self, text: &str) {
        if !text.contains([LINE, GAP]) {
            return self.text.push_str(text);
        }
        for (index, part) in text.split(GAP).enumerate() {
            if index > 0 && self.in_heading {
                self.text.push(' ');
            } else if index > 0 {
                self.flush();
            }
            self.text.push_str(&part.replace(LINE, "\n"));
        }
    }

    fn formula(&mut self, formula: &str) {
        let in_front = !self.has_begun
            && !self.in_heading
            && self.pieces.len() < MOST_FRONT_PIECES
            && !self.is_in_prose();
        if let Some(raised) = formulas::raised(formula) {
            self.raise(&raised);
        } else if let Some(name) = formulas::name(formula).filter(|_| in_front) {
            self.text.push_str(&name);
            self.text.push(RAISED);
        } else {
            self.text.push_str(MATH);
        }
    }

    /// Whether the last words are running text, and no list of names.
    fn is_in_prose(&self) -> bool {
        let near = &self.text[self.text.ceil_char_boundary(self.text.len().saturating_sub(80))..];
        near.split(' ')
            .filter(|word| word.len() > 1 && word.starts_with(char::is_lowercase) && *word != "and")
            .count()
            >= 3
    }

    fn cut(&mut self, start: usize) -> String {
        if self.text.is_char_boundary(start) { self.text.split_off(start) } else { String::new() }
    }

    /// Raised numbers after a word of the prose may cite. Other marks part authors, or open a footnote.
    fn raise(&mut self, raised: &str) {
        let is_numbers = raised.starts_with(|c: char| c.is_ascii_digit())
            && raised.chars().all(|c| c.is_ascii_digit() || ", -–".contains(c));
        let follows_word =
            self.text.trim_end().chars().rev().take(3).all(|c| c.is_lowercase() || ".,;)".contains(c));
        let may_cite = is_numbers && follows_word && self.is_in_prose();
        self.cites_by_raising |= may_cite && raised.contains([',', '-', '–']);
        if may_cite && self.cites_by_raising {
            self.text.truncate(self.text.trim_end().len());
            self.text.extend([" [", raised, "]"]);
        } else {
            self.is_footnote |= self.text.trim().is_empty();
            self.text.push(RAISED);
        }
    }

    fn inline_html(&mut self, tag: &str) {
        match tag_name(tag).as_str() {
            _ if placeholder::ALL.contains(&tag) => self.text.push_str(tag),
            "br" => self.text.push('\n'),
            "sup" => self.superscript = Some(self.text.len()),
            "/sup" => {
                let Some(start) = self.superscript.take() else { return };
                let raised = self.cut(start);
                let is_power = self.text.ends_with(|c: char| c.is_ascii_digit());
                let is_word = |part: &str| part.chars().filter(|c| c.is_alphabetic()).count() > 1;
                if is_power || raised.split(',').any(is_word) {
                    self.text.push_str(&raised);
                } else {
                    self.raise(&raised);
                }
            }
            _ => {}
        }
    }

    /// Keeps the text of HTML that centres a title or wraps a paragraph.
    fn html_block(&mut self) {
        let html = std::mem::take(&mut self.html);
        let (mut rest, mut hidden) = (html.as_str(), 0_usize);
        while !rest.is_empty() {
            let (text, markup) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
            if hidden == 0 {
                self.push(&quick_xml::escape::unescape(text).unwrap_or(text.into()));
            }
            let close = if markup.starts_with("<!--") { "-->" } else { ">" };
            let tag;
            (tag, rest) = markup.split_at(markup.find(close).map_or(markup.len(), |at| at + close.len()));
            let name = tag_name(tag);
            if tag == "<!-- image -->" || ["img", "table"].contains(&name.as_str()) {
                self.flush();
                self.pieces.push(Piece::new(Kind::Float, ""));
            }
            match name.as_bytes() {
                _ if HIDDEN.contains(&name.as_str()) => hidden += 1,
                [b'/', ..] if HIDDEN.contains(&&name[1..]) => hidden = hidden.saturating_sub(1),
                &[b'/', b'h', level @ b'1'..=b'6'] => {
                    let text = self.take().replace('\n', " ");
                    self.pieces.push(Piece::new(Kind::Heading { level: level - b'0' }, text));
                }
                [b'h', b'1'..=b'6'] | b"/p" | b"/div" => self.flush(),
                _ => self.inline_html(tag),
            }
        }
        self.flush();
    }

    fn take(&mut self) -> String {
        let text = std::mem::take(&mut self.text);
        self.bold = 0;
        self.inner_bold = None;
        self.link = None;
        self.superscript = None;
        self.is_footnote = false;
        match &mut self.citations {
            Some(citations) => pandoc::replace_keys(text.trim(), citations),
            None => text.trim().to_owned(),
        }
    }

    fn flush(&mut self) {
        let lead = self.bold.saturating_sub(self.text.len() - self.text.trim_start().len());
        let is_footnote = self.is_footnote;
        match self.take() {
            text if text.is_empty() || is_footnote => {}
            text if self.lists > 0 => {
                self.pieces.push(Piece::new(Kind::Listed, std::mem::take(&mut self.item_number) + &text));
            }
            text => {
                self.pieces.push(Piece { lead: lead.min(text.len()), ..Piece::new(Kind::Paragraph, text) })
            }
        }
    }
}

fn tag_name(tag: &str) -> String {
    let name =
        tag.trim_start_matches('<').split(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
    name.trim_end_matches('/').to_ascii_lowercase()
}
