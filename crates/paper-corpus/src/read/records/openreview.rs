//! OpenReview's notes, as either version of its API gives them.
//!
//! A note keeps its fields under `content`. The second version wraps each as `{"value": …}`.

use paper_text::record::Field;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

/// What a record is to OpenReview.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Note {
    /// It is no note.
    No,
    Submission,
    /// A review, a comment or a decision. Its id is now that of its paper.
    Reply,
}

/// Makes a note a plain record, and leaves any other as it is.
pub(crate) fn flatten(record: &mut Value) -> Note {
    let Some(note) = record.as_object_mut() else { return Note::No };
    let is_section = |key: &String| matches!(Field::named(key), Some(Field::Section(_)));
    if !note.get("content").is_some_and(Value::is_object) || note.keys().any(is_section) {
        return Note::No;
    }
    let Some(Value::Object(content)) = note.remove("content") else { return Note::No };
    let mut fields: Map<String, Value> =
        content.into_iter().map(|(key, value)| (key, unwrapped(value))).collect();
    // These name the uploaded file, or are not about the paper's fate.
    fields.retain(|key, _| Field::named(key) != Some(Field::Id) && key != "status");
    let is_reply = note.get("replyto").is_some_and(Value::is_string)
        || (note.get("forum").is_some_and(Value::is_string)
            && note.get("forum") != note.get("id")
            && !fields.contains_key("abstract"));
    if let Some(ratings) = ratings_among_replies(note) {
        fields.entry("score").or_insert(ratings);
    }
    if is_reply {
        note.remove("id");
    } else if let Some(decision) = decision_among_replies(note) {
        fields.entry("decision").or_insert(decision);
    } else if let Some(fate) = fate(&fields, note) {
        fields.insert("venue".into(), fate.into());
    }
    note.retain(|key, _| Field::named(key).is_some());
    fields.extend(std::mem::take(note));
    *note = fields;
    if is_reply { Note::Reply } else { Note::Submission }
}

fn unwrapped(mut value: Value) -> Value {
    // A field that the exporter may not read has only its `readers`.
    let is_wrapped = |members: &Map<String, Value>| members.keys().all(|key| key == "readers");
    if value.get("value").is_some() || value.as_object().is_some_and(is_wrapped) {
        value["value"].take()
    } else {
        value
    }
}

/// Notes that were fetched with `details=replies` or `directReplies` carry their decision.
fn decision_among_replies(note: &Map<String, Value>) -> Option<Value> {
    replies(note).find_map(|reply| Some(unwrapped(reply["content"].get("decision")?.clone())))
}

fn ratings_among_replies(note: &Map<String, Value>) -> Option<Value> {
    let mut seen = FxHashSet::default();
    // A direct reply may be in both lists.
    let distinct = replies(note).filter(|reply| reply["id"].as_str().is_none_or(|id| seen.insert(id)));
    let ratings = distinct.filter_map(|reply| Some(unwrapped(reply["content"].get("rating")?.clone())));
    let ratings = Vec::from_iter(ratings);
    (!ratings.is_empty()).then_some(Value::Array(ratings))
}

fn replies(note: &Map<String, Value>) -> impl Iterator<Item = &Value> {
    let lists =
        ["replies", "directReplies"].into_iter().filter_map(|key| note.get("details")?[key].as_array());
    lists.flatten()
}

/// What the ids of the venue and the invitation say, where `venue` says nothing or could mislead.
fn fate(fields: &Map<String, Value>, note: &Map<String, Value>) -> Option<&'static str> {
    let last_part = |value: Option<&Value>| Some(value?.as_str()?.rsplit('/').next()?.to_owned());
    match (last_part(fields.get("venueid")).as_deref(), last_part(note.get("invitation")).as_deref()) {
        (Some("Withdrawn_Submission"), _) | (_, Some("Withdrawn_Submission")) => Some("withdrawn"),
        (Some("Desk_Rejected_Submission"), _) | (_, Some("Desk_Rejected_Submission")) => {
            Some("desk rejected")
        }
        (Some("Submission"), _) => Some("under review"),
        _ => None,
    }
}
