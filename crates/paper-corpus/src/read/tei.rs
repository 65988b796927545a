//! TEI as GROBID writes it: a header, and a body of flat `div`s whose `head`s carry the numbering.

use std::path::Path;

use paper_text::prose::single_spaced;

use super::converted::{self, Kind, Origin, Piece};
use super::xml::{self, Element, Node, split_link, with_placeholders};
use crate::placeholder::{LINK, MATH, REFERENCE};
use crate::segment::bibliography::{Entry, year_in};
use crate::segment::outline::{Cited, Outline};
use crate::segment::{marks, names_methods};
use crate::{Limits, Result};

/// Elements whose text no section holds.
#[rustfmt::skip]
const SKIPPED: &[&str] = &[
    "figure", "table", "note", "label", "listbibl", "affiliation", "email", "idno", "rolename", "keywords", "fw",
    "address", "orgname",
];
/// Elements whose text is one paragraph.
const PARAGRAPHS: &[&str] = &["p", "item", "ab"];
/// The headings that GROBID's divisions of the back matter stand for.
const STATEMENTS: [(&str, &str); 3] =
    [("acknowledgement", "Acknowledgements"), ("funding", "Funding"), ("availability", "Availability")];
const LONGEST_INDENT: usize = 256;

#[derive(Default)]
struct Walker {
    text: String,
    page: Option<u32>,
    pieces: Vec<Piece>,
    citations: Vec<Cited>,
}

pub(crate) fn outline(text: &str, path: &Path, limits: &Limits) -> Result<Outline> {
    let (root, warning) = xml::parse(text, path, limits)?;
    let mut known = Outline { warnings: Vec::from_iter(warning), ..Outline::default() };
    let header = root.find("teiheader").unwrap_or(&root);
    let stated = header.find("titlestmt");
    let described = header.find("analytic");
    let title = |part: &Element| part.find("title").map(|title| title.text_without(SKIPPED));
    known.title = [stated, described]
        .into_iter()
        .flatten()
        .filter_map(title)
        .find(|title| !title.is_empty())
        .unwrap_or_default();
    known.authors = [described, stated]
        .into_iter()
        .flatten()
        .map(authors)
        .find(|names| !names.is_empty())
        .unwrap_or_default();

    known.masthead = identifiers(header);

    let mut walker = Walker::default();
    let text = root.find("text");
    let mut divisions = text.and_then(|text| text.child("front")).into_iter().flat_map(Element::children);
    if let Some(summary) =
        header.find("abstract").or(divisions.find(|div| div.attribute("type") == "abstract"))
    {
        walker.block(summary, 0);
        known.abstract_paragraphs =
            walker.pieces.drain(..).filter(Piece::is_text).map(|piece| piece.text).collect();
    }
    for part in text.into_iter().flat_map(Element::children).filter(|part| part.name != "front") {
        if part.name == "back" { walker.back(part) } else { walker.block(part, 0) }
    }
    let lists = text.map(|text| text.find_all(&["listbibl"])).unwrap_or_default();
    known.bibliography =
        lists.iter().flat_map(|list| list.find_all(&["biblstruct", "bibl"])).map(entry).collect();
    known.citations = walker.citations;
    Ok(converted::outline(known, walker.pieces, Origin::Layout))
}

fn authors(part: &Element) -> Vec<String> {
    let names = part.find_all(&["author"]).into_iter().map(|author| author.text_without(SKIPPED));
    names.filter(|name| !name.is_empty()).collect()
}

/// Each after its kind, as in "arXiv 1706.03762".
fn identifiers(part: &Element) -> String {
    let named = |id: &Element| format!("{} {} ", id.attribute("type"), id.text());
    part.find_all(&["idno"]).into_iter().map(named).collect()
}

fn entry(work: &Element) -> Entry {
    let mut titles =
        work.find_all(&["title"]).into_iter().map(Element::text).filter(|title| !title.is_empty());
    let date = work.find("date").map(|date| format!("{:.4} {}", date.attribute("when"), date.text()));
    let doi =
        work.find_all(&["idno"]).into_iter().find(|id| id.attribute("type").eq_ignore_ascii_case("doi"));
    let raw = work.children().find(|note| note.attribute("type") == "raw_reference");
    let entry = Entry {
        key: work.attribute("xml:id"),
        title: titles.next(),
        authors: authors(work),
        year: date.and_then(|date| year_in(&date)),
        doi: doi.map(Element::text),
        arxiv: Some(identifiers(work)),
        text: raw.or((work.name == "bibl").then_some(work)).map(Element::text).unwrap_or_default(),
    };
    entry.or_composed(&titles.next().unwrap_or_default())
}

impl Walker {
    /// Methods that a journal prints after the references are in GROBID's annex.
    fn back(&mut self, back: &Element) {
        let has_methods = self.pieces.iter().any(|piece| piece.is_heading() && names_methods(&piece.text));
        let is_methods = |part: &&Element| {
            !has_methods && part.find("head").is_some_and(|head| names_methods(&head.text()))
        };
        back.children().filter(is_methods).for_each(|methods| self.element(methods, 0, false));
        for part in back.children().filter(|part| !is_methods(part)) {
            self.pieces.push(Piece::new(Kind::Appendix, ""));
            self.element(part, 0, false);
            self.flush();
        }
    }

    /// `depth` counts the `div`s that are open.
    fn element(&mut self, element: &Element, depth: u8, in_paragraph: bool) {
        match element.name.as_str() {
            _ if element.is(SKIPPED) => {}
            "formula" => {
                let is_inline =
                    in_paragraph && !["display", "block"].contains(&element.attribute("rend").as_str());
                self.text.push_str(if is_inline { MATH } else { " " });
            }
            "ptr" => self.text.push_str(if element.attribute("target").starts_with('#') {
                REFERENCE
            } else {
                LINK
            }),
            "ref" => self.reference(element),
            "head" => {
                self.heading(depth, format!("{} {}", element.attribute("n"), element.text_without(SKIPPED)))
            }
            "div" => {
                let kind = element.attribute("type");
                if let Some((_, heading)) = STATEMENTS.iter().find(|(known, _)| *known == kind) {
                    self.heading(1, heading.to_string());
                }
                // The division of the annex only wraps those of its sections.
                self.block(element, depth.saturating_add((kind != "annex").into()));
            }
            _ if element.is(PARAGRAPHS) => self.block(element, depth),
            name => {
                self.text.extend(["s", "lb"].contains(&name).then_some(' '));
                self.turn_page(element);
                self.content(element, depth, in_paragraph);
            }
        }
    }

    fn content(&mut self, element: &Element, depth: u8, in_paragraph: bool) {
        for node in &element.nodes {
            match node {
                Node::Text(text) => self.text.push_str(text),
                Node::Element(child) => self.element(child, depth, in_paragraph),
            }
        }
    }

    fn block(&mut self, element: &Element, depth: u8) {
        self.flush();
        self.turn_page(element);
        self.content(element, depth, element.is(PARAGRAPHS));
        self.flush();
    }

    fn heading(&mut self, level: u8, text: String) {
        self.flush();
        self.pieces.push(Piece::new(Kind::Heading { level }, text.trim()));
    }

    /// GROBID gives coordinates on request, and each starts with its page.
    fn turn_page(&mut self, element: &Element) {
        let Some(page) = element.attribute("coords").split(',').next().and_then(|page| page.parse().ok())
        else {
            return;
        };
        if self.text.len() < LONGEST_INDENT && self.text.trim_start().is_empty() {
            self.page = Some(page);
        } else {
            self.text.push_str(&marks::page(page));
        }
    }

    fn reference(&mut self, element: &Element) {
        let text = element.text();
        let [before, words, after] = split_link(&text);
        let placeholder = match element.attribute("type").as_str() {
            "bibr" => {
                let target = element.attribute("target");
                let keys =
                    target.split_whitespace().map(|key| key.trim_start_matches('#').to_owned()).collect();
                Cited { keys, printed: words.into() }.add_to(&mut self.citations)
            }
            "figure" | "table" | "formula" | "section" if words.starts_with('(') => format!("({REFERENCE})"),
            "figure" | "table" if words.starts_with(['F', 'T']) && words.contains(' ') => {
                with_placeholders(words)
            }
            "figure" | "table" | "formula" | "section" => REFERENCE.into(),
            "url" if !words.contains(' ') || words.contains('/') => LINK.into(),
            // A footnote's mark leaves nothing.
            "foot" => String::new(),
            _ => return self.text.push_str(&text),
        };
        self.text.extend([before, &placeholder, after]);
    }

    fn flush(&mut self) {
        let text = single_spaced(&std::mem::take(&mut self.text));
        let page = self.page.take();
        self.pieces.extend((!text.is_empty()).then(|| Piece::new(Kind::Paragraph, text).on(page)));
    }
}
