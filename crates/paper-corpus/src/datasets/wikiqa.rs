//! WikiQA: questions, with sentences from Wikipedia that may answer them (Yang, Yih and Meek).

use std::path::Path;

use super::sources::{Sources, read_source};
use crate::{Error, Place, Result, Split, TableSet};

const FILES: [(&str, Split); 3] = [
    ("WikiQA-train.txt", Split::Train),
    ("WikiQA-dev.tsv", Split::Validation),
    ("WikiQA-test.txt", Split::Test),
];

/// Builds the columns `query`, `candidate` and `label`, which is 1 for an answer and 0 otherwise.
///
/// `WikiQA-train.txt`, `WikiQA-dev.tsv` and `WikiQA-test.txt` are found anywhere under `folder`. Each may have
/// either of the corpus's layouts: three columns, or seven under a header. Quotes are text, not CSV quoting.
///
/// # Errors
/// If a file is missing, or a line fits neither layout.
pub fn tables(folder: impl AsRef<Path>) -> Result<TableSet> {
    let sources = Sources::under(folder.as_ref())?;
    let mut tables = TableSet::new(&["query", "candidate", "label"]);
    for (name, split) in FILES {
        let path = sources.file(name)?;
        for (line, number) in read_source(path)?.lines().zip(1..) {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["QuestionID", ..] => {}
                [query, candidate, label @ ("0" | "1")]
                | [_, query, _, _, _, candidate, label @ ("0" | "1")] => {
                    tables.push(split, &[query, candidate, label]);
                }
                _ => {
                    let cause = "expected 3 or 7 cells between tabs, of which the last is 0 or 1";
                    return Err(Error::invalid(Place::line(path, number), cause));
                }
            }
        }
    }
    Ok(tables)
}
