//! Decisions and scores kept apart from the papers, in a CSV, TSV or JSON file.

use std::path::{Path, PathBuf};

use paper_text::prose::letters_and_digits;
use paper_text::record::{Decision, Decisions, Field, Record};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::read::decode::preview;
use crate::read::files::{inner_extension, paper_id};
use crate::read::foreign::refuse_foreign;
use crate::read::records::Source;
use crate::read::records::header::Header;
use crate::read::records::json::{self, Layout};
use crate::read::records::openreview::{Note, flatten};
use crate::read::records::rows::rows;
use crate::read::stream::Stream;
use crate::{Error, Limits, Paper, Place, Result, Section, Segmented};

const TITLE: Field = Field::Section(Section::Title);
const NO_COLUMNS: &str =
    "no header row names the columns; a label file needs `id` (or `title`), and `decision` or `score`";

/// Decisions and scores by paper id or, where the file gives no ids, by title.
///
/// The file is a table with `id` and `decision` columns, a JSON object from id to decision, or JSON
/// records with those two keys, such as OpenReview's notes. A `score` may stand beside the decision or in its
/// place, and a `year` or a `split` is carried over with them.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    path: Option<PathBuf>,
    rows: Vec<Label>,
    by_key: FxHashMap<Key, usize>,
    warnings: Vec<String>,
}

#[derive(Debug, Clone)]
struct Label {
    place: Place,
    /// Its id or title, its score, its year and its split.
    row: Paper,
    decision: Option<Decision>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Key {
    Id(String),
    /// An id that is a file's name, without its folder and extensions.
    File(String),
    Title(String),
}

impl Labels {
    /// Reads a label file. Gzip is unpacked, and `-` is standard input.
    ///
    /// # Errors
    /// At the first row that is malformed, has an unknown decision, or contradicts an earlier one.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &Decisions::default())
    }

    /// [`Labels::read`], with other meanings for the decisions.
    ///
    /// # Errors
    /// As [`Labels::read`].
    pub fn read_with(path: impl AsRef<Path>, decisions: &Decisions) -> Result<Self> {
        let mut labels = Self { path: Some(path.as_ref().into()), ..Self::default() };
        let stream = Stream::open(path.as_ref())?;
        let path = &stream.path.clone();
        let invalid = |cause: &str| Error::invalid(Place::file(path), cause);
        refuse_foreign(&stream.head).map_err(invalid)?;
        let head = preview(&stream.head).map_err(invalid)?.into_owned();
        let source = Source::new(stream.content(), path, Limits::default().text_bytes);
        if head.trim().is_empty() {
            return Err(invalid("the file is empty"));
        }
        let named_json = ["json", "jsonl"].contains(&inner_extension(path).as_str());
        if let Some(layout) = json_layout(&head).or(named_json.then_some(Layout::Lines)) {
            json::records(source, layout).try_for_each(|record| labels.add_json(record?, decisions))?;
        } else {
            let names_a_paper = |fields: &[Field]| fields.contains(&Field::Id) || fields.contains(&TITLE);
            let header =
                Header::find(&head, |fields| fields.iter().copied().any(is_verdict) && names_a_paper(fields))
                    .or_else(|| {
                        Header::of_bare_labels(&head, |cell| matches!(decisions.read(cell), Ok(Some(_))))
                    })
                    .ok_or_else(|| invalid(NO_COLUMNS))?;
            for row in rows(source, header) {
                let row = row?;
                labels.warnings.extend(row.warnings);
                labels.add(row.fields, None, row.place, decisions)?;
            }
        }
        if labels.rows.iter().all(|label| label.decision.is_none() && label.row.score.is_none()) {
            return Err(invalid("the file holds no decisions and no scores"));
        }
        Ok(labels)
    }

    /// Doubts about the file, each with its place.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn add_json(&mut self, record: json::Record, decisions: &Decisions) -> Result<()> {
        let (key, mut value) = record.parse()?;
        self.warnings.extend(record.warnings);
        let note = flatten(&mut value);
        let fields = match value {
            Value::Object(members) => Record::new(members),
            decision => Record::new([("decision", decision)]),
        };
        let mut fields = fields.map_err(|cause| Error::invalid(record.place.clone(), cause))?;
        // A review's rating is one of several, and no paper's score.
        fields.retain(|field| note != Note::Reply || field != Field::Score);
        // Among a forum's notes, only one decides.
        if note != Note::No
            && (!(fields.has(Field::Decision) || fields.has(Field::Score))
                || (note == Note::Reply && fields.is_decided_by_venue()))
        {
            return Ok(());
        }
        self.add(fields, key, record.place, decisions)
    }

    fn add(
        &mut self,
        mut fields: Record,
        key: Option<String>,
        place: Place,
        decisions: &Decisions,
    ) -> Result<()> {
        let invalid = |cause| Error::invalid(place.clone(), cause);
        fields.retain(|field| field == TITLE || !matches!(field, Field::Section(_)));
        let id = key
            .map_or_else(|| fields.take_text(Field::Id), |key| Ok(key.trim().into()))
            .map_err(|cause| invalid(cause.to_string()))?;
        let about = if id.is_empty() { String::new() } else { format!("paper `{id}`: ") };
        let decision = fields.take_decision(decisions).map_err(|cause| invalid(format!("{about}{cause}")))?;
        let score = fields.take_score().unwrap_or_else(|cause| {
            self.warnings.push(format!("{place}: {about}left without a score: {cause}"));
            None
        });
        let mut row = fields.into_paper().map_err(|cause| invalid(format!("{about}{cause}")))?;
        row.id = id;
        row.score = score;
        let key = match (row.id.as_str(), letters_and_digits(&row.title)) {
            ("", title) if title.is_empty() && decision.is_none() => {
                self.warnings
                    .push(format!("{place}: the row has no id, title or decision, and is passed over"));
                return Ok(());
            }
            ("", title) if title.is_empty() => {
                return Err(invalid("the label has no `id` and no `title`".into()));
            }
            ("", title) => Key::Title(title),
            (id, _) => Key::Id(id.into()),
        };
        if let Some(first) = self.by_key.get(&key).map(|&index| &self.rows[index]) {
            if (first.decision, first.row.split) == (decision, row.split) {
                if first.row.score != row.score {
                    self.warnings.push(format!("{place}: {about}the score at {} differs, and is the one kept; give a paper's ratings in one row", first.place));
                }
                return Ok(());
            }
            return Err(invalid(format!("`{}` is labelled otherwise at {}", name(&row), first.place)));
        }
        if let Some(file) = file_id(&row.id) {
            self.by_key.entry(Key::File(file)).or_insert(self.rows.len());
        }
        self.by_key.insert(key, self.rows.len());
        self.rows.push(Label { place, row, decision });
        Ok(())
    }

    /// Gives a paper its label, if there is one for it, and returns which row served.
    pub(crate) fn apply(&self, read: &mut Segmented) -> Option<usize> {
        let paper = &mut read.paper;
        let keys = [
            Key::Id(paper.id.clone()),
            Key::File(paper.id.clone()),
            Key::Title(letters_and_digits(&paper.title)),
        ];
        let index = *keys.iter().find_map(|key| self.by_key.get(key))?;
        let Label { place, row, decision } = &self.rows[index];
        if let Some(decision) = *decision {
            if paper.accepted.is_some() && paper.accepted != decision.label() {
                read.warnings.push(format!("the label at {place} replaces the paper's own, which differs"));
            }
            paper.accepted = decision.label();
            read.decision = Some(decision);
        }
        paper.score = row.score.or(paper.score);
        paper.year = row.year.or(paper.year);
        paper.split = row.split.or(paper.split);
        Some(index)
    }

    /// Each row's id or title, in the file's order.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|label| name(&label.row))
    }

    /// The ids of the papers that may be meant.
    pub(crate) fn ids(&self) -> FxHashSet<String> {
        self.rows
            .iter()
            .flat_map(|Label { row, .. }| [Some(row.id.clone()), file_id(&row.id)])
            .flatten()
            .collect()
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

fn is_verdict(field: Field) -> bool {
    matches!(field, Field::Decision | Field::Score)
}

fn name(row: &Paper) -> &str {
    if row.id.is_empty() { &row.title } else { &row.id }
}

/// `papers/a.tex` names the paper `a`, and a spreadsheet's `7.0` the paper `7`.
fn file_id(id: &str) -> Option<String> {
    if let Some(whole) = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()) {
        return Some(whole.into());
    }
    let name = id
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .filter(|name| !name.trim_matches('.').is_empty())?;
    Some(paper_id(name.as_ref())).filter(|file| file != id)
}

/// An object that has no decision among its own keys is keyed by id, whatever its values are.
fn json_layout(head: &str) -> Option<Layout> {
    let layout = Layout::of(head)?;
    let first = serde_json::Deserializer::from_str(head).into_iter::<serde_json::Map<String, Value>>().next();
    let is_record = match first {
        Some(Ok(members)) => {
            members.keys().any(|key| key == "content" || Field::named(key).is_some_and(is_verdict))
        }
        _ => false,
    };
    let starts_with_a_field =
        Layout::first_member(head.trim_start()).is_some_and(|(key, _)| Field::named(key).is_some());
    Some(if matches!(layout, Layout::Array | Layout::Notes) || is_record || starts_with_a_field {
        layout
    } else {
        Layout::Keyed
    })
}
