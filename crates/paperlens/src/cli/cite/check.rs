//! `paperlens cite check`

use std::io;
use std::path::PathBuf;

use paper_corpus::{Claim, Draft, Place};
use paper_text::is_standard_stream;

use super::linker_options::LinkerOptions;
use super::list::read_citing;
use crate::cli::console::{self, Failure, Outcome};
use crate::cli::destination::{Kind, check_inputs, claim, output_path, refusal};
use crate::cli::log::Log;
use crate::report::write_citation_check;
use crate::{CheckedCitation, CitingPaper, Error, Link, Shelf};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The citing paper: a file, an archive or a LaTeX folder; - is standard input
    paper: PathBuf,
    /// The cited papers that you have: files, folders or archives. None is downloaded
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    references: Vec<PathBuf>,
    /// Print one line of JSON for each pair of a citance and an entry
    #[arg(long)]
    json: bool,
    /// Also write one web page with each citance beside its evidence; - is standard output
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    html: Option<PathBuf>,
    #[command(flatten)]
    linker: LinkerOptions,
}

impl Arguments {
    /// Checks the call, and takes the page's file for this run.
    fn claim_page(&self) -> Result<Option<Claim>, Failure> {
        let inputs =
            Vec::from_iter([&self.paper].into_iter().chain(&self.references).chain(&self.linker.model));
        check_inputs(&inputs)?;
        let Some(path) = &self.html else { return Ok(None) };
        if is_standard_stream(path) && self.json {
            return Err(
                refusal("--html", path, "standard output cannot carry both the page and --json").into()
            );
        }
        claim("--html", path, Kind::CitationPage, &inputs).map(Some)
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let claim = arguments.claim_page()?;
    let linker = arguments.linker.load()?;
    let mut log = Log::default();
    let paper = read_citing(&arguments.paper, &mut log)?;
    let shelf = paper.find_papers(&arguments.references);
    log_shelf(&shelf, &mut log);
    let checked = linker.check(&paper, &shelf)?;
    for own in checked.chunk_by(|a, b| a.work == b.work) {
        if let CheckedCitation { reference: Some(file), support: None, warnings, .. } = &own[0] {
            log.fail_at(Place::file(file), &warnings.join("; "));
        }
    }
    log.sum_up();

    // The page comes first, so that `| head` does not cost it.
    if let Some((path, claim)) = arguments.html.as_ref().zip(claim) {
        let mut draft = Draft::of(path)?;
        write_citation_check(&mut draft, &paper, &shelf, &checked).map_err(Error::io(path))?;
        claim.confirm()?;
        draft.publish()?;
        console::note(format_args!("Wrote {}.", path.display()));
    }
    if arguments.json {
        for mut one in checked.iter().cloned() {
            let doubts = shelf.holdings[one.work].iter().flat_map(|holding| &holding.paper.warnings);
            one.warnings.splice(..0, doubts.cloned());
            console::print_json(&one)?;
        }
    } else {
        print(&paper, &shelf, &checked)?;
    }
    let supports = Vec::from_iter(checked.iter().filter_map(|one| one.support));
    console::note(format_args!(
        "Linked {} of {} citations, {} with low support; no paper for {} of {} entries. This finds passages, and \
         does not judge whether a claim is true.",
        supports.len(),
        checked.len(),
        supports.iter().filter(|&&support| support < Link::LOW_SUPPORT).count(),
        shelf.holdings.iter().filter(|holding| holding.is_none()).count(),
        paper.works.len(),
    ));
    Ok(log.status())
}

fn log_shelf(shelf: &Shelf, log: &mut Log) {
    shelf.failures.iter().for_each(|failure| log.fail(failure));
    shelf.unused.iter().chain(&shelf.passed_over).for_each(|passed| log.pass_over(passed));
    for paper in shelf.holdings.iter().flatten().map(|holding| &holding.paper) {
        paper.warnings.iter().for_each(|warning| log.doubt(Place::file(&paper.path), warning));
    }
}

fn print(paper: &CitingPaper, shelf: &Shelf, mut checked: &[CheckedCitation]) -> io::Result<()> {
    for (index, (work, holding)) in paper.works.iter().zip(&shelf.holdings).enumerate() {
        let (own, rest) = checked.split_at(checked.partition_point(|one| one.work == index));
        checked = rest;
        (index > 0).then(|| console::print("")).transpose()?;
        console::print(format_args!("[{}] {}", work.entry.key, work.entry.text))?;
        let Some(holding) = holding else {
            console::print(format_args!("  no paper was found; citing sentences: {}", own.len()))?;
            continue;
        };
        let file = holding.paper.path.display();
        console::print(format_args!("  {file}, matched by {}", holding.matched_by.name()))?;
        own.is_empty().then(|| console::print("  no sentence of the running text cites it")).transpose()?;
        own.iter().flat_map(describe).try_for_each(|line| console::print(format_args!("  {line}")))?;
    }
    Ok(())
}

pub(super) fn describe(checked: &CheckedCitation) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", checked.citance.location(), checked.citance.printed)];
    if let Some(support) = checked.support {
        lines.push(format!(
            "  facets: {}",
            Vec::from_iter(checked.facets.iter().map(|facet| facet.name())).join(", ")
        ));
        lines.push(format!("  support: {support:.2}"));
    }
    lines.extend(checked.warnings.iter().map(|warning| format!("  warning: {warning}")));
    lines.extend(checked.sentences.iter().map(|one| {
        format!("  {:.2}  [{}] {}", one.sentence.score, one.excerpt.location(), one.excerpt.printed)
    }));
    lines
}
