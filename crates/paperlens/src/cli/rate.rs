//! `paperlens rate`

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use paper_corpus::{Claim, Draft, PassedOver, Place, Segmented};
use paper_text::is_standard_stream;

use super::console::{self, Failure, Outcome};
use super::destination::{Kind, check_inputs, claim, output_path, refusal};
use super::log::Log;
use super::options::ModelOptions;
use super::reading::{log_unused_files, log_warnings, paper_in};
use crate::report::{CsvReport, HtmlReport, quality};
use crate::{Error, Paper, Phrase, Rater, Rating, Reader, Section};

/// Papers read before any is rated. Memory does not grow beyond them.
const BATCH: usize = 32;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers (files, archives or LaTeX folders) or corpus files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each paper
    #[arg(long)]
    json: bool,
    /// Print one row of CSV for each paper
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write one web page that shows what each rating rests on; - is standard output
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    rating: &'a Rating,
    section_shares: BTreeMap<Section, f64>,
    phrases: &'a [Phrase],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    passed_over: &'a [PassedOver],
}

impl Arguments {
    /// Checks the call, and takes the page's file for this run.
    fn claim_page(&self) -> Result<Option<Claim>, Failure> {
        let inputs = Vec::from_iter(self.paths.iter().chain(&self.model.model));
        check_inputs(&inputs)?;
        let Some(path) = &self.html else { return Ok(None) };
        if is_standard_stream(path) && (self.json || self.csv) {
            return Err(refusal(
                "--html",
                path,
                "standard output cannot carry both the page and --json or --csv",
            )
            .into());
        }
        claim("--html", path, Kind::Page, &inputs).map(Some)
    }

    /// After `| head` has left, the page still wants every paper.
    fn unless_unheard(&self, error: io::Error) -> io::Result<()> {
        if self.html.is_some() && error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let claim = arguments.claim_page()?;
    let rater = arguments.model.load()?;
    let page = arguments.html.as_deref().zip(claim);
    let mut page = page.map(|(path, claim)| Page::begin(path, claim, &rater)).transpose()?;
    let csv = arguments.csv.then(|| CsvReport::new(io::stdout())).transpose();
    let mut csv = csv.or_else(|error| arguments.unless_unheard(error).map(|()| None))?;
    let mut log = Log::default();
    let mut used = BTreeMap::new();
    let reader =
        Reader::default().without_labels().passing_by(arguments.html.iter().chain(&arguments.model.model));
    let mut found = reader.account(&arguments.paths);
    loop {
        let batch = Vec::from_iter(found.by_ref().filter_map(|found| paper_in(found, &mut log)).take(BATCH));
        if batch.is_empty() {
            break;
        }
        let ratings = rater.rate_all(&Vec::from_iter(batch.iter().map(|read| &read.paper)));
        for (read, rating) in batch.iter().zip(ratings) {
            let Some(rating) = with_warnings(read, rating, &mut log) else { continue };
            let model = rater.for_paper(&read.paper);
            used.insert(model.name(), model);
            let printed = match &mut csv {
                Some(csv) => csv.add(&read.paper, &rating),
                None if arguments.json => console::print_json(&Line {
                    rating: &rating,
                    section_shares: section_shares(&rating),
                    phrases: &rating.explanation.phrases,
                    passed_over: &read.passed_over,
                }),
                None => describe(&read.paper, &rating, model.record().data.base_rate)
                    .iter()
                    .try_for_each(console::print),
            };
            printed.or_else(|error| arguments.unless_unheard(error))?;
            if let Some(page) = &mut page {
                page.report.add(&read.paper, &rating).map_err(Error::io(page.path))?;
            }
        }
    }
    let losses = log.losses();
    if !used.is_empty() {
        used.values().for_each(|model| console::note(quality(model)));
        page.map(|page| page.publish(&losses)).transpose()?;
    } else if log.failures() == 0 {
        return Err("no paper was rated".into());
    }
    Ok(log.status())
}

/// The rating with the reader's warnings before its own, once they are logged.
fn with_warnings(read: &Segmented, rating: crate::Result<Rating>, log: &mut Log) -> Option<Rating> {
    let id = &read.paper.id;
    log_unused_files(read, log);
    let is_empty = Section::ALL
        .iter()
        .all(|&section| section == Section::Authors || read.paper.section(section).is_empty());
    match rating {
        Ok(mut rating) => {
            rating.warnings.splice(..0, read.warnings.iter().cloned());
            log_warnings(id, &rating.warnings, log);
            return Some(rating);
        }
        Err(_) if is_empty => log.lose(Place::file(id), "not rated: it has no title, abstract or body text"),
        Err(error) => {
            log_warnings(id, &read.warnings, log);
            log.fail_at(Place::file(id), &error.to_string());
        }
    }
    None
}

/// The page of `--html`. An older one stays until this one is whole.
struct Page<'a> {
    path: &'a Path,
    claim: Claim,
    report: HtmlReport<'a, Draft>,
}

impl<'a> Page<'a> {
    fn begin(path: &'a Path, claim: Claim, rater: &'a Rater) -> crate::Result<Self> {
        Ok(Self { path, claim, report: HtmlReport::new(Draft::of(path)?, rater).map_err(Error::io(path))? })
    }

    fn publish(mut self, losses: &[String]) -> crate::Result<()> {
        self.report.add_unrated(losses).map_err(Error::io(self.path))?;
        let draft = self.report.finish().map_err(Error::io(self.path))?;
        self.claim.confirm()?;
        draft.publish()?;
        console::note(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}

fn describe(paper: &Paper, rating: &Rating, base_rate: f64) -> Vec<String> {
    let mut lines = vec![
        if paper.title.is_empty() { paper.id.clone() } else { format!("{}: {}", paper.id, paper.title) },
        format!("  probability of acceptance: {:.2} (base rate {base_rate:.2})", rating.probability),
    ];
    lines.push(format!("  model: {}", rating.model));
    lines.extend(
        rating.percentile.map(|percentile| format!("  rated above {percentile}% of its training papers")),
    );
    lines.extend(rating.score.map(|score| format!("  reviewers' mean score to expect: {score:.1}")));
    let shares = Vec::from_iter(
        section_shares(rating).iter().map(|(section, share)| format!("{section} {share:+.2}")),
    );
    if !shares.is_empty() {
        lines.push(format!("  sections, in log-odds: {}", shares.join(", ")));
    }
    lines
}

fn section_shares(rating: &Rating) -> BTreeMap<Section, f64> {
    rating.explanation.sections.iter().map(|(&section, shares)| (section, shares.log_odds)).collect()
}
