//! `paperlens cite link` and `paperlens cite summarize`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use paper_corpus::scisumm::{self, Reference};
use paper_corpus::tokens;

use super::inputs::{LinkerOptions, warned};
use crate::cli::console::{self, Outcome};
use crate::{Link, Linker};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub(in crate::cli) struct LinkArguments {
    /// The cited paper: CL-SciSumm's reference XML, or any paper that `segment` reads
    reference: PathBuf,
    /// A sentence that cites the paper
    #[arg(long, value_name = "TEXT", group = "source", allow_hyphen_values = true, value_parser = parse_citance)]
    citance: Option<String>,
    /// Citances: one on each line, a CSV or TSV table, or a CL-SciSumm annotation file
    #[arg(long, value_name = "FILE", group = "source")]
    citances: Option<PathBuf>,
    /// Print one line of JSON for each citance
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    linker: LinkerOptions,
}

#[derive(clap::Args)]
pub(in crate::cli) struct SummarizeArguments {
    /// The cited paper: CL-SciSumm's reference XML, or any paper that `segment` reads
    reference: PathBuf,
    /// Citances: one on each line, a CSV or TSV table, or a CL-SciSumm annotation file
    #[arg(long, value_name = "FILE")]
    citances: PathBuf,
    /// Print one line of JSON, with each sentence's number and facet
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    linker: LinkerOptions,
}

fn parse_citance(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") {
        return Err("that is an option; the citance is missing");
    }
    tokens(text)
        .next()
        .map(|_| text.to_owned())
        .ok_or("the citance is empty; give a sentence that cites the paper")
}

fn read_citances(path: &Path) -> paper_corpus::Result<Vec<String>> {
    Ok(warned(scisumm::read_citances(path))?.into_iter().map(|citance| citance.text).collect())
}

fn warn_of_guesses(citances: &[String], linker: &Linker) {
    for (number, citance) in (1..).zip(citances) {
        if scisumm::terms_by(&scisumm::with_placeholders(citance), linker.config().tokenizer).is_empty() {
            console::warn(format_args!(
                "citance {number} has no content word in Latin letters, so its links are guesses"
            ));
        }
    }
}

pub(super) fn link(arguments: LinkArguments) -> Outcome {
    let reference = warned(Reference::read(&arguments.reference))?;
    let citances = match &arguments.citances {
        Some(path) => read_citances(path)?,
        None => Vec::from_iter(arguments.citance),
    };
    let linker = arguments.linker.load()?;
    warn_of_guesses(&citances, &linker);
    for (index, link) in linker.link(&reference, &citances)?.iter().enumerate() {
        if arguments.json {
            console::print_json(link)?;
        } else {
            console::print(format_args!("{}{}", if index > 0 { "\n" } else { "" }, describe(link)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(Link { citance, sentences, facets }: &Link) -> String {
    let facets: Vec<_> = facets.iter().map(|facet| facet.name()).collect();
    let mut lines = vec![citance.clone(), format!("  facets: {}", facets.join(", "))];
    lines.extend(sentences.iter().map(|one| format!("  {:.2}  [{}] {}", one.score, one.sid, one.text)));
    lines.join("\n")
}

pub(super) fn summarize(arguments: SummarizeArguments) -> Outcome {
    let reference = warned(Reference::read(&arguments.reference))?;
    let citances = read_citances(&arguments.citances)?;
    let linker = arguments.linker.load()?;
    warn_of_guesses(&citances, &linker);
    let summary = linker.summarize(&reference, &citances)?;
    if arguments.json { console::print_json(&summary) } else { console::print(summary) }?;
    Ok(ExitCode::SUCCESS)
}
