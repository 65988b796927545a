//! `paperlens rate`

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::console::{self, Outcome};
use super::options::ModelOptions;
use super::reading::Tally;
use crate::report::{CsvReport, quality};
use crate::{Paper, Rating, Reader};

/// Papers read before any is rated. Memory does not grow beyond them.
const BATCH: usize = 32;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers (files, archives or LaTeX folders) or corpus files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each paper
    #[arg(long)]
    json: bool,
    /// Print one row of CSV for each paper
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    model: ModelOptions,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let rater = arguments.model.load()?;
    let mut csv = arguments.csv.then(|| CsvReport::new(io::stdout())).transpose()?;
    let (mut tally, mut rated, mut refused) = (Tally::default(), 0, 0);
    let mut papers = Reader::default().read_all(&arguments.paths).filter_map(|found| {
        tally.record(found.as_ref());
        found.ok().map(|segmented| segmented.paper)
    });
    loop {
        let batch: Vec<Paper> = papers.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            break;
        }
        for (paper, rating) in batch.iter().zip(rater.rate_all(&batch.iter().collect::<Vec<_>>())) {
            let Ok(rating) = rating.inspect_err(|error| console::error(error)) else {
                refused += 1;
                continue;
            };
            rated += 1;
            rating.warnings.iter().for_each(|warning| console::warn(format_args!("{}: {warning}", paper.id)));
            match &mut csv {
                Some(csv) => csv.add(paper, &rating)?,
                None if arguments.json => console::print_json(&rating)?,
                None => console::print(describe(paper, &rating, rater.record().data.base_rate))?,
            }
        }
    }
    drop(papers);
    if rated > 0 {
        console::note(quality(&rater));
    }
    Ok(if refused > 0 { ExitCode::FAILURE } else { tally.status() })
}

fn describe(paper: &Paper, rating: &Rating, base_rate: f64) -> String {
    let mut lines = vec![
        if paper.title.is_empty() { paper.id.clone() } else { format!("{}: {}", paper.id, paper.title) },
        format!("  probability of acceptance: {:.2} (base rate {base_rate:.2})", rating.probability),
    ];
    if !rating.sections.is_empty() {
        let weights: Vec<_> =
            rating.sections.iter().map(|(section, weight)| format!("{section} {weight:.2}")).collect();
        lines.push(format!("  section weights: {}", weights.join(", ")));
    }
    lines.join("\n")
}
