//! `paperlens data fetch`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;

use super::console::{self, Meter, Outcome};
use super::destination::check_folder;
use crate::fetch::{self, Fetcher};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The data set
    #[arg(value_parser = PossibleValuesParser::new(fetch::names()))]
    name: String,
    /// The folder for NAME.jsonl, or for the folder NAME. Source files are kept in its `sources` folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A folder or an http(s) address that holds the source files at OWNER/REPO/COMMIT/PATH
    #[arg(long, value_name = "DIR_OR_URL")]
    mirror: Option<String>,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    check_folder("--out", &arguments.out)?;
    let mut fetcher = Fetcher::default();
    if let Some(mirror) = &arguments.mirror {
        fetcher.mirror = mirror.as_str().into();
    }
    let meter = Meter::new("source files");
    let fetched = fetcher.fetch(&arguments.name, &arguments.out, |at| meter.update(at.done, at.total, ""))?;
    drop(meter);
    console::note(format_args!(
        "source files: {} fetched, {} already there",
        fetched.new_files, fetched.kept_files
    ));
    let content = match (fetched.rows, fetched.papers) {
        (Some([train, validation, test]), _) => {
            format!("{train} training, {validation} validation and {test} test rows")
        }
        (None, 0) => format!("{} files", fetched.new_files + fetched.kept_files),
        (None, papers) => format!("{papers} papers, {} accepted", fetched.accepted),
    };
    console::print(format_args!("{}: {content}", fetched.path.display()))?;
    Ok(ExitCode::SUCCESS)
}
