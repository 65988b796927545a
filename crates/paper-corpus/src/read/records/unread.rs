//! Text under keys that we do not know.

use std::collections::BTreeSet;

use paper_text::prose::letters_and_digits;
use paper_text::record::Field;
use serde_json::Value;

use crate::Section;

/// Names that promise a paper's own text, in lower case and with only letters and digits.
const TEXT_NAMES: &str = "text texts fulltext body bodytext content contents paragraphs sections markdown latex \
    tex papertext rawtext maintext article document manuscript pdfparse summary description";
/// Sections that have no field of their own.
const SECTION_NAMES: &str = "results discussion experiments background methodology";
const MOST_NAMED: usize = 8;

const KNOWN: &str =
    "text is read from `title`, `abstract`, `introduction`, `related_work`, `methods` and `conclusion`";

pub(super) fn is_named_as_text(key: &str) -> bool {
    let key = letters_and_digits(key);
    TEXT_NAMES.split(' ').chain(SECTION_NAMES.split(' ')).any(|name| name == key)
}

/// Whether `text` reads as at least a sentence, and not as a name, an address or a list of keywords.
pub(super) fn is_prose(text: &str) -> bool {
    let small = text.split_whitespace().filter(|word| word.chars().all(char::is_lowercase)).take(20).count();
    let ends_as_sentence = text.trim_end().ends_with(['.', '!', '?']) && text.contains(' ');
    small == 20 || (ends_as_sentence && (small > 0 || text.split_whitespace().count() == 2))
}

fn has_string(value: &Value, test: fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| has_string(item, test)),
        Value::Object(members) => members.values().any(|member| has_string(member, test)),
        _ => false,
    }
}

fn is_filled(text: &str) -> bool {
    !text.trim().is_empty()
}

/// Names the unknown keys that seem to hold the paper's text. The less a record has under known keys, the less it
/// takes: beside an abstract, reviews and keywords are ordinary.
pub(super) fn unread_text<'a>(members: impl Iterator<Item = (&'a str, &'a Value)>) -> Option<String> {
    let mut unknown = Vec::new();
    let mut has_title = false;
    let mut has_prose = false;
    for (key, value) in members {
        match Field::named(key) {
            Some(Field::Section(Section::Title)) => has_title = true,
            Some(Field::Section(Section::Authors)) => {}
            Some(Field::Section(_)) => has_prose = true,
            Some(_) => {}
            None => unknown.push((key, value)),
        }
    }
    let seems_text = |&(key, value): &(&str, &Value)| match (has_title, has_prose) {
        (false, false) => has_string(value, is_filled),
        _ if is_named_as_text(key) => has_string(value, is_filled),
        (true, false) => has_string(value, is_prose),
        (_, true) => false,
    };
    unknown.retain(seems_text);
    // The likeliest come first, since a record may have hundreds.
    unknown.sort_by_key(|(key, value)| (!is_named_as_text(key), !has_string(value, is_prose)));
    let keys = listed(unknown.iter().map(|(key, _)| *key));
    (!unknown.is_empty()).then(|| format!("the text under {keys} is not read; {KNOWN}"))
}

/// The same for a record with `sections`, which is taken for Science Parse's and may be another program's.
pub(super) fn unread_in_parse(record: &Value) -> Option<String> {
    let fields = record.get("metadata").filter(|fields| fields.is_object()).unwrap_or(record);
    let sections =
        fields["sections"].as_array().into_iter().flatten().filter(|section| section["text"].is_null());
    let members = sections.filter_map(Value::as_object).flatten();
    let mut keys = BTreeSet::from_iter(
        members
            .filter(|(key, value)| *key != "heading" && has_string(value, is_filled))
            .map(|(key, _)| key.as_str()),
    );
    if fields["abstractText"].is_null() && has_string(&fields["abstract"], is_filled) {
        keys.insert("abstract");
    }
    let known = "a record with `sections` is read from `title`, `abstractText`, and each section's `heading` and `text`";
    (!keys.is_empty()).then(|| format!("the text under {} is not read; {known}", listed(keys.into_iter())))
}

/// "`a`, `b` and 3 more".
pub(crate) fn listed<'a>(keys: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = keys.len().saturating_sub(MOST_NAMED);
    let named = Vec::from_iter(keys.take(MOST_NAMED).map(|key| format!("`{key:.60}`"))).join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}
