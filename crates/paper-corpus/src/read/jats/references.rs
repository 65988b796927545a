//! The entries of an article's reference lists.

use super::front::{NAMES, name};
use crate::read::xml::Element;
use crate::segment::bibliography::{Entry, year_in};

/// A mixed citation has its punctuation. The others are fields alone.
const CITATIONS: &[&str] = &["mixed-citation", "element-citation", "nlm-citation", "citation"];
const TITLES: [&str; 5] = ["article-title", "chapter-title", "part-title", "data-title", "source"];

pub(super) fn entries(part: &Element) -> Vec<Entry> {
    part.find_all(&["ref"]).into_iter().map(entry).collect()
}

fn entry(reference: &Element) -> Entry {
    let citations = reference.find_all(CITATIONS);
    let printed = citations
        .iter()
        .copied()
        .find(|citation| citation.name == "mixed-citation" || citation.children().next().is_none());
    let fields = citations.iter().copied().max_by_key(|citation| citation.find("source").is_some());
    let fields = fields.unwrap_or(reference);
    let mut titles = TITLES.into_iter().filter_map(|title| fields.find(title)).map(Element::text);
    let is_authors = |group: &&Element| {
        group.name == "person-group"
            && ["", "author"].contains(&group.attribute("person-group-type").as_str())
    };
    let people = fields.children().filter(is_authors).flat_map(Element::children).chain(fields.children());
    let doi = fields
        .find_all(&["pub-id", "ext-link"])
        .into_iter()
        .find(|id| id.attribute("pub-id-type") == "doi" || id.attribute("ext-link-type") == "doi");
    let entry = Entry {
        key: reference.attribute("id"),
        text: printed
            .map(|citation| citation.text_without(&["pub-id", "label", "tex-math"]))
            .unwrap_or_default(),
        title: titles.next(),
        authors: people.filter(|person| person.is(NAMES)).filter_map(name).collect(),
        year: fields.find("year").and_then(|year| year_in(&year.text())),
        doi: doi.map(|doi| format!("{} {}", doi.text(), doi.attribute("xlink:href"))),
        arxiv: None,
    };
    let mut entry = entry.or_composed(&titles.next().unwrap_or_default());
    if entry.text.is_empty() {
        entry.text = reference.text_without(&["label"]);
    }
    entry
}
