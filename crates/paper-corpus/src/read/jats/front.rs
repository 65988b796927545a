//! An article's id, title, authors and abstract.

use paper_text::prose::single_spaced;

use crate::read::xml::Element;

/// What a title or a name may hold that is no part of it.
pub(super) const NOTES: &[&str] = &[
    "xref",
    "fn",
    "tex-math",
    "annotation",
    "contrib-group",
    "aff",
    "address",
    "email",
    "ext-link",
    "degrees",
];
/// Kinds of abstract that stand beside the real one.
#[rustfmt::skip]
const SIDE_ABSTRACTS: &[&str] = &[
    "graphical", "teaser", "toc", "precis", "short", "highlights", "author-highlights", "key-points", "summary",
    "executive-summary", "plain-language-summary", "synopsis", "editor", "web-summary", "video",
];

pub(super) fn id(front: &Element) -> Option<String> {
    let ids = front.find_all(&["article-id"]);
    let of_kind = |kind: &str| ids.iter().find(|id| id.attribute("pub-id-type") == kind).map(|id| id.text());
    let number = ["pmcid", "pmc"].into_iter().find_map(of_kind);
    number.map(|number| format!("PMC{}", number.trim_start_matches("PMC"))).or_else(|| doi(front))
}

pub(super) fn doi(front: &Element) -> Option<String> {
    let ids = front.find_all(&["article-id"]);
    ids.into_iter().find(|id| id.attribute("pub-id-type") == "doi").map(Element::text)
}

pub(super) fn title(front: &Element) -> Option<String> {
    Some(front.find("title-group")?.child("article-title")?.text_without(NOTES))
}

pub(super) fn authors(front: &Element) -> Vec<String> {
    let meta = front.child("article-meta").unwrap_or(front);
    let is_of_authors = |group: &&Element| {
        let kind = group.attribute("content-type");
        group.name == "contrib-group"
            && !["editor", "section", "collab-list"].iter().any(|other| kind.contains(other))
    };
    let contributors = meta.children().filter(is_of_authors).flat_map(Element::children);
    let authors = contributors.filter(|contributor| {
        contributor.name == "contrib"
            && ["", "author"].contains(&contributor.attribute("contrib-type").to_lowercase().as_str())
    });
    authors.filter_map(|author| author.find_all(NAMES).into_iter().find_map(name)).collect()
}

/// The elements that hold one name.
pub(super) const NAMES: &[&str] = &["name", "string-name", "collab"];

/// With the given names first.
pub(super) fn name(element: &Element) -> Option<String> {
    let parts = ["given-names", "surname", "suffix"].map(|part| element.child(part).map(Element::text));
    let name = match parts {
        [_, None, _] => element.text_without(NOTES),
        parts => single_spaced(&parts.map(Option::unwrap_or_default).join(" ")),
    };
    (!name.is_empty()).then_some(name)
}

pub(super) fn main_abstract<'a, 'b>(front: &'a Element<'b>) -> Option<&'a Element<'b>> {
    let rank = |summary: &&Element| {
        let kind = summary.attribute("abstract-type").to_lowercase();
        (SIDE_ABSTRACTS.contains(&kind.as_str()), !kind.is_empty())
    };
    front.find_all(&["abstract"]).into_iter().min_by_key(rank)
}
