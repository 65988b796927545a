//! The names of a record's fields, and how their values are read.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::decision::{Decision, Decisions, is_blank};
use super::error::RecordError;
use super::ratings;
use crate::prose::letters_and_digits;
use crate::{Paper, Score, Section, Split};

type Result<T> = std::result::Result<T, RecordError>;

/// What a key or a column can mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// [`Paper::id`].
    Id,
    /// The text of a section.
    Section(Section),
    /// [`Paper::accepted`].
    Decision,
    /// [`Paper::year`].
    Year,
    /// [`Paper::split`].
    Split,
    /// [`Paper::score`].
    Score,
}

/// These two need not hold a decision and a year, so a value that is none is no fault.
const VENUE: &str = "venue";
const PUBLICATION_YEAR: &str = "publicationyear";

/// Names in lower case, with only letters and digits. Of two that a record has, the earlier serves.
#[rustfmt::skip]
const NAMES: &[(Field, &[&str])] = &[
    (Field::Id, &[
        "id", "paperid", "submissionid", "arxivid", "docid", "forum", "filename", "file", "paper", "key",
    ]),
    (Field::Section(Section::Title), &["title", "papertitle", "submissiontitle", "articletitle"]),
    (Field::Section(Section::Authors), &["authors", "author", "authornames", "authorlist"]),
    (Field::Section(Section::Abstract), &["abstract", "paperabstract", "abstracttext", "abstractnote"]),
    (Field::Section(Section::Introduction), &["introduction", "intro"]),
    (Field::Section(Section::RelatedWork), &["relatedwork", "relatedworks"]),
    (Field::Section(Section::Methods), &["methods", "method"]),
    (Field::Section(Section::Conclusion), &["conclusion", "conclusions"]),
    (Field::Decision, &[
        "accepted", "isaccepted", "accept", "decision", "finaldecision", "paperdecision", "label", "outcome",
        "status", VENUE,
    ]),
    (Field::Year, &["year", PUBLICATION_YEAR]),
    (Field::Split, &["split"]),
    (Field::Score, &[
        "score", "meanscore", "averagescore", "avgscore", "reviewscore", "overallscore", "meanrating", "averagerating",
        "avgrating", "scores", "reviewscores", "rating", "ratings",
    ]),
];

const SPLITS: [(Split, &[&str]); 3] = [
    (Split::Train, &["train", "training"]),
    (Split::Validation, &["validation", "valid", "val", "dev"]),
    (Split::Test, &["test", "testing"]),
];

impl Field {
    /// The field that a key or a column stands for, whatever its case and punctuation.
    pub fn named(name: &str) -> Option<Self> {
        Self::ranked(name).map(|(field, _)| field)
    }

    /// The field, and the name's rank among that field's.
    fn ranked(name: &str) -> Option<(Self, usize)> {
        // "Author(s)" and "Decision (0/1)" carry a note.
        let name = name.split(['(', '[']).next().filter(|name| name.len() < 40)?;
        let plain = letters_and_digits(name);
        // Each reviewer may have a column: "Score 1", "Score 2".
        let unnumbered = plain.trim_end_matches(|mark: char| mark.is_ascii_digit());
        let plain = if ["score", "rating"].contains(&unnumbered) { unnumbered } else { &plain };
        NAMES
            .iter()
            .find_map(|&(field, names)| Some((field, names.iter().position(|known| *known == plain)?)))
    }
}

/// The values of one record that are [`Field`]s of a paper.
#[derive(Debug, Clone)]
pub struct Record(Vec<(Field, usize, Value)>);

impl Record {
    /// Keeps the members whose names are known. Of two names for one field, the more usual serves.
    ///
    /// # Errors
    /// If one name has two different values.
    pub fn new(members: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Value>)>) -> Result<Self> {
        let mut known: Vec<(Field, usize, Value)> = Vec::new();
        for (name, value) in members {
            let Some((field, rank)) = Field::ranked(name.as_ref()) else { continue };
            let value = value.into();
            match known.iter_mut().find(|(other, ..)| *other == field) {
                None => known.push((field, rank, value)),
                Some(old) if rank < old.1 => *old = (field, rank, value),
                Some(old) if rank == old.1 && field == Field::Score => match &mut old.2 {
                    Value::Array(ratings) => ratings.push(value),
                    first => *first = Value::Array(vec![first.take(), value]),
                },
                Some(old) if rank == old.1 && value != old.2 => {
                    return Err(RecordError(format!(
                        "`{}` is given twice, with different values",
                        name.as_ref()
                    )));
                }
                Some(_) => {}
            }
        }
        Ok(Self(known))
    }

    /// The record of a JSON object's members.
    ///
    /// # Errors
    /// As [`Record::new`], or if the value is no object.
    pub fn of_object(value: Value) -> Result<Self> {
        match value {
            Value::Object(members) => Self::new(members),
            other => Err(RecordError(format!("expected a JSON object, found {}", kind(&other)))),
        }
    }

    /// Whether the record names this field, even with no value.
    pub fn has(&self, field: Field) -> bool {
        self.0.iter().any(|(other, ..)| *other == field)
    }

    /// Forgets the fields that `keep` refuses.
    pub fn retain(&mut self, keep: impl Fn(Field) -> bool) {
        self.0.retain(|(field, ..)| keep(*field));
    }

    /// The bytes of those values that are single strings.
    pub fn text_bytes(&self) -> usize {
        self.0.iter().filter_map(|(.., value)| value.as_str()).map(str::len).sum()
    }

    /// What the record calls `field`, in lower case.
    fn name(&self, field: Field) -> &'static str {
        let rank = self.0.iter().find(|(other, ..)| *other == field).map_or(0, |found| found.1);
        NAMES.iter().find(|(other, _)| *other == field).map_or("", |(_, names)| names[rank])
    }

    fn take(&mut self, field: Field) -> Value {
        self.0.iter_mut().find(|(other, ..)| *other == field).map(|found| found.2.take()).unwrap_or_default()
    }

    /// Takes a single value out, as trimmed text; empty if absent.
    ///
    /// # Errors
    /// If the value is a list or an object.
    pub fn take_text(&mut self, field: Field) -> Result<String> {
        match self.take(field) {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.trim().to_owned()),
            value @ (Value::Bool(_) | Value::Number(_)) => Ok(value.to_string()),
            other => Err(RecordError(format!(
                "`{}` must be a single value, not {}",
                self.name(field),
                kind(&other)
            ))),
        }
    }

    /// Whether the decision is under `venue`, which may as well hold a journal's name.
    pub fn is_decided_by_venue(&self) -> bool {
        self.name(Field::Decision) == VENUE
    }

    /// Takes the decision out, so that [`into_paper`](Self::into_paper) leaves the paper unlabelled.
    ///
    /// # Errors
    /// If its value has no meaning in `decisions`.
    pub fn take_decision(&mut self, decisions: &Decisions) -> Result<Option<Decision>> {
        let text = self.take_text(Field::Decision)?;
        let read =
            if self.is_decided_by_venue() { decisions.read_venue(&text) } else { decisions.read(&text) };
        read.map_err(|cause| RecordError(format!("`{}`: {cause}", self.name(Field::Decision))))
    }

    /// Takes the score out: a number, or the mean of a list of them.
    ///
    /// # Errors
    /// If its value is anything else.
    pub fn take_score(&mut self) -> Result<Option<Score>> {
        let value = self.take(Field::Score);
        let ratings = ratings::in_value(&value).ok_or_else(|| {
            let shown = value.to_string();
            RecordError(format!(
                "`{}` must be a number or a list of numbers, not {shown:.60}",
                self.name(Field::Score)
            ))
        })?;
        Ok(Score::mean_of(&ratings))
    }

    /// The paper, whose id is empty if the record gives none. A `score` that is no number may mean anything, and is
    /// left out; [`take_score`](Self::take_score) says why.
    ///
    /// # Errors
    /// If a value does not fit its field.
    pub fn into_paper(mut self) -> Result<Paper> {
        let mut paper = Paper::new(self.take_text(Field::Id)?);
        for section in Section::ALL {
            paper = with_section(paper, section, self.take(Field::Section(section)))?;
        }
        paper.accepted = match self.take_decision(&Decisions::default()) {
            Err(_) if self.is_decided_by_venue() => None,
            decision => decision?.and_then(Decision::label),
        };
        paper.score = self.take_score().unwrap_or_default();
        let stated = self.take_text(Field::Year);
        paper.year = match stated.and_then(|text| optional(&text, year, "`year` must be a year such as 2021"))
        {
            Err(_) if self.name(Field::Year) == PUBLICATION_YEAR => None,
            year => year?,
        };
        paper.split =
            optional(&self.take_text(Field::Split)?, split, "`split` must be train, validation or test")?;
        Ok(paper)
    }
}

impl<'de> Deserialize<'de> for Paper {
    /// Reads a corpus line, in which a section is a list, one string, or absent.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Record::of_object(Value::deserialize(deserializer)?)
            .and_then(Record::into_paper)
            .and_then(|paper| {
                if paper.id.is_empty() { Err(RecordError("the paper has no `id`".into())) } else { Ok(paper) }
            })
            .map_err(serde::de::Error::custom)
    }
}

/// A list is already segmented, and stays as it is. One string is raw text.
fn with_section(mut paper: Paper, section: Section, value: Value) -> Result<Paper> {
    let wrong = |found: &Value| {
        RecordError(format!("`{section}` must be a string or a list of strings; found {}", kind(found)))
    };
    match value {
        Value::Null => Ok(paper),
        Value::String(text) if section != Section::Title && is_blank(&text) => Ok(paper),
        Value::String(text) => Ok(paper.with_text(section, &text)),
        Value::Array(list) => {
            let mut items = Vec::with_capacity(list.len());
            for mut item in list {
                if let Some(name) = item.get_mut("name").filter(|_| section == Section::Authors) {
                    item = name.take();
                }
                match item {
                    Value::String(text) => items.push(text),
                    other => return Err(wrong(&other)),
                }
            }
            paper.set_section(section, items);
            Ok(paper)
        }
        other => Err(wrong(&other)),
    }
}

fn optional<T>(text: &str, parse: fn(&str) -> Option<T>, rule: &str) -> Result<Option<T>> {
    if is_blank(text) {
        return Ok(None);
    }
    parse(text).map(Some).ok_or_else(|| RecordError(format!("{rule}, not `{text:.60}`")))
}

/// Spreadsheets also write 2021 as `2021.0` and `2,021`.
fn year(text: &str) -> Option<u16> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros)).unwrap_or(text);
    let digits = whole.replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "");
    digits.parse().ok().filter(|year| (1000..=9999).contains(year) || digits == whole)
}

fn split(text: &str) -> Option<Split> {
    let spelt = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(text));
    SPLITS.into_iter().find(|(_, names)| spelt(names)).map(|(split, _)| split)
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}
