//! Markdown's events as a list of headings, paragraphs and floats.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::placeholder::{self, CITATION, LINK, MATH, REFERENCE};
use crate::read::converted::line_numbers::{GAP, LINE};
use crate::read::converted::shape::ends_sentence;
use crate::read::converted::{Kind, Piece, RAISED};
use crate::{Error, Limits, Place, Result};

/// HTML elements whose text no section holds.
const HIDDEN: [&str; 7] = ["table", "figure", "figcaption", "script", "style", "pre", "svg"];
/// How Pandoc's keys for cross-references start.
const REFERENCE_KEYS: [&str; 8] = ["@fig:", "@fig-", "@tbl:", "@tbl-", "@sec:", "@sec-", "@eq:", "@eq-"];

#[derive(Default)]
struct Collector {
    pieces: Vec<Piece>,
    text: String,
    bold: usize,
    /// How deep inside images, tables, code and footnotes.
    hidden: usize,
    lists: usize,
    /// Where the open link's text, and the open superscript's, start.
    link: Option<(usize, bool)>,
    superscript: Option<usize>,
    /// The paragraph opens with a footnote's mark.
    is_footnote: bool,
    is_indented: bool,
    html: String,
    cites_by_key: bool,
}

pub(super) fn pieces(source: &str, path: &Path, limits: &Limits) -> Result<Vec<Piece>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut collector = Collector { cites_by_key: source.contains("[@"), ..Collector::default() };
    let mut depth = 0;
    for event in Parser::new_ext(source, options) {
        depth = depth + usize::from(matches!(event, Event::Start(_)))
            - usize::from(matches!(event, Event::End(_)));
        if depth > limits.group_depth {
            return Err(Error::Limit {
                place: Place::file(path),
                name: "group_depth",
                value: limits.group_depth,
            });
        }
        collector.event(event);
    }
    collector.flush();
    Ok(collector.pieces)
}

impl Collector {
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
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock)
            | Event::End(TagEnd::Paragraph) => self.flush(),
            Event::Start(Tag::Item) | Event::End(TagEnd::Item) => {
                self.flush();
                self.lists = if matches!(event, Event::Start(_)) { self.lists + 1 } else { self.lists - 1 };
            }
            Event::End(TagEnd::Heading(level)) => {
                let text = self.take().replace('\n', " ");
                self.pieces.push(Piece::new(Kind::Heading { level: level as u8 }, text));
            }
            Event::Start(Tag::Strong)
                if self.text.trim().is_empty() || self.bold == self.text.trim_end().len() =>
            {
                self.bold = usize::MAX;
            }
            Event::End(TagEnd::Strong) if self.bold == usize::MAX => self.bold = self.text.len(),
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
            Event::Text(text) | Event::Code(text) => self.text.push_str(&text.replace([LINE, GAP], "\n")),
            Event::InlineMath(formula) if is_footnote_mark(&formula) => self.mark(),
            Event::InlineMath(_) => self.text.push_str(MATH),
            Event::FootnoteReference(_) | Event::DisplayMath(_) => {}
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::InlineHtml(tag) => self.inline_html(&tag),
            Event::Html(html) => self.html.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => self.html_block(),
            _ => {}
        }
    }

    fn cut(&mut self, start: usize) -> String {
        if self.text.is_char_boundary(start) { self.text.split_off(start) } else { String::new() }
    }

    /// A raised mark, which separates authors, and opens a footnote or an affiliation.
    fn mark(&mut self) {
        self.is_footnote |= self.text.trim().is_empty();
        self.text.push(RAISED);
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
                if is_power || raised.chars().filter(|c| c.is_alphabetic()).count() > 1 {
                    self.text.push_str(&raised);
                } else {
                    self.mark();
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
                self.text.push_str(&quick_xml::escape::unescape(text).unwrap_or(text.into()));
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
        (self.bold, self.link, self.superscript, self.is_footnote) = (0, None, None, false);
        if self.cites_by_key { replace_keys(text.trim()) } else { text.trim().to_owned() }
    }

    fn flush(&mut self) {
        let (bold, is_footnote) = (self.bold, self.is_footnote);
        match self.take() {
            text if text.is_empty() || is_footnote => {}
            text if self.lists > 0 => self.pieces.push(Piece::new(Kind::Listed, text)),
            text => {
                self.pieces.push(Piece { lead: bold.min(text.len()), ..Piece::new(Kind::Paragraph, text) })
            }
        }
    }
}

/// `${}^{1}$` and `$^\dagger$`.
fn is_footnote_mark(formula: &str) -> bool {
    formula.trim_start_matches("{}").starts_with('^')
}

fn tag_name(tag: &str) -> String {
    let name =
        tag.trim_start_matches('<').split(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
    name.trim_end_matches('/').to_ascii_lowercase()
}

/// Pandoc's `[@key; @other]`, `@key` and `@fig:name`. Brackets around citations go in the prose passes.
fn replace_keys(text: &str) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices('@') {
        let rest = &text[at + 1..];
        let length = rest.find(|c: char| !(c.is_alphanumeric() || "_:-./".contains(c))).unwrap_or(rest.len());
        let key = rest[..length].trim_end_matches(['.', ':', '-', '/']);
        let before = text[done..at].strip_suffix('-').unwrap_or(&text[done..at]);
        if !key.is_empty() && !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '}') {
            let is_reference = REFERENCE_KEYS.iter().any(|start| text[at..].starts_with(start));
            out.extend([before, if is_reference { REFERENCE } else { CITATION }]);
            done = at + 1 + key.len();
        }
    }
    (out + &text[done..]).replace(&format!("[{REFERENCE}]"), REFERENCE)
}
