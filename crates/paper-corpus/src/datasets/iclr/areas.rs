//! The submissions of 2025, by the area that their authors chose.

use std::path::Path;

use super::topics::{self, Submission};
use crate::datasets::sources::Sources;
use crate::{Paper, Result, Split, TableSet};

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
    for (area, submissions) in topics::read(&sources)? {
        for Submission { id, title, summary } in submissions.into_iter().filter(Submission::has_abstract) {
            tables.push(Split::of_fold(Paper::new(&id).fold(), 0), &[&id, &title, &summary, &area]);
        }
    }
    Ok(tables)
}
