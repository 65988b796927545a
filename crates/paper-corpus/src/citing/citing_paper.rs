//! The paper whose citations are gone through.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Excerpt;
use crate::read::files::inner_extension;
use crate::read::stream::shown;
use crate::segment::bibliography::is_about_bibliography;
use crate::segment::count_years;
use crate::{Citation, Entry, Error, FullText, Place, Reader, Result, Segmented};

/// A sentence counts once for each entry that it cites, so a small file could ask for any amount.
const MOST_CITANCE_BYTES: usize = 256 << 20;

/// A paper's bibliography, with the sentences that cite each entry.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CitingPaper {
    /// The file that it was read from.
    pub path: PathBuf,
    /// Its title, or nothing if none was found.
    pub title: String,
    /// One for each entry, in the bibliography's order.
    pub works: Vec<Work>,
    /// What was missing or doubtful, such as citations that fit no entry.
    pub warnings: Vec<String>,
}

/// An entry of the bibliography, and what the paper says of it. It serialises as a line of `cite list --json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// The entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// The sentences of the abstract, the body and the appendices that cite it. Footnotes, captions and tables
    /// are not read.
    #[serde(serialize_with = "as_printed")]
    pub citances: Vec<Excerpt>,
}

fn as_printed<S: Serializer>(citances: &[Excerpt], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(citances.iter().map(|citance| &citance.printed))
}

pub(super) fn reader() -> Reader {
    Reader::default().without_labels().with_full_text()
}

impl CitingPaper {
    /// Reads any one paper that [`Reader`] reads.
    ///
    /// # Errors
    /// If it cannot be read or has no bibliography, or its citances come to more than 256 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        refuse_list_alone(path)?;
        Self::new(shown(path), reader().read_paper(path)?)
    }

    /// [`CitingPaper::read`] of `bytes`, as if they were a file called `name`.
    ///
    /// # Errors
    /// As [`CitingPaper::read`].
    pub fn read_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        refuse_list_alone(name.as_ref())?;
        Self::new(name.as_ref(), reader().read_bytes(&name, bytes)?)
    }

    fn new(path: &Path, read: Segmented) -> Result<Self> {
        let refuse = |cause: String| Err(Error::invalid(Place::file(path), cause));
        let excerpts = Excerpt::all_of(&read);
        let Segmented { paper, full_text, mut warnings, .. } = read;
        let full = full_text.unwrap_or_default();
        if full.bibliography.is_empty() {
            let reason = warnings.iter().find(|warning| is_about_bibliography(warning));
            let usual =
                "expected a list under a heading such as \"References\", or a .bib or .bbl file with LaTeX";
            return refuse(format!("no bibliography was found; {}", reason.map_or(usual, String::as_str)));
        }
        let cited = || full.sentences.iter().map(|sentence| &sentence.cites).zip(&excerpts);
        if cited().map(|(cites, excerpt)| cites.len() * excerpt.bytes()).sum::<usize>() > MOST_CITANCE_BYTES {
            return refuse(format!(
                "the citances are over the limit of {MOST_CITANCE_BYTES} bytes; divide the paper"
            ));
        }
        let mut citances = vec![Vec::new(); full.bibliography.len()];
        for (cites, excerpt) in cited() {
            cites.iter().for_each(|&entry| citances[entry].push(excerpt.clone()));
        }
        warnings.extend(doubt(&full));
        let works =
            full.bibliography.into_iter().zip(citances).map(|(entry, citances)| Work { entry, citances });
        Ok(Self { path: path.into(), title: paper.title, works: works.collect(), warnings })
    }
}

fn refuse_list_alone(path: &Path) -> Result<()> {
    if ["bib", "bbl"].contains(&inner_extension(path).as_str()) {
        let cause = "this is only a bibliography; give the paper that uses it, or the folder that holds both";
        return Err(Error::invalid(Place::file(path), cause));
    }
    Ok(())
}

fn doubt(full: &FullText) -> Option<String> {
    let citations = || full.sentences.iter().flat_map(|sentence| &sentence.citations);
    let is_numbers = |citation: &Citation| !citation.printed.contains(char::is_alphabetic);
    // In a paper that cites by name, "[1, 4]" is an interval.
    let mut resolved = citations().filter(|citation| !citation.entries.is_empty()).peekable();
    let cites_by_name = resolved.peek().is_some() && !resolved.any(is_numbers);
    let is_lost = |citation: &&Citation| {
        let items = citation.printed.split([',', ';']).count();
        let fewest = if is_numbers(citation) { items } else { count_years(&citation.printed).max(1) };
        citation.entries.len() < fewest && !(cites_by_name && is_numbers(citation))
    };
    let lost = Vec::from_iter(citations().filter(is_lost).map(|citation| &citation.printed));
    if lost.is_empty() {
        let cites_nothing = full.sentences.iter().all(|sentence| sentence.cites.is_empty());
        return cites_nothing.then(|| "no citation was found in the text".to_owned());
    }
    let shown = Vec::from_iter(lost.iter().take(3).map(|printed| format!("`{printed:.100}`"))).join(", ");
    Some(format!("{} of the citations name a work that no entry fits, such as {shown}", lost.len()))
}
