//! `paperlens cite link --from`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::Place;

use super::check::describe;
use super::linker_options::LinkerOptions;
use super::list::read_citing;
use crate::cli::console::{self, Outcome};
use crate::cli::destination::check_inputs;
use crate::cli::log::Log;
use crate::{CitedPaper, CitingPaper};

pub(super) fn link(
    reference: &PathBuf,
    from: &PathBuf,
    key: Option<&str>,
    json: bool,
    linker: &LinkerOptions,
) -> Outcome {
    check_inputs(&Vec::from_iter([reference, from].into_iter().chain(&linker.model)))?;
    let mut log = Log::default();
    let cited = CitedPaper::read(reference)?;
    cited.warnings.iter().for_each(|warning| log.doubt(Place::file(&cited.path), warning));
    let paper = read_citing(from, &mut log)?;
    let works =
        cited_works(&paper, &cited, key).map_err(|cause| format!("{}: {cause}", paper.path.display()))?;
    log.sum_up();
    for (index, mut checked) in linker.load()?.check_against(&paper, &works, &cited)?.into_iter().enumerate()
    {
        if json {
            checked.warnings.splice(..0, cited.warnings.iter().cloned());
            console::print_json(&checked)?;
        } else {
            (index > 0)
                .then(String::new)
                .into_iter()
                .chain(describe(&checked))
                .try_for_each(console::print)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The entries that stand for `cited`, of which at least one has a citance.
fn cited_works(paper: &CitingPaper, cited: &CitedPaper, key: Option<&str>) -> Result<Vec<usize>, String> {
    let keyed = |key: &str| {
        let key = key.trim_matches(['[', ']']);
        Vec::from_iter(paper.works.iter().position(|work| work.entry.key == key))
    };
    let works = key.map_or_else(|| paper.entries_of(cited), keyed);
    match (works.first(), key) {
        (None, Some(key)) => {
            Err(format!("no entry has the key `{key}`; `paperlens cite list` shows the keys"))
        }
        (None, None) => Err(format!(
            "no entry has the DOI, arXiv id or title of {} (`{:.200}`); if one is that paper, name it with --key, as \
             `paperlens cite list` shows it",
            cited.path.display(),
            cited.title
        )),
        (Some(&first), _) if works.iter().all(|&work| paper.works[work].citances.is_empty()) => Err(format!(
            "no sentence of the running text cites the entry `{}`; footnotes, captions and tables are not read",
            paper.works[first].entry.key
        )),
        _ => Ok(works),
    }
}
