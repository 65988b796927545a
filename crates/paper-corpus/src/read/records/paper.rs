//! One record as a paper.

use paper_text::prose::normalise_title;
use paper_text::record::{Decision, Field, Record};
use serde_json::Value;

use super::openreview::{self, Note};
use super::unread::{unread_in_parse, unread_text};
use super::{json, rows};
use crate::datasets::aapr;
use crate::read::decode::unpasted;
use crate::read::files::{inner_extension, paper_id};
use crate::read::outcome::{NO_TEXT, Outcome, has_text};
use crate::read::reader::Labelling;
use crate::read::science_parse;
use crate::{Error, Paper, PassedOver, Place, Reader, Result, Section, Segmented};

const MISSING_ID: &str = "the paper has no `id`";

impl Reader {
    /// `alone` says that it is the only record of its file, and `scored` that the file's decisions are scores.
    pub(crate) fn json_paper(&self, record: json::Record, alone: bool, scored: bool) -> Result<Outcome> {
        let (key, mut value) = record.parse()?;
        let place = record.place;
        let invalid = |cause: &dyn std::fmt::Display| Error::invalid(place.clone(), cause);
        let file_id = || alone.then(|| paper_id(&place.path));
        let note = openreview::flatten(&mut value);
        if note == Note::Reply {
            return Ok(PassedOver::ordinary(place, "a review, comment or decision, and no submission").into());
        }
        let mut segmented = if is_science_parse(&value) {
            let own_name =
                || ["name", "id"].iter().find_map(|key| Some(paper_id(value[key].as_str()?.as_ref())));
            let id = key.or_else(file_id).or_else(own_name).ok_or_else(|| invalid(&MISSING_ID))?;
            let mut outline = science_parse::outline(&value, &place)?;
            let unread = unread_in_parse(&value);
            outline.warnings.extend(unread.clone());
            self.segment_source(id, outline, &place)
                .map_err(|error| unread.map_or(error, |unread| invalid(&unread)))?
        } else {
            let latex = aapr::Source::take(&mut value);
            let members = value.as_object().into_iter().flatten();
            let unread = unread_text(members.map(|(key, value)| (key.as_str(), value)));
            let fields = Record::of_object(value).map_err(|cause| invalid(&cause))?;
            let has_a_section = Section::ALL.into_iter().any(|section| fields.has(Field::Section(section)));
            let is_one_paper = has_a_section && ["json", ""].contains(&&*inner_extension(&place.path));
            let mut segmented = self.labelled(fields, &place, scored, note == Note::Submission)?;
            if note == Note::Submission {
                segmented.paper = with_plain_title(segmented.paper);
            }
            if let Some(source) = latex {
                let read = source.complete(with_plain_title(segmented.paper), self);
                segmented = Segmented { decision: segmented.decision, ..read };
            }
            if segmented.paper.id.is_empty() {
                segmented.paper.id = key.or_else(|| file_id().filter(|_| is_one_paper)).unwrap_or_default();
            }
            match (has_text(&segmented.paper), unread) {
                (false, Some(unread)) => return Err(invalid(&unread)),
                (false, None) if segmented.paper.id.is_empty() => {
                    return Ok(PassedOver::empty(place, NO_TEXT).into());
                }
                // A corpus keeps such a paper, since stored runs know the corpus by its hash.
                (false, None) => segmented.warnings.push(NO_TEXT.into()),
                (true, unread) => segmented.warnings.extend(unread),
            }
            segmented
        };
        if segmented.paper.id.is_empty() {
            return Err(invalid(&MISSING_ID));
        }
        segmented.warnings.extend(record.warnings);
        Ok(Outcome::paper(place, segmented))
    }

    /// `number` is the row's among those of its file.
    pub(crate) fn row_paper(&self, row: rows::Row, number: usize, scored: bool) -> Result<Outcome> {
        let rows::Row { place, fields, unread, warnings } = row;
        let has_ids = fields.has(Field::Id);
        let mut expected = vec![Section::Title, Section::Abstract];
        expected.retain(|&section| fields.has(Field::Section(section)));
        let mut segmented = self.labelled(fields, &place, scored, false)?;
        segmented.paper = with_plain_title(segmented.paper);
        if !has_text(&segmented.paper) {
            // What is said once for the whole file may have come with this row.
            let reason = Vec::from_iter([NO_TEXT.to_owned()].into_iter().chain(warnings)).join("; ");
            return match unread {
                Some(unread) => Err(Error::invalid(place, unread)),
                None => Ok(PassedOver::empty(place, reason).into()),
            };
        }
        if !has_ids {
            segmented.paper.id = format!("{}-{number}", paper_id(&place.path));
        } else if segmented.paper.id.is_empty() {
            return Err(Error::invalid(place, MISSING_ID));
        }
        expected.retain(|&section| segmented.paper.section(section).is_empty());
        segmented.warnings.extend(warnings.into_iter().chain(unread));
        segmented.warnings.extend(expected.iter().map(|section| format!("no {section} found")));
        Ok(Outcome::paper(place, segmented))
    }

    /// The record's paper, whose id may be empty, labelled as this reader is set to.
    pub(crate) fn labelled(
        &self,
        mut fields: Record,
        place: &Place,
        scored: bool,
        is_note: bool,
    ) -> Result<Segmented> {
        let invalid = |cause| Error::invalid(place.clone(), cause);
        let mut warnings = Vec::new();
        fields.retain(|field| match field {
            Field::Id | Field::Section(_) => true,
            _ => self.labelling != Labelling::Ignored && !(scored && field == Field::Decision),
        });
        let is_venue = fields.is_decided_by_venue();
        let decision = match fields.take_decision(&self.decisions) {
            Ok(decision) => decision,
            // Outside OpenReview, a venue is only where the paper appeared.
            Err(_) if is_venue && !is_note => None,
            Err(cause) if is_venue || self.labelling == Labelling::Lenient => {
                warnings.push(format!("left unlabelled: {cause}"));
                None
            }
            Err(cause) => return Err(invalid(cause)),
        };
        let score = fields.take_score().unwrap_or_else(|cause| {
            warnings.push(format!("left without a score: {cause}"));
            None
        });
        let mut paper = fields.into_paper().map_err(invalid)?;
        paper.score = score;
        paper.accepted = decision.and_then(Decision::label);
        Ok(Segmented { paper, warnings, decision, ..Segmented::default() })
    }
}

fn is_science_parse(value: &Value) -> bool {
    let parse = value.get("metadata").filter(|_| value.get("title").is_none()).unwrap_or(value);
    ["sections", "abstractText", "referenceMentions"].iter().any(|key| parse.get(key).is_some())
        && (value.get("abstract").is_none() || parse["sections"].is_array())
}

/// A title that is raw text, read as a document's is.
fn with_plain_title(mut paper: Paper) -> Paper {
    paper.title = normalise_title(&unpasted(&paper.title));
    paper
}
