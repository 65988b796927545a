//! JATS, and the NLM tag sets before it, as PubMed Central serves them.

mod body;
mod front;
mod references;

use std::path::Path;

use super::project::Project;
use super::xml::{self, Element};
use crate::segment::outline::Outline;
use crate::{Error, Limits, Place, Result};
use body::Walker;

/// Whether the start of an XML file, in lower case, is that of one or more articles.
pub(super) fn looks_like_jats(head: &str) -> bool {
    is_set(head)
        || head.contains("<article-meta")
        || head.contains("<article") && ["<front", "//nlm//dtd j"].iter().any(|sign| head.contains(sign))
}

/// Whether it is what PubMed Central's services wrap around any number of articles.
pub(super) fn is_set(head: &str) -> bool {
    head.contains("<pmc-articleset") || head.contains("<oai-pmh")
}

/// The one article in `text`.
pub(super) fn outline(text: &str, path: &Path, limits: &Limits) -> Result<Outline> {
    let mut articles = articles(text, path, limits)?;
    match articles.pop() {
        Some((_, outline)) if articles.is_empty() => Ok(outline),
        _ => Err(Error::invalid(Place::file(path), "expected one article, but there are several")),
    }
}

/// The article in one of PubMed Central's packages. `None` if the archive is no such thing.
pub(super) fn in_package(project: &Project, limits: &Limits) -> Option<Result<Outline>> {
    let [name] = project.files_ending_in(&["nxml"])[..] else { return None };
    let read = || outline(&project.read(name, limits)?.text, &project.path().join(name), limits);
    project.files_ending_in(&["tex"]).is_empty().then(read)
}

/// Each article, with its id in PubMed Central or else its DOI. There is at least one.
pub(super) fn articles(text: &str, path: &Path, limits: &Limits) -> Result<Vec<(Option<String>, Outline)>> {
    let (root, warning) = xml::parse(text, path, limits)?;
    let articles = root.find_all(&["article"]);
    if articles.is_empty() {
        let said =
            root.find("error").map(|error| format!("; it says: {:.200}", error.text())).unwrap_or_default();
        return Err(Error::invalid(Place::file(path), format!("the file holds no article{said}")));
    }
    let read = |article: &Element| {
        let mut outline = read(article);
        outline.warnings.extend(warning.clone());
        (article.child("front").and_then(front::id), outline)
    };
    Ok(articles.into_iter().map(read).collect())
}

/// Reviews and replies come as `sub-article` and `response`, and are passed over with the floats.
fn read(article: &Element) -> Outline {
    let parts = ["body", "back"].map(|name| article.child(name));
    let bibliography: Vec<_> = parts.into_iter().flatten().flat_map(references::entries).collect();
    let mut walker = Walker::new(&bibliography);
    let front = article.child("front");
    let abstract_paragraphs = front.and_then(front::main_abstract).map(|summary| walker.paragraphs(summary));
    let [body, back] = parts;
    body.into_iter().for_each(|body| walker.body(body));
    back.into_iter().for_each(|back| walker.back(back));
    let Walker { blocks, citations, .. } = walker;
    Outline {
        title: front.and_then(front::title).unwrap_or_default(),
        authors: front.map(front::authors).unwrap_or_default(),
        abstract_paragraphs: abstract_paragraphs.unwrap_or_default(),
        body: blocks,
        bibliography,
        citations,
        masthead: front.and_then(front::doi).unwrap_or_default(),
        warnings: Vec::new(),
    }
}
