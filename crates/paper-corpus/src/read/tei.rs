//! TEI as GROBID writes it: a header, and a body of flat `div`s whose `head`s carry the numbering.

use std::path::Path;

use paper_text::prose::single_spaced;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::converted::{self, Piece};
use crate::placeholder::{CITATION, LINK, MATH, REFERENCE};
use crate::segment::outline::Outline;
use crate::{Error, Limits, Place, Result};

/// Elements whose text no section holds.
#[rustfmt::skip]
const SKIPPED: &[&str] = &[
    "figure", "table", "note", "label", "listbibl", "affiliation", "email", "idno", "rolename", "keywords", "fw",
    "encodingdesc", "publicationstmt", "monogr", "facsimile", "standoff", "address", "orgname",
];
/// Elements whose text is one paragraph.
const PARAGRAPHS: [&str; 5] = ["p", "item", "ab", "div", "abstract"];
/// Elements that a space separates from their neighbours.
const SPACED: [&str; 6] = ["s", "lb", "forename", "surname", "genname", "namelink"];
/// What stands for a `ref` of each type. A footnote's mark leaves nothing.
#[rustfmt::skip]
const REFERENCES: [(&str, &str); 7] = [
    ("bibr", CITATION), ("figure", REFERENCE), ("table", REFERENCE), ("formula", REFERENCE),
    ("section", REFERENCE), ("url", LINK), ("foot", ""),
];

/// Where an element's text goes.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Elsewhere,
    Title,
    Author,
    Abstract,
    Body,
    Back,
    Skipped,
}

struct Element {
    name: String,
    zone: Zone,
    /// How many `div`s are open, this one included.
    divisions: u8,
    /// For a `ref`: where its text starts, and what stands for it.
    reference: Option<(usize, &'static str)>,
}

#[derive(Default)]
struct Walker {
    open: Vec<Element>,
    text: String,
    front: Outline,
    body: Vec<Piece>,
    /// The authors in the title statement, which serve if the source description has none.
    stated_authors: Vec<String>,
}

pub(crate) fn outline(text: &str, path: &Path, limits: &Limits) -> Result<Outline> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let place = |offset: u64| {
        let before = &text.as_bytes()[..text.len().min(offset as usize)];
        Place::line(path, 1 + memchr::memchr_iter(b'\n', before).count())
    };
    let mut walker = Walker::default();
    loop {
        match reader.read_event() {
            Err(cause) => {
                return Err(Error::invalid(
                    place(reader.error_position()),
                    format!("malformed XML: {cause}"),
                ));
            }
            Ok(Event::Start(_)) if walker.open.len() >= limits.group_depth => {
                let place = place(reader.buffer_position());
                return Err(Error::Limit { place, name: "group_depth", value: limits.group_depth });
            }
            Ok(Event::Start(tag)) => walker.start(&tag),
            Ok(Event::End(_)) => walker.end(),
            Ok(Event::Text(text)) => walker.push(&text),
            Ok(Event::CData(text)) => walker.push(&text),
            Ok(Event::GeneralRef(entity)) => match entity.resolve_char_ref() {
                Ok(Some(character)) => walker.push(character.encode_utf8(&mut [0; 4])),
                _ => walker.entity(&entity),
            },
            Ok(Event::Eof) => break,
            Ok(_) => {}
        }
    }
    if let Some(element) = walker.open.last() {
        let cause = format!("malformed XML: the file ends inside <{}>", element.name);
        return Err(Error::invalid(place(u64::MAX), cause));
    }
    let mut outline = walker.front;
    if outline.authors.is_empty() {
        outline.authors = walker.stated_authors;
    }
    outline.body = converted::blocks(walker.body);
    Ok(outline)
}

pub(crate) fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag
        .attributes()
        .with_checks(false)
        .map_while(std::result::Result::ok)
        .find(|a| a.key.into_inner() == name);
    found.map(|attribute| attribute.value.trim().to_owned()).unwrap_or_default()
}

impl Walker {
    fn zone(&self) -> Zone {
        self.open.last().map_or(Zone::Elsewhere, |element| element.zone)
    }

    fn is_in(&self, name: &str) -> bool {
        self.open.iter().any(|element| element.name == name)
    }

    fn push(&mut self, text: &str) {
        if !matches!(self.zone(), Zone::Elsewhere | Zone::Skipped) {
            self.text.push_str(text);
        }
    }

    /// Entities that the file declares are never expanded, so none can read a file or multiply.
    fn entity(&mut self, name: &str) {
        let known = resolve_predefined_entity(name).or((name == "nbsp").then_some(" "));
        if known.is_none() && self.front.warnings.is_empty() {
            self.front.warnings.push(format!("unknown XML entities, such as `&{name:.40};`, were left out"));
        }
        self.push(known.unwrap_or(" "));
    }

    fn start(&mut self, tag: &BytesStart) {
        // Some services pass TEI through an HTML parser, which lowers its case.
        let name = tag.local_name().into_inner().to_ascii_lowercase();
        let (outer, mut reference) = (self.zone(), None);
        let zone = match (outer, name.as_str()) {
            (Zone::Skipped, _) => Zone::Skipped,
            (_, name) if SKIPPED.contains(&name) => Zone::Skipped,
            (Zone::Elsewhere, "title") if self.front.title.is_empty() => Zone::Title,
            (Zone::Elsewhere, "author") => Zone::Author,
            (Zone::Elsewhere, "abstract") => Zone::Abstract,
            (Zone::Elsewhere, "div") if attribute(tag, "type") == "abstract" => Zone::Abstract,
            (Zone::Elsewhere, "body") if self.is_in("text") => Zone::Body,
            (Zone::Elsewhere, "div") if self.is_in("text") && !self.is_in("front") => Zone::Body,
            (_, "back") => {
                self.flush();
                self.body.push(Piece::Appendix);
                Zone::Back
            }
            (_, "formula") => {
                let inline =
                    self.is_in("p") && !["display", "block"].contains(&attribute(tag, "rend").as_str());
                self.push(if inline { MATH } else { " " });
                Zone::Skipped
            }
            (Zone::Abstract, "head") => Zone::Skipped,
            (_, "ptr") => {
                self.push(if attribute(tag, "target").starts_with('#') { REFERENCE } else { LINK });
                Zone::Skipped
            }
            (_, "ref") => {
                let kind = attribute(tag, "type");
                reference = REFERENCES
                    .iter()
                    .find(|(known, _)| *known == kind)
                    .map(|found| (self.text.len(), found.1));
                outer
            }
            (_, "head") => {
                self.flush();
                self.push(&format!("{} ", attribute(tag, "n")));
                outer
            }
            (_, name) if PARAGRAPHS.contains(&name) => {
                self.flush();
                outer
            }
            _ => outer,
        };
        if SPACED.contains(&name.as_str()) {
            self.push(" ");
        }
        let divisions =
            self.open.last().map_or(0, |parent| parent.divisions).saturating_add((name == "div").into());
        self.open.push(Element { name, zone, divisions, reference });
    }

    fn end(&mut self) {
        let Some(element) = self.open.last() else { return };
        let (zone, level, reference) = (element.zone, element.divisions, element.reference);
        let outermost = self.open.iter().rev().nth(1).is_none_or(|parent| parent.zone != zone);
        match (zone, element.name.as_str()) {
            (Zone::Elsewhere | Zone::Skipped, _) => {}
            (Zone::Title, _) if outermost => self.front.title = self.take(),
            (Zone::Author, _) if outermost => {
                let name = self.take();
                let list =
                    if self.is_in("titlestmt") { &mut self.stated_authors } else { &mut self.front.authors };
                list.extend((!name.is_empty()).then_some(name));
            }
            (Zone::Body | Zone::Back, "head") => {
                let text = self.take();
                self.body.push(Piece::Heading { level, text });
            }
            (_, name) if outermost || PARAGRAPHS.contains(&name) => self.flush(),
            _ => reference.into_iter().for_each(|(start, placeholder)| self.replace(start, placeholder)),
        }
        self.open.pop();
    }

    /// GROBID's marks take in brackets and commas at will, as in `(see <ref>Lee, 2019)</ref>`. A bracket
    /// whose partner is outside stays, so that the prose passes see whole groups.
    fn replace(&mut self, start: usize, placeholder: &str) {
        if !self.text.is_char_boundary(start) {
            return;
        }
        let inner = self.text.split_off(start);
        let inner = inner.trim();
        if placeholder == LINK && inner.contains(' ') && !inner.contains('/') {
            return self.text.push_str(inner);
        }
        let count = |brackets: [char; 2]| inner.matches(brackets).count();
        let (opened, closed) = (count(['(', '[']), count([')', ']']));
        let whole = placeholder == REFERENCE && inner.starts_with('(') && opened == closed;
        let core = inner.trim_end_matches([',', ';', '.']);
        self.text.extend(inner.chars().find(|c| "([".contains(*c)).filter(|_| opened > closed || whole));
        self.text.push_str(placeholder);
        self.text.extend(core.chars().rfind(|c| ")]".contains(*c)).filter(|_| closed > opened || whole));
        self.text.push_str(&inner[core.len()..]);
    }

    fn take(&mut self) -> String {
        single_spaced(&std::mem::take(&mut self.text))
    }

    fn flush(&mut self) {
        let zone = self.zone();
        if matches!(zone, Zone::Title | Zone::Author) {
            return;
        }
        match self.take() {
            text if text.is_empty() => {}
            text if zone == Zone::Abstract => self.front.abstract_paragraphs.push(text),
            text => self.body.push(Piece::Paragraph(text)),
        }
    }
}
