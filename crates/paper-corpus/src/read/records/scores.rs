//! Telling a column of scores from one of decisions, which one value cannot: `1.0` may be either.

use paper_text::record::{Decision, Decisions, Field, Record};

use crate::Place;

/// A file whose first so many records lack the column has none.
const PATIENCE: usize = 1000;

/// Reads a file's records only as far as it takes. If its decisions are scores, says what shows it.
pub(crate) fn find_scores(
    records: impl Iterator<Item = (Place, Record)>,
    decisions: &Decisions,
) -> Option<String> {
    let mut has_column = false;
    for (index, (place, mut record)) in records.enumerate() {
        let is_here = record.has(Field::Decision) && !record.is_decided_by_venue();
        has_column |= is_here;
        if !has_column && index >= PATIENCE {
            break;
        }
        let Some(text) = record.take_text(Field::Decision).ok().filter(|_| is_here) else { continue };
        if decisions.is_score(&text) {
            return Some(format!(
                "{place}: the decision `{text:.20}` is a number other than 0 and 1, so the column holds scores and \
                 no paper of this file is labelled; name the column `score`, or say what each number means with --decision"
            ));
        }
        let is_label = matches!(decisions.read(&text), Ok(Some(Decision::Accepted | Decision::Rejected)));
        if is_label && text.contains(char::is_alphabetic) {
            break;
        }
    }
    None
}
