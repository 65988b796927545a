//! The submissions of 2025, by the area that their authors chose.

use std::path::Path;

use quick_xml::escape::unescape;

use crate::datasets::sources::{Sources, read_source};
use crate::{Error, Paper, Place, Result, Split, TableSet};

const AREA: &str = "# ICLR 2025: ";
const TITLE: &str = "## ";
const ADDRESS: &str = "OpenReview: https://openreview.net/forum?id=";
/// A shorter abstract is a note, such as that of a withdrawal.
const FEWEST_WORDS: usize = 30;

/// Builds `iclr-areas`: the columns `id`, `title`, `abstract` and `label`, divided by id as in round 0.
///
/// The source is a folder `topics` anywhere under `folder`, with one Markdown file for each area. Abstracts of
/// under 30 words are left out.
///
/// # Errors
/// If the folder is missing, or a file is malformed.
pub fn areas(folder: impl AsRef<Path>) -> Result<TableSet> {
    let sources = Sources::under(folder.as_ref())?;
    let mut tables = TableSet::new(&["id", "title", "abstract", "label"]);
    for path in sources.all_in("topics")? {
        let text = read_source(path)?;
        let lines: Vec<(&str, usize)> =
            text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
        let after = |prefix: &str, &(line, number): &(&str, usize)| {
            let fault = |cause: String| Error::invalid(Place::line(path, number), cause);
            let rest = line
                .strip_prefix(prefix)
                .ok_or_else(|| fault(format!("expected a line that starts with `{prefix}`")))?;
            unescape(rest).map(String::from).map_err(|cause| fault(cause.to_string()))
        };
        // The second line counts the papers.
        let (heading, papers) = match &lines[..] {
            [heading, _, rest @ ..] if rest.len() % 3 == 0 => (heading, rest.as_chunks::<3>().0),
            _ => {
                return Err(Error::invalid(
                    Place::file(path),
                    "expected a title, an address and an abstract for each paper",
                ));
            }
        };
        let area = after(AREA, heading)?;
        for [title, address, summary] in papers {
            let id = after(ADDRESS, address)?;
            let summary = after("", summary)?;
            if summary.split_whitespace().count() >= FEWEST_WORDS {
                tables.push(
                    Split::of_fold(Paper::new(&id).fold(), 0),
                    &[&id, &after(TITLE, title)?, &summary, &area],
                );
            }
        }
    }
    Ok(tables)
}
