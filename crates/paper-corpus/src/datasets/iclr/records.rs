//! OpenReview's records, as Paper Copilot and two tables of abstracts hold them.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::datasets::sources::{Sources, read_json, read_source};
use crate::{Error, Place, Result, Score};

/// Papers that were withdrawn, rejected unread or sent to the workshop have no decision.
const DECISIONS: [(&str, bool); 5] =
    [("poster", true), ("oral", true), ("spotlight", true), ("talk", true), ("reject", false)];

#[derive(Deserialize)]
pub(super) struct Record {
    pub id: String,
    pub title: String,
    /// Names between semicolons.
    #[serde(default)]
    pub author: String,
    pub status: String,
    pub r#abstract: Option<String>,
    /// The reviewers' ratings, between semicolons.
    #[serde(default)]
    rating: String,
}

impl Record {
    pub fn score(&self) -> Option<Score> {
        let ratings = self.rating.split(';').filter_map(|rating| rating.parse().ok());
        Score::mean_of(&Vec::from_iter(ratings))
    }
}

pub(super) fn of_year(sources: &Sources, year: u16) -> Result<Vec<Record>> {
    read_json(sources.file(&format!("iclr{year}.json"))?)
}

/// Reads "Poster" and "Accept (Poster)" alike.
pub(super) fn decision(status: &str) -> Option<bool> {
    let status = status.trim_start_matches("Accept (").trim_end_matches(')');
    DECISIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(status)).map(|&(_, accepted)| accepted)
}

pub(super) fn title_key(title: &str) -> String {
    title.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

/// A table's abstracts by paper id or, if it has no ids, by [`title_key`].
pub(super) fn abstracts(path: &Path, delimiter: u8) -> Result<FxHashMap<String, String>> {
    #[derive(Deserialize)]
    struct Row {
        #[serde(alias = "id")]
        paper_id: Option<String>,
        title: String,
        r#abstract: String,
    }
    let text = read_source(path)?;
    let mut table = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let entry = |row: csv::Result<Row>| match row {
        Ok(row) => Ok((row.paper_id.unwrap_or_else(|| title_key(&row.title)), row.r#abstract)),
        Err(cause) => {
            let line = cause.position().map_or(1, |position| position.line() as usize);
            Err(Error::invalid(Place::line(path, line), cause.to_string()))
        }
    };
    table.deserialize().map(entry).collect()
}
