//! The file that a conversion writes, which costs the user no other.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use paper_text::is_standard_stream;
use serde_json::Value;

use super::papers::Admission;
use crate::read::expectation::is_same_file;
use crate::read::files::extension;
use crate::read::records::Source;
use crate::read::records::json::{self, Layout};
use crate::read::stream::Stream;
use crate::{Claim, Draft, Error, Limits, Paper, Place, Result, Section, terminal_json};

/// What a corpus line holds besides its sections. `segment --json` adds the last two.
const OTHER_KEYS: [&str; 7] = ["id", "accepted", "score", "year", "split", "warnings", "passed_over"];

pub(super) struct Output {
    path: PathBuf,
    claim: Claim,
    sink: Sink,
    /// The papers of the corpus that is to be replaced.
    old_ids: Vec<String>,
}

enum Sink {
    Plain(Draft),
    Gzip(Box<GzEncoder<Draft>>),
}

impl Output {
    pub fn begin<'a>(path: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<Self> {
        let refuse = |cause| Error::invalid(Place::file(path), cause);
        let claim = Claim::of(path)?;
        let mut old_ids = Vec::new();
        if path.is_file() && !is_standard_stream(path) {
            if inputs.any(|input| is_same_file(input, path)) {
                return Err(refuse("this is also an input; write the corpus to another file"));
            }
            let cause = "this file is no corpus as they are written here, so it is not replaced; name another, or \
                delete it first";
            old_ids = ids_of_written_corpus(path).ok_or_else(|| refuse(cause))?;
        }
        let draft = Draft::of(path)?;
        let sink = match extension(path).as_str() {
            "gz" => Sink::Gzip(GzEncoder::new(draft, Compression::default()).into()),
            _ => Sink::Plain(draft),
        };
        Ok(Self { path: path.into(), claim, sink, old_ids })
    }

    pub fn add(&mut self, paper: &Paper) -> Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Plain(draft) => draft,
            Sink::Gzip(encoder) => encoder,
        };
        let written = serde_json::to_string(paper).map_err(io::Error::from).and_then(|line| {
            writeln!(
                sink,
                "{}",
                if is_standard_stream(&self.path) { terminal_json(&line) } else { (&line).into() }
            )
        });
        written.map_err(|cause| Error::io(&self.path, cause))
    }

    /// Puts the corpus of the `written` papers in place. An old one that lay `among_inputs` was not read, on the
    /// belief that an earlier run made it of the same papers; returns those for which that did not hold.
    pub fn publish(self, written: &Admission, among_inputs: bool) -> Result<Vec<String>> {
        let refuse = |cause: String| Err(Error::invalid(Place::file(&self.path), cause));
        if written.is_empty() {
            return refuse("not written, as no paper could be read".into());
        }
        let old = self.old_ids.len();
        let lost = Vec::from_iter(self.old_ids.into_iter().filter(|id| among_inputs && !written.has(id)));
        if 2 * lost.len() > old {
            return refuse(format!(
                "this is also an input: {} of its {old} papers, such as `{}`, are in no other; write the corpus to \
                 another file",
                lost.len(),
                lost[0]
            ));
        }
        let draft = match self.sink {
            Sink::Plain(draft) => draft,
            Sink::Gzip(encoder) => encoder.finish().map_err(|cause| Error::io(&self.path, cause))?,
        };
        self.claim.confirm()?;
        draft.publish().map(|()| lost)
    }
}

/// `None` unless the file is empty or was written as a corpus. Someone's own records are not that: they have raw
/// text, or keys that a conversion would drop. The last line may be cut short.
fn ids_of_written_corpus(path: &Path) -> Option<Vec<String>> {
    let stream = Stream::open(path).ok()?;
    if !stream.head.is_empty() && !stream.head.starts_with(b"{") {
        return None;
    }
    let source = Source::new(stream.content(), path, Limits::default().text_bytes);
    let mut records = json::records(source, Layout::Lines).peekable();
    let mut ids = Vec::new();
    while let Some(record) = records.next() {
        match record.and_then(|record| record.parse()) {
            Ok((_, line)) => ids.push(id_of_written_line(&line)?.to_owned()),
            Err(_) if !ids.is_empty() && records.peek().is_none() => {}
            Err(_) => return None,
        }
    }
    Some(ids)
}

fn id_of_written_line(line: &Value) -> Option<&str> {
    let is_as_written =
        |(key, value): (&String, &Value)| match Section::ALL.iter().find(|section| section.name() == key) {
            Some(Section::Title) => value.is_string(),
            Some(_) => value.is_array(),
            None => OTHER_KEYS.contains(&key.as_str()),
        };
    let members = line.as_object()?;
    let sections = Section::ALL.iter().filter(|section| members.contains_key(section.name())).count();
    let is_whole = sections == Section::ALL.len() || members.len() == 1;
    line["id"].as_str().filter(|_| is_whole && members.iter().all(is_as_written))
}
