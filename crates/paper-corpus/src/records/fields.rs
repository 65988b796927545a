//! A JSON object or a table's row as a paper, whatever its fields are called.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::decision;
use crate::{Paper, Section, Split};

type Result<T> = std::result::Result<T, String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Id,
    Section(Section),
    Decision,
    Year,
    Split,
}

/// Names in lower case, with only letters and digits. Of two that a record has, the earlier serves.
#[rustfmt::skip]
const NAMES: &[(Field, &[&str])] = &[
    (Field::Id, &[
        "id", "paperid", "submissionid", "arxivid", "docid", "forum", "filename", "file", "paper", "key",
    ]),
    (Field::Section(Section::Title), &["title", "papertitle", "submissiontitle"]),
    (Field::Section(Section::Authors), &["authors", "author", "authornames", "authorlist"]),
    (Field::Section(Section::Abstract), &["abstract", "paperabstract", "abstracttext"]),
    (Field::Section(Section::Introduction), &["introduction", "intro"]),
    (Field::Section(Section::RelatedWork), &["relatedwork", "relatedworks"]),
    (Field::Section(Section::Methods), &["methods", "method"]),
    (Field::Section(Section::Conclusion), &["conclusion", "conclusions"]),
    (Field::Decision, &[
        "accepted", "isaccepted", "accept", "decision", "finaldecision", "paperdecision", "label", "outcome",
        "status",
    ]),
    (Field::Year, &["year"]),
    (Field::Split, &["split"]),
];

const SPLITS: [(Split, &[&str]); 3] = [
    (Split::Train, &["train", "training"]),
    (Split::Validation, &["validation", "valid", "val", "dev"]),
    (Split::Test, &["test", "testing"]),
];

impl Field {
    /// The field that a key or a column stands for, and the name's rank among that field's.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        // "Author(s)" and "Decision (0/1)" carry a note.
        let name = name.split(['(', '[']).next().filter(|name| name.len() < 40)?;
        let plain = letters_and_digits(name);
        NAMES
            .iter()
            .find_map(|&(field, names)| Some((field, names.iter().position(|known| *known == plain)?)))
    }
}

/// What is left to compare when case, spacing and punctuation do not count.
pub(crate) fn letters_and_digits(text: &str) -> String {
    text.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The values of one record that mean something here.
pub(crate) struct Fields(Vec<(Field, usize, Value)>);

impl Fields {
    pub fn new(members: impl IntoIterator<Item = (impl AsRef<str>, Value)>) -> Result<Self> {
        let mut known: Vec<(Field, usize, Value)> = Vec::new();
        for (name, value) in members {
            let Some((field, rank)) = Field::named(name.as_ref()) else { continue };
            match known.iter_mut().find(|(other, ..)| *other == field) {
                None => known.push((field, rank, value)),
                Some(old) if rank < old.1 => *old = (field, rank, value),
                Some(old) if rank == old.1 && value != old.2 => {
                    return Err(format!("`{}` is given twice, with different values", name.as_ref()));
                }
                Some(_) => {}
            }
        }
        Ok(Self(known))
    }

    pub fn of_object(value: Value) -> Result<Self> {
        match value {
            Value::Object(members) => Self::new(members),
            other => Err(format!("expected a JSON object, found {}", kind(&other))),
        }
    }

    pub fn has(&self, field: Field) -> bool {
        self.0.iter().any(|(other, ..)| *other == field)
    }

    pub fn retain(&mut self, keep: impl Fn(Field) -> bool) {
        self.0.retain(|(field, ..)| keep(*field));
    }

    pub fn has_a_section(&self) -> bool {
        Section::ALL.into_iter().any(|section| self.has(Field::Section(section)))
    }

    /// The bytes of text in a table's row.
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

    /// A single value as trimmed text; empty if absent.
    pub fn text(&mut self, field: Field) -> Result<String> {
        match self.take(field) {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.trim().to_owned()),
            value @ (Value::Bool(_) | Value::Number(_)) => Ok(value.to_string()),
            other => Err(format!("`{}` must be a single value, not {}", self.name(field), kind(&other))),
        }
    }

    /// The paper, whose id is empty if the record gives none.
    pub fn into_paper(mut self) -> Result<Paper> {
        let mut paper = Paper::new(self.text(Field::Id)?);
        for section in Section::ALL {
            paper.set_section(section, items(section, self.take(Field::Section(section)))?);
        }
        paper.accepted = decision::parse(&self.text(Field::Decision)?)
            .map_err(|cause| format!("`{}`: {cause}", self.name(Field::Decision)))?;
        paper.year = optional(&self.text(Field::Year)?, year, "`year` must be a year such as 2021")?;
        paper.split =
            optional(&self.text(Field::Split)?, split, "`split` must be train, validation or test")?;
        Ok(paper)
    }
}

pub(crate) const MISSING_ID: &str = "the paper has no `id`";

impl<'de> Deserialize<'de> for Paper {
    /// Reads a corpus line, in which a section is a list, one string, or absent.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Fields::of_object(Value::deserialize(deserializer)?)
            .and_then(Fields::into_paper)
            .and_then(|paper| if paper.id.is_empty() { Err(MISSING_ID.into()) } else { Ok(paper) })
            .map_err(serde::de::Error::custom)
    }
}

/// A list is already segmented, and stays as it is. One string is raw text.
fn items(section: Section, value: Value) -> Result<Vec<String>> {
    let wrong =
        |found: &Value| format!("`{section}` must be a string or a list of strings; found {}", kind(found));
    match (value, section) {
        (Value::Null, _) => Ok(Vec::new()),
        (Value::String(text), _) if section != Section::Title && decision::is_blank(&text) => Ok(Vec::new()),
        (Value::String(text), _) => Ok(section.items_in(&text)),
        (Value::Array(list), _) => {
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
            Ok(items)
        }
        (other, _) => Err(wrong(&other)),
    }
}

fn optional<T>(text: &str, parse: fn(&str) -> Option<T>, rule: &str) -> Result<Option<T>> {
    if decision::is_blank(text) {
        return Ok(None);
    }
    parse(text).map(Some).ok_or_else(|| format!("{rule}, not `{text:.60}`"))
}

/// Spreadsheets also write 2021 as `2021.0` and `2,021`.
fn year(text: &str) -> Option<u16> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros)).unwrap_or(text);
    let digits = whole.replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "");
    digits.parse().ok().filter(|year| (1000..=9999).contains(year) || digits == whole)
}

pub(crate) fn split(text: &str) -> Option<Split> {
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
