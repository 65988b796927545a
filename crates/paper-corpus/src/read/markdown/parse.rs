//! Markdown's events as a list of headings, paragraphs and floats.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::collector::Collector;
use super::pandoc;
use crate::placeholder::{LINK, MATH};
use crate::read::converted::shape::ends_sentence;
use crate::read::converted::{Kind, Piece, is_numbered, role};
use crate::segment::outline::Cited;
use crate::{Error, Limits, Place, Result};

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
            Event::Start(Tag::TableHead) if self.hidden == 1 && self.is_in_title_block() => {
                self.author_row = Some(String::new());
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
            Event::End(TagEnd::TableHead) => self.author_row = None,
            _ if self.hidden > 0 => self.author_cell(event),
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
}
