//! The usual spellings of a decision.

use unicode_normalization::UnicodeNormalization;

use super::error::RecordError;

/// In lower case, with only letters and digits. Spreadsheets translate TRUE and FALSE.
#[rustfmt::skip]
const ACCEPTED: &[&str] = &[
    "accept", "accepted", "true", "t", "yes", "y", "positive", "poster", "oral", "spotlight", "talk",
    "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar",
];
#[rustfmt::skip]
const REJECTED: &[&str] = &[
    "reject", "rejected", "false", "f", "no", "n", "negative", "deskreject", "deskrejected",
    "notaccepted", "declined", "falsch", "faux", "falso", "onwaar",
];
/// What tables hold where they have no value.
const BLANK: &[&str] =
    &["", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n"];
/// Words that make "Accept …" or "Reject …" doubtful.
const DOUBTS: &[&str] = &["or", "not", "if", "pending", "withdrawn", "workshop"];

pub(super) fn is_blank(text: &str) -> bool {
    BLANK.iter().any(|blank| blank.eq_ignore_ascii_case(text.trim()))
}

/// Whether `text` says accepted; `None` if it is blank, or a table's mark for no value.
///
/// # Errors
/// If it is none of the usual spellings of a decision.
pub fn parse_decision(text: &str) -> Result<Option<bool>, RecordError> {
    if is_blank(text) {
        return Ok(None);
    }
    let lower = text.trim().nfkc().collect::<String>().to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let said =
        |word: &str| [(ACCEPTED, true), (REJECTED, false)].into_iter().find(|(list, _)| list.contains(&word));
    let meaning = |word: &str| said(word).map(|(_, accepted)| accepted);
    let qualified = || {
        let (first, rest) = words.split_first()?;
        let accepted =
            meaning(first).filter(|_| first.starts_with("accept") || first.starts_with("reject"))?;
        let doubtful = |word: &&str| DOUBTS.contains(word) || meaning(word) == Some(!accepted);
        (!rest.iter().any(doubtful)).then_some(accepted)
    };
    let decision = match lower.replace(',', ".").parse::<f64>() {
        Ok(1.0) => Some(true),
        Ok(0.0) => Some(false),
        _ => meaning(&words.concat()).or_else(qualified),
    };
    decision.map(Some).ok_or_else(|| {
        let shown: String = text.trim().chars().take(60).collect();
        RecordError(format!(
            "unknown decision `{shown}`; write accept or reject, true or false, yes or no, 1 or 0"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read() {
        for text in ["Accept (Poster)", "Accept: notable-top-5%", " TRUE ", "1", "1.0", "1,00", "yes", "Oral"]
        {
            assert_eq!(parse_decision(text), Ok(Some(true)), "{text}");
        }
        for text in ["reject", "Desk Reject", "Rejected (late)", "not accepted", "0", "FALSE", "No", "FALSCH"]
        {
            assert_eq!(parse_decision(text), Ok(Some(false)), "{text}");
        }
        for text in ["", " ", "N/A", "NaN", "null"] {
            assert_eq!(parse_decision(text), Ok(None), "{text}");
        }
    }

    #[test]
    fn doubtful_spellings_are_refused() {
        for text in [
            "maybe",
            "Withdrawn",
            "accept/reject",
            "weak accept",
            "Accept (Workshop)",
            "2",
            "0.5",
            "no decision",
        ] {
            assert!(parse_decision(text).unwrap_err().to_string().contains(text), "{text}");
        }
    }
}
