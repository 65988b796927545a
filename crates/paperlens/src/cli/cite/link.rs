//! `paperlens cite link` and `paperlens cite summarize`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::scisumm::{self, Reference};
use paper_corpus::tokens;

use super::linker_options::LinkerOptions;
use crate::cli::console::{self, Failure, Outcome};
use crate::cli::destination::check_inputs;
use crate::cli::log::Log;
use crate::cli::reading::some_of;
use crate::{Link, Linker};

const GUESS: &str = "has no content word in Latin letters, so its links are guesses";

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
    /// A paper that cites it, whose citances are found through its bibliography
    #[arg(long, value_name = "PAPER", group = "source")]
    from: Option<PathBuf>,
    /// With --from, the entry's key as `cite list` shows it [default: the entry with the paper's DOI, arXiv id or title]
    #[arg(long, conflicts_with_all = ["citance", "citances"])]
    key: Option<String>,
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

/// What both commands work on.
struct Inputs {
    reference: Reference,
    citances: Vec<String>,
    linker: Linker,
    /// About the two files.
    warnings: Vec<String>,
}

impl Inputs {
    fn read(
        reference: &PathBuf,
        file: Option<&PathBuf>,
        one: Option<String>,
        linker: &LinkerOptions,
        log: &mut Log,
    ) -> Result<Self, Failure> {
        check_inputs(&Vec::from_iter([reference].into_iter().chain(file).chain(&linker.model)))?;
        let reference = log.repaired(Reference::read(reference))?;
        let citances = match file {
            Some(path) => {
                log.repaired(scisumm::read_citances(path))?.into_iter().map(|citance| citance.text).collect()
            }
            None => Vec::from_iter(one),
        };
        let inputs = Self { reference, citances, linker: linker.load()?, warnings: log.warnings() };
        let guesses = (1..).zip(&inputs.citances).filter(|(_, citance)| inputs.is_guess(citance));
        match &Vec::from_iter(guesses.map(|(number, _)| number.to_string()))[..] {
            [] => {}
            [number] => log.warn(format_args!("citance {number} {GUESS}")),
            numbers => {
                log.warn(format_args!("each of {} citances {GUESS}: {}", numbers.len(), some_of(numbers)))
            }
        }
        Ok(inputs)
    }

    fn is_guess(&self, citance: &str) -> bool {
        scisumm::terms_by(&scisumm::with_placeholders(citance), self.linker.config().tokenizer).is_empty()
    }
}

pub(super) fn link(arguments: LinkArguments) -> Outcome {
    let LinkArguments { reference, citance, citances, from, key, json, linker } = arguments;
    if let Some(from) = from {
        return super::from::link(&reference, &from, key.as_deref(), json, &linker);
    }
    let inputs = Inputs::read(&reference, citances.as_ref(), citance, &linker, &mut Log::default())?;
    for (index, link) in inputs.linker.link(&inputs.reference, &inputs.citances)?.iter_mut().enumerate() {
        if json {
            link.warnings.splice(..0, inputs.warnings.iter().cloned());
            console::print_json(link)?;
        } else {
            (index > 0).then(String::new).into_iter().chain(describe(link)).try_for_each(console::print)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(Link { citance, sentences, facets, support, warnings }: &Link) -> Vec<String> {
    let facets: Vec<_> = facets.iter().map(|facet| facet.name()).collect();
    let mut lines = vec![citance.clone(), format!("  facets: {}", facets.join(", "))];
    lines.push(format!("  support: {support:.2}"));
    lines.extend(warnings.iter().map(|warning| format!("  warning: {warning}")));
    lines.extend(sentences.iter().map(|one| format!("  {:.2}  [{}] {}", one.score, one.sid, one.text)));
    lines
}

pub(super) fn summarize(arguments: SummarizeArguments) -> Outcome {
    let mut log = Log::default();
    let inputs =
        Inputs::read(&arguments.reference, Some(&arguments.citances), None, &arguments.linker, &mut log)?;
    let summary = inputs.linker.summarize(&inputs.reference, &inputs.citances)?;
    if arguments.json {
        console::print_json_with(&summary, &log.warnings())
    } else {
        console::print_lines(summary)
    }?;
    Ok(ExitCode::SUCCESS)
}
