//! TREC: questions, labelled with the kind of answer that they ask for (Li and Roth).

use std::path::Path;

use super::sources::{Sources, read_source};
use crate::{Error, Paper, Place, Result, Split, TableSet};

/// By their numbers in the source files.
const CLASSES: [&str; 6] = ["description", "entity", "abbreviation", "human", "location", "number"];

/// Builds the columns `text` and `label` from `TREC.train.all` and `TREC.test.all`, anywhere under `folder`.
///
/// TREC has no validation part, so a tenth of the training file is set aside. A hash of the question in lower
/// case chooses it, which keeps repeated questions on one side.
///
/// # Errors
/// If a file is missing, or a line is not a class from 0 to 5 and a question.
pub fn tables(folder: impl AsRef<Path>) -> Result<TableSet> {
    let sources = Sources::under(folder.as_ref())?;
    let mut tables = TableSet::new(&["text", "label"]);
    for (name, part) in [("TREC.train.all", Split::Train), ("TREC.test.all", Split::Test)] {
        let path = sources.file(name)?;
        for (line, number) in read_source(path)?.lines().zip(1..) {
            let parsed = line
                .split_once(' ')
                .and_then(|(class, text)| Some((CLASSES.get(class.parse::<usize>().ok()?)?, text)));
            let Some((label, text)) = parsed else {
                return Err(Error::invalid(
                    Place::line(path, number),
                    "expected a class from 0 to 5, and a question",
                ));
            };
            let is_set_aside = part == Split::Train && Paper::new(text.trim().to_lowercase()).fold() == 0;
            tables.push(if is_set_aside { Split::Validation } else { part }, &[text, label]);
        }
    }
    Ok(tables)
}
