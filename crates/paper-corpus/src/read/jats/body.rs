//! An article's sections and appendices, as headings and paragraphs.

use paper_text::prose::single_spaced;
use rustc_hash::FxHashSet;

use super::front::NOTES;
use crate::placeholder::{LINK, MATH};
use crate::read::converted::shape::ends_sentence;
use crate::read::converted::{role, without_number};
use crate::read::xml::{Element, Node, split_link, with_placeholders};
use crate::segment::bibliography::Entry;
use crate::segment::outline::{Block, Cited};
use crate::segment::{marks, names_methods};

/// Elements whose text no section holds.
#[rustfmt::skip]
const SKIPPED: &[&str] = &[
    "fig", "fig-group", "table-wrap", "table-wrap-group", "table", "array", "graphic", "inline-graphic", "media",
    "boxed-text", "supplementary-material", "caption", "disp-formula", "disp-formula-group", "chem-struct-wrap", "code",
    "preformat", "fn", "fn-group", "label", "title", "ref-list", "ack", "glossary", "notes", "bio", "kwd-group",
    "sec-meta", "permissions", "object-id", "attrib", "sig-block", "strike", "index-term", "alt-text",
];
/// Elements whose text is one paragraph, or several.
const BLOCKS: &[&str] =
    &["p", "list", "list-item", "def-item", "disp-quote", "statement", "speech", "verse-group"];
/// What the standard values of `sec-type` say of a section whose title says nothing.
#[rustfmt::skip]
const SECTION_TYPES: &[(&str, &str)] = &[
    ("intro", "Introduction"), ("introduction", "Introduction"), ("conclusions", "Conclusions"),
    ("conclusion", "Conclusions"), ("discussion", "Discussion"), ("methods", "Methods"), ("results", "Results"),
    ("materials|methods", "Methods"), ("data-availability", "Data availability"), ("coi-statement", "Competing interests"),
    ("author-contributions", "Author contributions"), ("ethics-statement", "Ethics statement"),
    ("funding-information", "Funding"),
];

pub(super) struct Walker<'a> {
    /// The keys of the bibliography, by which a link that does not say its kind is known for a citation.
    keys: FxHashSet<&'a str>,
    text: String,
    /// A display formula came after the last paragraph.
    follows_formula: bool,
    pub blocks: Vec<Block>,
    pub citations: Vec<Cited>,
}

impl<'a> Walker<'a> {
    pub fn new(bibliography: &'a [Entry]) -> Self {
        Self {
            keys: bibliography.iter().map(|entry| entry.key.as_str()).collect(),
            text: String::new(),
            follows_formula: false,
            blocks: Vec::new(),
            citations: Vec::new(),
        }
    }

    /// The paragraphs of an abstract, without the headings of its parts.
    pub fn paragraphs(&mut self, summary: &Element) -> Vec<String> {
        self.body(summary);
        let paragraph = |block| if let Block::Paragraph(text) = block { Some(text) } else { None };
        self.blocks.drain(..).filter_map(paragraph).collect()
    }

    pub fn body(&mut self, body: &Element) {
        self.block(body, 0);
    }

    /// Some journals keep the methods in the back matter. Its other sections come after the body.
    pub fn back(&mut self, back: &Element) {
        let is_methods =
            |part: &&Element| part.name == "sec" && heading(part).is_some_and(|text| names_methods(&text));
        back.children().filter(is_methods).for_each(|methods| self.section(methods, 0));
        for part in back.children().filter(|part| part.is(&["sec", "app", "app-group"]) && !is_methods(part))
        {
            self.blocks.push(Block::Appendix);
            self.element(part, 0);
            self.flush();
        }
    }

    /// `depth` counts the headings above.
    fn element(&mut self, element: &Element, depth: u8) {
        match element.name.as_str() {
            _ if element.is(SKIPPED) => {
                self.follows_formula |= element.name.starts_with("disp-formula");
                self.text.extend((!element.is(&["fn", "inline-graphic", "index-term"])).then_some(' '));
            }
            _ if element.is(BLOCKS) => self.block(element, depth),
            "sec" | "app" => self.section(element, depth),
            "inline-formula" | "math" | "tex-math" => self.text.push_str(MATH),
            "xref" => self.link(element),
            "ext-link" | "uri" if element.nodes.is_empty() => self.text.push_str(LINK),
            "bold" | "italic" if self.text.bytes().rev().all(|byte| byte.is_ascii_whitespace()) => {
                self.content(element, depth);
                self.text.push(marks::LEAD);
            }
            name => {
                // The 3 of "10³" would otherwise join its number.
                let is_power = name == "sup" && self.text.ends_with(|c: char| c.is_ascii_digit());
                let is_number =
                    || element.children().next().is_none() && !element.text().contains(char::is_alphabetic);
                self.text.extend((is_power && is_number()).then_some('^'));
                self.text.extend(["break", "def"].contains(&name).then_some(' '));
                self.content(element, depth);
            }
        }
    }

    fn content(&mut self, element: &Element, depth: u8) {
        for node in &element.nodes {
            match node {
                Node::Text(text) => self.text.push_str(text),
                Node::Element(child) => self.element(child, depth),
            }
        }
    }

    fn block(&mut self, element: &Element, depth: u8) {
        self.flush();
        self.content(element, depth);
        self.flush();
    }

    /// A section with no heading only groups its paragraphs.
    fn section(&mut self, section: &Element, depth: u8) {
        if ["supplementary-material", "associated-data"].contains(&section.attribute("sec-type").as_str()) {
            return;
        }
        self.flush();
        let heading = heading(section);
        let level = depth.saturating_add(heading.is_some().into());
        self.blocks.extend(heading.map(|text| Block::Heading { level, text }));
        self.block(section, level);
    }

    fn link(&mut self, link: &Element) {
        let text = link.text();
        let keys: Vec<_> = link.attribute("rid").split_whitespace().map(str::to_owned).collect();
        let kind = link.attribute("ref-type");
        if kind == "bibr" || keys.first().is_some_and(|key| self.keys.contains(key.as_str())) {
            let [before, words, after] = split_link(&text);
            let placeholder = Cited { keys, printed: words.into() }.add_to(&mut self.citations);
            self.text.extend(self.text.ends_with(char::is_alphanumeric).then_some(' '));
            self.text.extend([before, &placeholder, after]);
        } else if !["fn", "table-fn", "aff", "author-notes", "corresp"].contains(&kind.as_str()) {
            self.text.push_str(&with_placeholders(&text));
        }
    }

    fn flush(&mut self) {
        let text = single_spaced(&std::mem::take(&mut self.text));
        if text.is_empty() {
            return;
        }
        let goes_on = std::mem::take(&mut self.follows_formula) && text.starts_with(char::is_lowercase);
        match self.blocks.last_mut() {
            Some(Block::Paragraph(open)) if goes_on && !ends_sentence(open) => open.extend([" ", &text]),
            _ => self.blocks.push(Block::Paragraph(text)),
        }
    }
}

fn heading(section: &Element) -> Option<String> {
    let title = section.child("title").map(|title| title.text_without(NOTES)).unwrap_or_default();
    let title = without_number(&title);
    let kind = section.attribute("sec-type").to_lowercase();
    match SECTION_TYPES.iter().find(|(known, _)| *known == kind) {
        Some((_, name)) if title.is_empty() => Some(name.to_string()),
        Some((_, name)) if role(title).is_none() => Some(format!("{title} ({name})")),
        _ => (!title.is_empty()).then(|| title.to_owned()),
    }
}
