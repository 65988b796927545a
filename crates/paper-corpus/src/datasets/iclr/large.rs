//! Nine years of titles and abstracts, from several collections.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;

use super::records::{self, decision};
use super::topics::{self, Submission};
use super::{early_abstracts, paper};
use crate::datasets::sources::{Sources, read_json, read_source};
use crate::segment::outline::Outline;
use crate::{Corpus, Error, Paper, Place, Result, Score};

/// A submission with what became of it.
pub(super) struct Decided {
    pub submission: Submission,
    pub authors: Vec<String>,
    pub year: u16,
    pub accepted: bool,
    pub score: Option<Score>,
}

impl Decided {
    pub fn into_paper(self) -> Paper {
        let Submission { id, title, summary } = self.submission;
        let outline = Outline {
            title,
            authors: self.authors,
            abstract_paragraphs: vec![summary],
            ..Outline::default()
        };
        paper(id, outline, self.accepted, self.score, self.year)
    }
}

/// Builds `iclr-large`: the titles and abstracts of ICLR 2017 to 2022 and 2024 to 2026, without authors.
///
/// The source files are found by name anywhere under `folder`. Abstracts of under 30 words are left out.
///
/// # Errors
/// If a source file is missing, is there twice or is malformed.
pub fn large(folder: impl AsRef<Path>) -> Result<Corpus> {
    let sources = Sources::under(folder.as_ref())?;
    let mut all = early_abstracts(&sources)?;
    all.extend(of_2022(&sources)?);
    let of_2025 = topics::read(&sources)?.into_iter().flat_map(|(_, submissions)| submissions);
    let of_2025 = of_2025.map(|submission| (submission, None)).collect();
    for (year, submissions) in [(2024, of_2024(&sources)?), (2025, of_2025), (2026, of_2026(&sources)?)] {
        let list = read_source(sources.file(&format!("iclr-{year}-accepted.txt"))?)?;
        let ids: FxHashSet<&str> =
            list.lines().filter_map(|line| Some(line.rsplit_once('=')?.1.trim())).collect();
        all.extend(submissions.into_iter().map(|(submission, score)| {
            let accepted = ids.contains(submission.id.as_str());
            Decided { submission, authors: Vec::new(), year, accepted, score }
        }));
    }
    all.retain(|decided| decided.submission.has_abstract());
    // Only the early years name them, so they would tell a paper's year.
    all.iter_mut().for_each(|decided| decided.authors.clear());
    let papers = all.into_par_iter().map(Decided::into_paper).filter(|paper| !paper.r#abstract.is_empty());
    Corpus::new("iclr-large", papers.collect())
}

type Scored = (Submission, Option<Score>);

fn of_2022(sources: &Sources) -> Result<Vec<Decided>> {
    let mut abstracts = records::abstracts(sources.file("ICLR2022.csv")?, b',')?;
    let decided = records::of_year(sources, 2022)?.into_iter().filter_map(|record| {
        let accepted = decision(&record.status)?;
        let score = record.score();
        let summary = abstracts.remove(&record.id)?;
        let submission = Submission { id: record.id, title: record.title, summary };
        Some(Decided { submission, authors: Vec::new(), year: 2022, accepted, score })
    });
    Ok(decided.collect())
}

fn of_2024(sources: &Sources) -> Result<Vec<Scored>> {
    #[derive(Deserialize)]
    struct Line {
        openreview_id: String,
        title: String,
        r#abstract: String,
    }
    let path = sources.file("papers.jsonl.gz")?;
    let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    let lines = serde_json::Deserializer::from_reader(BufReader::new(MultiGzDecoder::new(file)));
    let submission = |line: serde_json::Result<Line>| {
        let line =
            line.map_err(|cause| Error::invalid(Place::line(path, cause.line()), cause.to_string()))?;
        Ok((Submission { id: line.openreview_id, title: line.title, summary: line.r#abstract }, None))
    };
    lines.into_iter().map(submission).collect()
}

fn of_2026(sources: &Sources) -> Result<Vec<Scored>> {
    #[derive(Deserialize)]
    struct Note {
        id: String,
        content: Content,
        #[serde(default)]
        replies: Vec<Value>,
    }
    #[derive(Deserialize)]
    struct Content {
        title: String,
        r#abstract: String,
    }
    let submission = |path: &Path| {
        let Note { id, content, replies } = read_json(path)?;
        // A reply may be listed more than once.
        let by_reply = replies
            .iter()
            .filter_map(|reply| Some((reply["id"].as_str()?, reply["content"]["rating"]["value"].as_f64()?)));
        let ratings = Vec::from_iter(FxHashMap::from_iter(by_reply).into_values());
        Ok((Submission { id, title: content.title, summary: content.r#abstract }, Score::mean_of(&ratings)))
    };
    sources.all_in("docs/data/papers")?.into_par_iter().map(submission).collect()
}
