//! The submissions of 2025, in one Markdown file for each area.

use std::path::Path;

use quick_xml::escape::unescape;

use crate::datasets::sources::{Sources, read_source};
use crate::{Error, Place, Result};

const AREA: &str = "# ICLR 2025: ";
const TITLE: &str = "## ";
const ADDRESS: &str = "OpenReview: https://openreview.net/forum?id=";
/// A shorter abstract is a note, such as that of a withdrawal.
const FEWEST_WORDS: usize = 30;

pub(super) struct Submission {
    pub id: String,
    pub title: String,
    pub summary: String,
}

impl Submission {
    pub fn has_abstract(&self) -> bool {
        self.summary.split_whitespace().count() >= FEWEST_WORDS
    }
}

/// Each area with its submissions.
pub(super) fn read(sources: &Sources) -> Result<Vec<(String, Vec<Submission>)>> {
    sources.all_in("topics")?.into_iter().map(read_area).collect()
}

fn read_area(path: &Path) -> Result<(String, Vec<Submission>)> {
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
    let submission = |[title, address, summary]: &[(&str, usize); 3]| {
        Ok(Submission {
            id: after(ADDRESS, address)?,
            title: after(TITLE, title)?,
            summary: after("", summary)?,
        })
    };
    Ok((after(AREA, heading)?, papers.iter().map(submission).collect::<Result<_>>()?))
}
