//! Finding out before an hour's work, and not after it, that its result cannot be saved or would cost a file.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use paper_corpus::{Claim, Draft};
use paper_text::is_standard_stream;
use same_file::Handle;

use super::console::{self, Failure, WrongCall};

/// What a command writes. An existing file is replaced only by another of its kind.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Rater,
    Linker,
    Page,
    CitationPage,
}

/// Reads an output's name. Written to by name, standard output would be replaced if it is a file.
pub(super) fn output_path() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    use clap::builder::TypedValueParser;

    let is_stdout =
        |path: &PathBuf| ["/dev/stdout", "/dev/fd/1"].iter().any(|name| path.as_os_str() == *name);
    clap::builder::PathBufValueParser::new().map(move |path| if is_stdout(&path) { "-".into() } else { path })
}

pub(super) fn refusal(option: &str, out: &Path, cause: &str) -> WrongCall {
    WrongCall(format!("{option} {}: {cause}", out.display()))
}

/// Refuses what cannot be one file. If it is standard output, the command's report goes to standard error.
pub(super) fn check_file(option: &str, out: &Path) -> Result<(), WrongCall> {
    if is_standard_stream(out) {
        console::reserve_standard_output();
    } else if out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(refusal(option, out, "it is a folder; name a file"));
    }
    Ok(())
}

pub(super) fn check_folder(option: &str, out: &Path) -> Result<(), WrongCall> {
    if is_standard_stream(out) {
        Err(refusal(option, out, "several files are written, so name a folder"))
    } else if out.exists() && !out.is_dir() {
        Err(refusal(option, out, "it is a file; name a folder"))
    } else {
        Ok(())
    }
}

/// Takes `out` for this run, unless writing a file of this `kind` there would lose another.
pub(super) fn claim(option: &str, out: &Path, kind: Kind, inputs: &[&PathBuf]) -> Result<Claim, Failure> {
    check_file(option, out)?;
    let claim = Claim::of(out)?;
    let refuse = |cause: &str| Err(refusal(option, out, cause).into());
    if is_standard_stream(out) {
        if io::stdout().is_terminal() && !matches!(kind, Kind::Page | Kind::CitationPage) {
            return refuse("a model is not written to a terminal; redirect it");
        }
    } else if let Some(old) = ordinary_file(out) {
        if inputs.iter().any(|input| input_file(input).as_ref() == Some(&old)) {
            return refuse("that would replace an input; name another file");
        }
        if !kind.may_replace(old.as_file()).map_err(crate::Error::io(out))? {
            return refuse(&format!(
                "that would replace a file that is not {}; name another, or delete it first",
                kind.name()
            ));
        }
    } else if out.is_file() {
        return refuse("the file there cannot be read, so it is not replaced");
    }
    drop(Draft::of(out)?);
    Ok(claim)
}

/// Refuses to read standard input twice, and to print into an input, as `>>` would.
pub(super) fn check_inputs(inputs: &[&PathBuf]) -> Result<(), WrongCall> {
    if inputs.iter().filter(|input| is_standard_stream(input)).count() > 1 {
        return Err(WrongCall("standard input (`-`) can be read only once".into()));
    }
    let has_content =
        |stream: &Handle| stream.as_file().metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let Some(output) = Handle::stdout().ok().filter(has_content) else { return Ok(()) };
    match inputs.iter().find(|input| input_file(input).as_ref() == Some(&output)) {
        Some(input) => Err(WrongCall(format!(
            "{}: the output would be added to this input; redirect it elsewhere",
            input.display()
        ))),
        None => Ok(()),
    }
}

fn ordinary_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn input_file(path: &Path) -> Option<Handle> {
    if is_standard_stream(path) { Handle::stdin().ok() } else { ordinary_file(path) }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Rater => "a model from `paperlens train`",
            Self::Linker => "a model from `paperlens cite train`",
            Self::Page => "a web page from `paperlens rate`",
            Self::CitationPage => "a web page from `paperlens cite check`",
        }
    }

    /// An empty file may go, and so may a damaged one of this kind.
    fn may_replace(self, mut old: &File) -> io::Result<bool> {
        let mut start = Vec::new();
        old.by_ref().take(1024).read_to_end(&mut start)?;
        let has = |bytes: &[u8], part: &str| String::from_utf8_lossy(bytes).contains(part);
        let task = match self {
            _ if start.is_empty() => return Ok(true),
            Self::Page => return Ok(has(&start, "<title>Paperlens ratings</title>")),
            Self::CitationPage => return Ok(has(&start, "<title>Paperlens citation check</title>")),
            Self::Rater => "rating",
            Self::Linker => "citation linking",
        };
        let Some((length, _)) = start.split_first_chunk().filter(|(_, rest)| rest.starts_with(MODEL_START))
        else {
            return Ok(false);
        };
        // The task is in the header, which is JSON within JSON.
        old.take(u64::from_le_bytes(*length).min(LONGEST_HEADER)).read_to_end(&mut start)?;
        Ok(has(&start, &format!(r#"\"task\":\"{task}\""#)) || !has(&start, r#"\"task\":\""#))
    }
}

const MODEL_START: &[u8] = br#"{"__metadata__":{"paperlens":"#;
/// As safetensors has it.
const LONGEST_HEADER: u64 = 100_000_000;
