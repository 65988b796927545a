//! Builds the ICLR data sets from their public source files. `docs/data.md` describes them.

mod areas;
mod large;
mod leaks;
mod records;
mod topics;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::sources::{Sources, read_json, read_source};
use crate::read::{plain_text, science_parse};
use crate::segment::outline::Outline;
use crate::segment::segment;
use crate::{Corpus, Error, HeadingRules, Paper, Place, Result, Score};
pub use areas::areas;
use large::Decided;
pub use large::large;
use records::{Record, decision, title_key};
use topics::Submission;

/// Builds `iclr-abstracts`: the titles, authors and abstracts of ICLR 2017 to 2021.
///
/// The source files are found by name anywhere under `folder`.
///
/// # Errors
/// If a source file is missing, is there twice or is malformed.
pub fn abstracts(folder: impl AsRef<Path>) -> Result<Corpus> {
    let all = early_abstracts(&Sources::under(folder.as_ref())?)?;
    Corpus::new("iclr-abstracts", all.into_par_iter().map(Decided::into_paper).collect())
}

fn early_abstracts(sources: &Sources) -> Result<Vec<Decided>> {
    const TABLES: [(u16, Option<&str>); 5] = [
        (2017, None),
        (2018, None),
        (2019, Some("output_with_metadata_2019.tsv")),
        (2020, Some("output_with_metadata_2020.tsv")),
        (2021, Some("paperlist.tsv")),
    ];
    let years = TABLES.par_iter().map(|&(year, table)| {
        let table =
            table.map(|name| records::abstracts(sources.file(name)?, b'\t')).transpose()?.unwrap_or_default();
        let papers = records::of_year(sources, year)?.into_iter().filter_map(|record| {
            let accepted = decision(&record.status)?;
            let joined = table.get(&record.id).or_else(|| table.get(&title_key(&record.title)));
            let score = record.score();
            let summary = joined.cloned().or(record.r#abstract).filter(|text| !text.is_empty())?;
            let authors = record.author.split(';').map(str::to_owned).collect();
            let submission = Submission { id: record.id, title: record.title, summary };
            Some(Decided { submission, authors, year, accepted, score })
        });
        Ok(papers.collect::<Vec<_>>())
    });
    Ok(years.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Builds `iclr-fulltext`: whole papers of ICLR 2017 and 2022.
///
/// The source files are found by name anywhere under `folder`. Papers of 2022 get no authors, since only the
/// accepted ones name theirs.
///
/// # Errors
/// If a source file is missing, is there twice or is malformed.
pub fn fulltext(folder: impl AsRef<Path>) -> Result<Corpus> {
    let sources = Sources::under(folder.as_ref())?;
    // The parses have ids of their own.
    let listed = records::of_year(&sources, 2017)?;
    let scores =
        listed.iter().filter_map(|record| Some((title_key(&record.title), record.score()?))).collect();
    let parses = sources.all_in("ICLR_2017_content")?;
    let mut papers: Vec<_> =
        parses.into_par_iter().map(|path| paper_of_2017(path, &sources, &scores)).collect::<Result<_>>()?;

    let records = records::of_year(&sources, 2022)?;
    let records: FxHashMap<_, _> = records.iter().map(|record| (record.id.as_str(), record)).collect();
    let texts = sources.all_in("iclr_parsed")?;
    papers
        .extend(texts.into_par_iter().map(|path| paper_of_2022(path, &records)).collect::<Result<Vec<_>>>()?);
    Corpus::new("iclr-fulltext", papers.into_iter().flatten().collect())
}

fn paper_of_2017(
    parse: &Path,
    sources: &Sources,
    scores: &FxHashMap<String, Score>,
) -> Result<Option<Paper>> {
    #[derive(Deserialize)]
    struct Listing {
        id: String,
        title: String,
        authors: Vec<String>,
        decision: String,
    }
    let name = parse.file_name().unwrap_or_default().to_string_lossy().replace("_content.", "_paper.");
    let submission: Listing = read_json(sources.file(&name)?)?;
    let Some(accepted) = decision(&submission.decision) else { return Ok(None) };
    let outline = science_parse::outline(&read_json(parse)?, &Place::file(parse))?;
    let score = scores.get(&title_key(&submission.title)).copied();
    let outline = Outline { title: submission.title, authors: submission.authors, ..outline };
    Ok(Some(paper(submission.id, outline, accepted, score, 2017)))
}

fn paper_of_2022(text: &Path, records: &FxHashMap<&str, &Record>) -> Result<Option<Paper>> {
    let id = text.file_stem().unwrap_or_default().to_string_lossy();
    let unlisted = || Error::invalid(Place::file(text), format!("iclr2022.json lists no paper `{id}`"));
    let record = records.get(&*id).ok_or_else(unlisted)?;
    let Some(accepted) = decision(&record.status) else { return Ok(None) };
    let outline = Outline {
        title: record.title.clone(),
        authors: Vec::new(),
        ..plain_text::outline(&read_source(text)?)
    };
    Ok(Some(paper(record.id.clone(), outline, accepted, record.score(), 2022)))
}

fn paper(id: String, outline: Outline, accepted: bool, score: Option<Score>, year: u16) -> Paper {
    let mut paper = segment(id, outline, &HeadingRules::default()).paper;
    leaks::remove(&mut paper);
    paper.year = Some(year);
    paper.score = score;
    paper.with_decision(accepted)
}

#[cfg(test)]
mod tests;
