//! Tables with a title and notes, for a terminal or as Markdown.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use paper_corpus::{Place, terminal_text, write_atomically};
use serde::Serialize;

use crate::table::{Grid, escaped};
use crate::{Error, Result};

pub(crate) const SYNTHETIC: &str = "Synthetic data: these figures say nothing about real papers.";

pub(crate) struct Page {
    pub title: String,
    pub method: String,
    pub synthetic: bool,
    /// One with nothing but its heads is left out.
    pub grids: Vec<Grid>,
    pub notes: Vec<String>,
}

impl Page {
    pub fn markdown(&self) -> String {
        let notes: Vec<_> = self.notes.iter().map(|note| format!("- {}", escaped(note))).collect();
        let mut blocks = vec![format!("### {}", escaped(&self.title)), escaped(&self.method)];
        blocks.extend(self.synthetic.then(|| format!("**{SYNTHETIC}**")));
        blocks.extend(self.filled().map(Grid::markdown));
        blocks.push(notes.join("\n"));
        blocks.join("\n\n") + "\n"
    }

    fn filled(&self) -> impl Iterator<Item = &Grid> {
        self.grids.iter().filter(|grid| !grid.is_empty())
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.title, self.method)?;
        if self.synthetic {
            write!(f, "\n{SYNTHETIC}")?;
        }
        self.filled().try_for_each(|grid| write!(f, "\n\n{grid}"))?;
        writeln!(f)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{}", bullet(note)))
    }
}

/// Writes `name.json`, and each text under its ending, unless one of them would replace something else.
pub(crate) fn write_report(
    folder: &Path,
    name: &str,
    report: &impl Serialize,
    texts: impl IntoIterator<Item = (&'static str, String)>,
) -> Result<Vec<PathBuf>> {
    let path_of = |ending| folder.join(format!("{name}.{ending}"));
    let json =
        serde_json::to_string_pretty(report).map_err(|cause| Error::io(path_of("json"))(cause.into()))?;
    let texts = [("json", json + "\n")].into_iter().chain(texts);
    let files = Vec::from_iter(texts.map(|(ending, text)| (path_of(ending), text)));
    if let Some((path, _)) = files.iter().find(|(path, text)| !may_replace(path, text)) {
        let cause = "this file is no earlier report, so it is not replaced; move it, or name another folder. The runs are kept";
        return Err(Error::invalid(Place::file(path), cause));
    }
    files.iter().try_for_each(|(path, text)| write_atomically(path, |out| out.write_all(text.as_bytes())))?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// Every report of one kind opens with the same title, key or tag.
fn may_replace(path: &Path, report: &str) -> bool {
    const OPENING_BYTES: u64 = 12;
    let mut opening = Vec::new();
    if !path.is_file() {
        return true;
    }
    let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
    read.is_ok() && report.as_bytes().starts_with(&opening)
}

pub(crate) fn listed_rounds(rounds: &[usize]) -> String {
    let numbers: Vec<_> = rounds.iter().map(ToString::to_string).collect();
    format!("{} {}", if rounds.len() == 1 { "round" } else { "rounds" }, numbers.join(", "))
}

pub(crate) fn runs_missing(count: usize) -> String {
    format!("{count} {} missing", if count == 1 { "run" } else { "runs" })
}

/// A note as a list item, broken between words to fit a terminal.
fn bullet(note: &str) -> String {
    const WIDTH: usize = 100;
    let mut text = "-".to_owned();
    let mut column = 1;
    for word in note.split(' ') {
        let length = 1 + word.chars().count();
        if column + length > WIDTH {
            text.push_str("\n ");
            column = 1;
        }
        text.extend([" ", word]);
        column += length;
    }
    text
}

/// A name must not break a line, steer a terminal, or hold what XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    terminal_text(&text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}"))
}
