//! Warnings and errors on standard error, summed up when they repeat.

use std::fmt::Display;
use std::process::ExitCode;

use paper_corpus::{Error, PassedOver, Place, Repaired};
use rustc_hash::FxHashMap;

use super::console;

/// How many of a kind are said in full, and how many if each says something new.
const SAID_IN_FULL: usize = 3;
const SAID_IF_NEW: usize = 5;
/// A summary names this many papers that were kept, and this many ordinary files. What was lost is all named.
const KEPT_NAMED: usize = 10;
const ORDINARY_NAMED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Level {
    /// About files that are no papers.
    Note,
    /// About a paper that was read.
    Doubt,
    /// About something that may be a paper, and was not read.
    Loss,
    Error,
}

/// Messages that differ only in their places, numbers and quoted words.
struct Kind {
    level: Level,
    said: Vec<String>,
    /// The rest: how many, where, and the words that they quote.
    more: usize,
    places: Vec<(Place, Option<usize>)>,
    quoted: Vec<String>,
}

/// Says what a command has to say of its input. What is left to sum up is said when it is dropped.
#[derive(Default)]
pub(super) struct Log {
    kinds: Vec<Kind>,
    by_shape: FxHashMap<(Level, String), usize>,
    lines: Vec<(Level, String)>,
    failures: usize,
}

impl Log {
    /// A warning that is not repeated.
    pub fn warn(&mut self, line: impl Display) {
        self.say(Level::Doubt, line.to_string());
    }

    /// A warning about a paper, or a place in a file, that was read all the same.
    pub fn doubt(&mut self, about: Place, cause: &str) {
        self.add(Level::Doubt, about, cause);
    }

    pub fn note(&mut self, about: Place, cause: &str) {
        self.add(Level::Note, about, cause);
    }

    pub fn lose(&mut self, about: Place, cause: &str) {
        self.add(Level::Loss, about, cause);
    }

    pub fn pass_over(&mut self, passed: &PassedOver) {
        let level = if passed.is_ordinary() { Level::Note } else { Level::Loss };
        self.add(level, passed.place.clone(), &format!("passed over: {}", passed.reason));
    }

    pub fn fail(&mut self, error: &Error) {
        let message = error.to_string();
        match error {
            Error::Io { place, .. } | Error::Invalid { place, .. } | Error::Limit { place, .. } => {
                self.fail_at(place.clone(), message.strip_prefix(&format!("{place}: ")).unwrap_or(&message));
            }
            _ => {
                self.failures += 1;
                self.say(Level::Error, message);
            }
        }
    }

    pub fn fail_at(&mut self, place: Place, cause: &str) {
        self.failures += 1;
        self.add(Level::Error, place, cause);
    }

    /// What was read, once each repair has been named.
    pub fn repaired<T>(&mut self, read: paper_corpus::Result<Repaired<T>>) -> paper_corpus::Result<T> {
        let Repaired { value, repairs, .. } = read?;
        repairs.into_iter().for_each(|repair| self.doubt(repair.place, &repair.what));
        self.sum_up();
        Ok(value)
    }

    pub fn failures(&self) -> usize {
        self.failures
    }

    pub fn status(&self) -> ExitCode {
        if self.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    /// Every warning and error so far, as it was said.
    pub fn warnings(&mut self) -> Vec<String> {
        self.said_at(&[Level::Doubt, Level::Loss, Level::Error])
    }

    /// Those of them that are about what was not read.
    pub fn losses(&mut self) -> Vec<String> {
        self.said_at(&[Level::Loss, Level::Error])
    }

    fn said_at(&mut self, levels: &[Level]) -> Vec<String> {
        self.sum_up();
        self.lines.iter().filter(|(level, _)| levels.contains(level)).map(|(_, line)| line.clone()).collect()
    }

    fn say(&mut self, level: Level, line: String) {
        match level {
            Level::Note => console::note(format_args!("note: {line}")),
            Level::Doubt | Level::Loss => console::warn(&line),
            Level::Error => console::error(&line),
        }
        self.lines.push((level, line));
    }

    fn add(&mut self, level: Level, place: Place, cause: &str) {
        let index = *self.by_shape.entry((level, shape(cause))).or_insert(self.kinds.len());
        if index == self.kinds.len() {
            self.kinds.push(Kind {
                level,
                said: Vec::new(),
                more: 0,
                places: Vec::new(),
                quoted: Vec::new(),
            });
        }
        let kind = &mut self.kinds[index];
        let is_new = quoted(cause).is_some() && kind.said.iter().all(|said| quoted(said) != quoted(cause));
        let room = if level == Level::Note {
            1
        } else if is_new {
            SAID_IF_NEW
        } else {
            SAID_IN_FULL
        };
        if kind.said.len() < room {
            kind.said.push(cause.to_owned());
            return self.say(level, format!("{place}: {cause}"));
        }
        kind.count(place, quoted(cause).filter(|_| is_new));
    }

    /// Says what has been held back.
    pub fn sum_up(&mut self) {
        self.by_shape.clear();
        for kind in std::mem::take(&mut self.kinds).into_iter().filter(|kind| kind.more > 0) {
            self.say(kind.level, kind.summary());
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.sum_up();
    }
}

impl Kind {
    fn count(&mut self, place: Place, quoted: Option<&str>) {
        self.more += 1;
        if self.quoted.len() < KEPT_NAMED && !self.quoted.iter().any(|known| Some(&**known) == quoted) {
            self.quoted.extend(quoted.map(str::to_owned));
        }
        let most = match self.level {
            Level::Note => ORDINARY_NAMED,
            Level::Doubt => KEPT_NAMED,
            Level::Loss | Level::Error => usize::MAX,
        };
        let is_next = |(first, last): &&mut (Place, Option<usize>)| {
            first.path == place.path && place.line.is_some() && last.map(|last| last + 1) == place.line
        };
        if let Some((_, last)) = self.places.last_mut().filter(is_next) {
            *last = place.line;
        } else if self.places.len() < most {
            self.places.push((place.clone(), place.line));
        }
    }

    /// As in: and 90 more like "no abstract found": a.csv:5-93, 95, b.md
    fn summary(&self) -> String {
        let mut named = 0;
        let mut above = None;
        let mut places = Vec::new();
        for (first, last) in &self.places {
            let is_same_file = above.replace(&first.path) == Some(&first.path);
            let start = first
                .line
                .filter(|_| is_same_file)
                .map_or_else(|| first.to_string(), |line| line.to_string());
            let length = last.unwrap_or(0) - first.line.unwrap_or(0) + 1;
            places.push(if length > 1 { format!("{start}-{}", last.unwrap_or(0)) } else { start });
            named += length;
        }
        places.extend((named < self.more).then(|| "…".to_owned()));
        let also = if self.quoted.is_empty() {
            String::new()
        } else {
            format!(" (of `{}`)", self.quoted.join("`, `"))
        };
        let example = without_place(&self.said[0]);
        format!(
            "and {} more like \"{}\"{also}: {}",
            self.more,
            example.split("; ").next().unwrap_or(example),
            places.join(", ")
        )
    }
}

/// A paper's warning may begin with the file or the line that it is about.
fn without_place(cause: &str) -> &str {
    cause
        .split_once(": ")
        .filter(|(start, _)| start.contains(['.', '/', ':']))
        .map_or(cause, |(_, rest)| rest)
}

fn quoted(cause: &str) -> Option<&str> {
    cause.split('`').skip(1).step_by(2).take(2).last()
}

/// The first words, less what is quoted and all numbers.
fn shape(cause: &str) -> String {
    let unquoted: String = without_place(cause).split('`').step_by(2).collect();
    let words = unquoted.split_whitespace().filter(|word| !word.contains(|c: char| c.is_numeric()));
    Vec::from_iter(words.take(5)).join(" ")
}
