//! Going through a paper's citations, and finding the passage behind each.

mod html;
mod shared_words;

use paper_corpus::citing::{CitedPaper, CitingPaper, Excerpt, MatchedBy, Shelf};
use serde::Serialize;

use crate::{Error, Facet, Link, LinkedSentence, Linker, Result};
pub use html::write_citation_check;

const NO_PAPER: &str = "no paper was found for this entry";

/// One sentence that cites one entry, with its evidence. It serialises as a line of `cite check --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckedCitation {
    /// The entry, as an index into [`CitingPaper::works`].
    #[serde(skip)]
    pub work: usize,
    /// The entry's key.
    pub key: String,
    /// The citing sentence.
    #[serde(flatten, serialize_with = "as_citance")]
    pub citance: Excerpt,
    /// The cited paper's file, if there is one.
    pub reference: Option<String>,
    /// How that file was known to be the entry's, unless the caller said so.
    pub matched_by: Option<MatchedBy>,
    /// The likeliest passages, best first. None without a paper.
    pub sentences: Vec<Evidence>,
    /// As [`Link::facets`].
    pub facets: Vec<Facet>,
    /// As [`Link::support`], if the citance was linked.
    pub support: Option<f64>,
    /// As [`Link::warnings`], or why the citance was not linked.
    pub warnings: Vec<String>,
}

/// A sentence of the cited paper, and where it stands.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Its number, text and score.
    #[serde(flatten)]
    pub sentence: LinkedSentence,
    /// Its place and its neighbours.
    #[serde(flatten, serialize_with = "as_evidence")]
    pub excerpt: Excerpt,
}

fn as_citance<S: serde::Serializer>(
    excerpt: &Excerpt,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    located("citance", excerpt, serializer)
}

fn as_evidence<S: serde::Serializer>(
    excerpt: &Excerpt,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    located("printed", excerpt, serializer)
}

fn located<S: serde::Serializer>(
    key: &str,
    excerpt: &Excerpt,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    use serde::ser::SerializeMap;

    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry(key, &excerpt.printed)?;
    map.serialize_entry("section", &excerpt.section)?;
    map.serialize_entry("heading", &excerpt.heading)?;
    map.serialize_entry("page", &excerpt.page)?;
    map.end()
}

impl Linker {
    /// Every pair of an entry and a sentence that cites it, in the bibliography's order, linked where `shelf`
    /// has the entry's paper. This finds passages. It does not judge whether a claim is true.
    ///
    /// ```no_run
    /// use paperlens::{CitingPaper, DeviceChoice, Linker};
    ///
    /// let paper = CitingPaper::read("samples/citing.md")?;
    /// let shelf = paper.find_papers(["samples/paper.pdf"]);
    /// for cited in Linker::built_in(&DeviceChoice::Auto.open()?)?.check(&paper, &shelf)? {
    ///     if let Some(best) = cited.sentences.first() {
    ///         println!("{}\n  {}: {}", cited.citance.printed, best.excerpt.location(), best.excerpt.printed);
    ///     }
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`link`](Self::link), except that a paper past the limits costs only its own links, with a warning.
    pub fn check(&self, paper: &CitingPaper, shelf: &Shelf) -> Result<Vec<CheckedCitation>> {
        let mut checked = Vec::new();
        for work in (0..paper.works.len()).filter(|&work| !paper.works[work].citances.is_empty()) {
            let holding = shelf.holdings.get(work).and_then(Option::as_ref);
            let unlinked = |warning: &str| {
                let warn = |one| CheckedCitation { warnings: vec![warning.to_owned()], ..one };
                Vec::from_iter(unlinked(paper, &[work], holding.map(|holding| &*holding.paper)).map(warn))
            };
            let own = match holding.map(|holding| self.check_against(paper, &[work], &holding.paper)) {
                None => unlinked(NO_PAPER),
                Some(Err(Error::TooLarge(cause))) => unlinked(&cause),
                Some(linked) => linked?,
            };
            let matched_by = holding.map(|holding| holding.matched_by);
            checked.extend(own.into_iter().map(|one| CheckedCitation { matched_by, ..one }));
        }
        Ok(checked)
    }

    /// Links the citances of some of `paper`'s works, given by their indices, to one cited paper.
    ///
    /// # Errors
    /// As [`link`](Self::link).
    pub fn check_against(
        &self,
        paper: &CitingPaper,
        works: &[usize],
        cited: &CitedPaper,
    ) -> Result<Vec<CheckedCitation>> {
        let pairs = Vec::from_iter(unlinked(paper, works, Some(cited)));
        let links =
            self.link(&cited.reference, &Vec::from_iter(pairs.iter().map(|one| &one.citance.text)))?;
        let evidence = |sentence: LinkedSentence| Evidence {
            excerpt: cited.excerpt(sentence.sid).cloned().unwrap_or_default(),
            sentence,
        };
        let linked = |(one, link): (CheckedCitation, Link)| CheckedCitation {
            sentences: link.sentences.into_iter().map(evidence).collect(),
            facets: link.facets,
            support: Some(link.support),
            warnings: link.warnings,
            ..one
        };
        Ok(pairs.into_iter().zip(links).map(linked).collect())
    }
}

fn unlinked(
    paper: &CitingPaper,
    works: &[usize],
    cited: Option<&CitedPaper>,
) -> impl Iterator<Item = CheckedCitation> {
    let works = works.iter().filter_map(|&index| Some((index, paper.works.get(index)?)));
    works.flat_map(move |(index, work)| {
        work.citances.iter().map(move |citance| CheckedCitation {
            work: index,
            key: work.entry.key.clone(),
            citance: citance.clone(),
            reference: cited.map(|cited| cited.path.display().to_string()),
            matched_by: None,
            sentences: Vec::new(),
            facets: Vec::new(),
            support: None,
            warnings: Vec::new(),
        })
    })
}
