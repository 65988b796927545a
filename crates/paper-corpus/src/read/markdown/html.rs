//! The HTML in Markdown.

use super::collector::Collector;
use crate::placeholder;
use crate::read::converted::{Kind, Piece};

/// HTML elements whose text no section holds.
const HIDDEN: [&str; 7] = ["table", "figure", "figcaption", "script", "style", "pre", "svg"];

impl Collector<'_> {
    pub fn inline_html(&mut self, tag: &str) {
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
    pub fn html_block(&mut self) {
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
}

fn tag_name(tag: &str) -> String {
    let name =
        tag.trim_start_matches('<').split(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
    name.trim_end_matches('/').to_ascii_lowercase()
}
