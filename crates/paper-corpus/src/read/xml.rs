//! XML as a tree, and what TEI and JATS do alike with it.

use std::borrow::Cow;
use std::path::Path;

use paper_text::prose::single_spaced;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use crate::placeholder::REFERENCE;
use crate::{Error, Limits, Place, Result};

/// The tree is walked by recursion, so no setting may let it be deeper.
const DEEPEST: usize = 512;

pub(super) enum Node<'a> {
    Text(Cow<'a, str>),
    Element(Element<'a>),
}

pub(super) struct Element<'a> {
    /// Without its prefix, and in lower case, since some services pass XML through an HTML parser.
    pub name: String,
    tag: BytesStart<'a>,
    pub nodes: Vec<Node<'a>>,
}

/// An element that holds the whole file, and a warning if part of it was left out.
///
/// Entities that the file declares are never expanded, so none can read a file or multiply.
pub(super) fn parse<'a>(
    text: &'a str,
    path: &Path,
    limits: &Limits,
) -> Result<(Element<'a>, Option<String>)> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let place = |offset: u64| {
        let before = &text.as_bytes()[..text.len().min(offset as usize)];
        Place::line(path, 1 + memchr::memchr_iter(b'\n', before).count())
    };
    let deepest = limits.group_depth.min(DEEPEST);
    let mut outer = Vec::new();
    let mut open = Element::new(BytesStart::new(""));
    let mut warning = None;
    loop {
        let event = reader.read_event().map_err(|cause| {
            Error::invalid(place(reader.error_position()), format!("malformed XML: {cause}"))
        })?;
        match event {
            Event::Start(_) if outer.len() >= deepest => {
                let place = place(reader.buffer_position());
                return Err(Error::Limit { place, name: "group_depth", value: deepest });
            }
            Event::Start(tag) => outer.push(std::mem::replace(&mut open, Element::new(tag))),
            Event::End(_) => {
                if let Some(parent) = outer.pop() {
                    let mut closed = std::mem::replace(&mut open, parent);
                    closed.nodes.shrink_to_fit();
                    open.nodes.push(Node::Element(closed));
                }
            }
            Event::Text(text) => open.push_text(text.into_inner()),
            Event::CData(text) => open.push_text(text.into_inner()),
            Event::GeneralRef(entity) => {
                let name: &str = &entity;
                let known = resolve_predefined_entity(name).or((name == "nbsp").then_some(" "));
                let text =
                    entity.resolve_char_ref().ok().flatten().map(String::from).or(known.map(String::from));
                if text.is_none() && warning.is_none() {
                    warning = Some(format!("unknown XML entities, such as `&{name:.40};`, were left out"));
                }
                open.push_text(text.map_or(" ".into(), Cow::Owned));
            }
            Event::Eof if outer.is_empty() => return Ok((open, warning)),
            Event::Eof => {
                let cause = format!("malformed XML: the file ends inside <{}>", open.name);
                return Err(Error::invalid(place(u64::MAX), cause));
            }
            _ => {}
        }
    }
}

pub(crate) fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag
        .attributes()
        .with_checks(false)
        .map_while(std::result::Result::ok)
        .find(|a| a.key.into_inner() == name);
    found.map(|attribute| attribute.value.trim().to_owned()).unwrap_or_default()
}

impl<'a> Element<'a> {
    fn new(tag: BytesStart<'a>) -> Self {
        Self { name: tag.local_name().into_inner().to_ascii_lowercase(), tag, nodes: Vec::new() }
    }

    fn push_text(&mut self, text: Cow<'a, str>) {
        match self.nodes.last_mut() {
            Some(Node::Text(last)) => last.to_mut().push_str(&text),
            _ => self.nodes.push(Node::Text(text)),
        }
    }

    /// Empty if there is none.
    pub fn attribute(&self, name: &str) -> String {
        attribute(&self.tag, name)
    }

    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| if let Node::Element(child) = node { Some(child) } else { None })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find(|child| child.name == name)
    }

    /// The elements of these names at any depth, in order, but none that is inside another of them.
    pub fn find_all(&self, names: &[&str]) -> Vec<&Self> {
        let mut found = Vec::new();
        self.gather(names, &mut found);
        found
    }

    fn gather<'b>(&'b self, names: &[&str], found: &mut Vec<&'b Self>) {
        for child in self.children() {
            if child.is(names) { found.push(child) } else { child.gather(names, found) }
        }
    }

    /// The first element of this name at any depth.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children().find_map(|child| if child.name == name { Some(child) } else { child.find(name) })
    }

    /// Its text on one line.
    pub fn text(&self) -> String {
        self.text_without(&[])
    }

    /// Its text on one line, less that of these elements. Two elements that touch are parted by a space.
    pub fn text_without(&self, skipped: &[&str]) -> String {
        let mut text = String::new();
        self.write(skipped, &mut text);
        single_spaced(&text)
    }

    fn write(&self, skipped: &[&str], text: &mut String) {
        const INLINE: &[&str] =
            &["italic", "bold", "sub", "sup", "sc", "hi", "mi", "mn", "mo", "mrow", "msub", "msup"];
        let mut follows_field = false;
        for node in &self.nodes {
            match node {
                Node::Text(own) => text.push_str(own),
                Node::Element(child) if child.is(skipped) => {}
                Node::Element(child) => {
                    text.extend(
                        (child.is(&["break", "lb"]) || follows_field && !child.is(INLINE)).then_some(' '),
                    );
                    child.write(skipped, text);
                }
            }
            follows_field = matches!(node, Node::Element(child) if !child.is(INLINE));
        }
    }
}

/// A link's text as the punctuation before it, its own words, and the punctuation after.
///
/// Links take in brackets and commas at will, as in `(see <ref>Lee, 2019)</ref>`. A bracket whose partner is
/// outside must stay in the prose, so that the prose passes see whole groups.
pub(super) fn split_link(text: &str) -> [&str; 3] {
    let count = |brackets: [char; 2]| text.matches(brackets).count();
    let opened = count(['(', '[']);
    let closed = count([')', ']']);
    let mut words = text.trim_end_matches([',', ';', '.']);
    if closed > opened {
        words = words.strip_suffix([')', ']']).unwrap_or(words);
    }
    let after = &text[words.len()..];
    match words.find(['(', '[']).filter(|_| opened > closed) {
        Some(0) => [&words[..1], &words[1..], after],
        Some(at) => [&words[at..=at], words, after],
        None => ["", words, after],
    }
}

/// A cross-reference's text, such as "Fig. 2A" or "3", with a placeholder for each number.
pub(super) fn with_placeholders(text: &str) -> String {
    let replace = |word: &str| {
        let core = word.trim_matches(['(', ')', '[', ']', ',', '.', ';', ':']);
        let is_label = core.contains(|c: char| c.is_ascii_digit())
            || !core.is_empty() && !core.contains(char::is_lowercase) && core.len() <= 4;
        if is_label { word.replacen(core, REFERENCE, 1) } else { word.to_owned() }
    };
    if text.is_empty() {
        REFERENCE.into()
    } else {
        text.split(' ').map(replace).collect::<Vec<_>>().join(" ")
    }
}
