//! `paperlens rate`

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use paper_corpus::Draft;

use super::console::{self, Outcome, WrongCall};
use super::options::{ModelOptions, check_destination};
use super::reading::Tally;
use crate::report::{CsvReport, HtmlReport, quality};
use crate::{Error, Paper, Rater, Rating, Reader};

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
    /// Also write one web page that shows what each rating rests on
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let rater = arguments.model.load()?;
    let inputs = arguments.paths.iter().chain(&arguments.model.model);
    let mut page = arguments.html.as_deref().map(|path| Page::begin(path, inputs, &rater)).transpose()?;
    // After `| head` has left, the page still wants every paper.
    let unless_unheard = |error: io::Error| {
        if arguments.html.is_some() && error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    };
    let csv = arguments.csv.then(|| CsvReport::new(io::stdout())).transpose();
    let mut csv = csv.or_else(|error| unless_unheard(error).map(|()| None))?;
    let mut tally = Tally::default();
    let mut rated = 0;
    let mut refused = 0;
    let mut papers = Reader::default().read_all(&arguments.paths).filter_map(|found| {
        tally.record(found.as_ref());
        found.ok().map(|segmented| segmented.paper)
    });
    loop {
        let batch: Vec<Paper> = papers.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            break;
        }
        for (paper, rating) in batch.iter().zip(rater.rate_all(&batch)) {
            let Ok(rating) = rating.inspect_err(|error| console::error(error)) else {
                refused += 1;
                continue;
            };
            rated += 1;
            rating.warnings.iter().for_each(|warning| console::warn(format_args!("{}: {warning}", paper.id)));
            let printed = match &mut csv {
                Some(csv) => csv.add(paper, &rating),
                None if arguments.json => console::print_json(&rating),
                None => console::print(describe(paper, &rating, rater.record().data.base_rate)),
            };
            printed.or_else(unless_unheard)?;
            if let Some(page) = &mut page {
                page.report.add(paper, &rating).map_err(Error::io(page.path))?;
            }
        }
    }
    drop(papers);
    if rated > 0 {
        console::note(quality(&rater));
        page.map(Page::publish).transpose()?;
    }
    Ok(if refused > 0 { ExitCode::FAILURE } else { tally.status() })
}

/// The page of `--html`. An older one stays until this one is whole.
struct Page<'a> {
    path: &'a Path,
    report: HtmlReport<'a, Draft>,
}

impl<'a> Page<'a> {
    fn begin(
        path: &'a Path,
        inputs: impl Iterator<Item = &'a PathBuf>,
        rater: &'a Rater,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        check_destination("--html", path, inputs)?;
        // `rate --html *.tex` takes the first paper for the page's name.
        if holds_other_than_html(path) {
            let cause = "that would replace a file that is not a web page; name another file";
            return Err(WrongCall(format!("--html {}: {cause}", path.display())).into());
        }
        Ok(Self { path, report: HtmlReport::new(Draft::of(path)?, rater).map_err(Error::io(path))? })
    }

    fn publish(self) -> crate::Result<()> {
        self.report.finish().map_err(Error::io(self.path))?.publish()?;
        console::note(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}

fn holds_other_than_html(path: &Path) -> bool {
    let named_so =
        path.extension().is_some_and(|end| ["html", "htm"].iter().any(|e| end.eq_ignore_ascii_case(e)));
    let mut start = Vec::new();
    !named_so
        && path.is_file()
        && std::fs::File::open(path)
            .and_then(|file| file.take(14).read_to_end(&mut start))
            .is_ok_and(|n| n > 0)
        && !start.eq_ignore_ascii_case(b"<!doctype html")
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
