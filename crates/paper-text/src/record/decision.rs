//! The usual spellings of a decision, and those that a user adds.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::error::RecordError;

/// In lower case, with only letters and digits. Spreadsheets translate TRUE and FALSE.
#[rustfmt::skip]
const ACCEPTED: &[&str] = &[
    "accept", "accepted", "true", "t", "yes", "y", "positive", "poster", "oral", "spotlight", "talk",
    "top5", "top25", "notabletop5", "notabletop25", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar",
];
#[rustfmt::skip]
const REJECTED: &[&str] = &[
    "reject", "rejected", "false", "f", "no", "n", "negative", "deskreject", "deskrejected",
    "notaccepted", "declined", "falsch", "faux", "falso", "onwaar",
];
const UNDECIDED: &[&str] = &["submitted", "active", "undecided", "tbd", "inreview", "blindsubmission"];
/// What OpenReview puts after a venue's name and year for an accepted paper.
#[rustfmt::skip]
const PRESENTED: &[&str] = &[
    "accept", "accepted", "poster", "oral", "spotlight", "talk", "notable", "oralposter", "spotlightposter",
];
/// What tables hold where they have no value.
const BLANK: &[&str] =
    &["", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n"];
/// Words that make "Accept …" or "Reject …" doubtful.
const DOUBTS: &[&str] = &["or", "not", "if"];

/// What became of a submission. Only the first two are labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// In any form: poster, spotlight or talk.
    Accepted,
    /// After review, or without it.
    Rejected,
    /// Its authors took it back.
    Withdrawn,
    /// It went to a workshop, which is neither.
    Workshop,
    /// It is still under review, or the user has set its value aside.
    Undecided,
}

impl Decision {
    /// The value of [`Paper::accepted`](crate::Paper::accepted).
    pub fn label(self) -> Option<bool> {
        match self {
            Self::Accepted => Some(true),
            Self::Rejected => Some(false),
            _ => None,
        }
    }

    /// The decision in one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Withdrawn => "withdrawn",
            Self::Workshop => "workshop",
            Self::Undecided => "undecided",
        }
    }
}

/// What each value of a decision column means: the usual spellings, and any that are added.
///
/// ```
/// use paper_text::record::{Decision, Decisions};
///
/// let decisions = Decisions::default().with("weak accept", Decision::Accepted);
/// assert_eq!(decisions.read("Weak Accept")?, Some(Decision::Accepted));
/// assert_eq!(decisions.read("ICLR 2024 Conference Withdrawn Submission")?, Some(Decision::Withdrawn));
/// assert_eq!(decisions.read("n/a")?, None);
/// # Ok::<(), paper_text::record::RecordError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Decisions {
    added: Vec<(String, Decision)>,
}

impl Decisions {
    /// Gives `value` a meaning, in place of any that it had. Case and spacing do not count, and `2` is `2.0`.
    #[must_use]
    pub fn with(mut self, value: &str, meaning: Decision) -> Self {
        self.added.push((comparable(value), meaning));
        self
    }

    /// What `text` says; `None` if it is blank, or a table's mark for no value.
    ///
    /// # Errors
    /// If it is neither a usual spelling nor an added one.
    pub fn read(&self, text: &str) -> Result<Option<Decision>, RecordError> {
        self.read_by(text, of_any_spelling)
    }

    /// Whether `text` is a number that is no decision, which makes its whole column one of scores.
    pub fn is_score(&self, text: &str) -> bool {
        number(text).is_some() && self.read(text).is_err()
    }

    /// A venue's name says a decision only in OpenReview's words: the venue "1" or "Y" says none.
    pub(super) fn read_venue(&self, text: &str) -> Result<Option<Decision>, RecordError> {
        self.read_by(text, |text| of_any_spelling(text).filter(|_| text.len() > 3 && number(text).is_none()))
    }

    fn read_by(
        &self,
        text: &str,
        usual: fn(&str) -> Option<Decision>,
    ) -> Result<Option<Decision>, RecordError> {
        let plain = comparable(text);
        let added = self.added.iter().rev().find(|(value, _)| *value == plain);
        match added.map(|&(_, meaning)| meaning).or_else(|| usual(&plain)) {
            None if !is_blank(text) => {
                let shown: String = text.trim().chars().take(100).collect();
                Err(RecordError(format!(
                    "unknown decision `{shown}`; write accept or reject, true or false, yes or no, 1 or 0, or \
                     say what it means with --decision"
                )))
            }
            found => Ok(found),
        }
    }
}

pub(super) fn is_blank(text: &str) -> bool {
    BLANK.iter().any(|blank| blank.eq_ignore_ascii_case(text.trim()))
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn comparable(text: &str) -> String {
    let lower = text.nfkc().collect::<String>().to_lowercase();
    number(&lower)
        .map_or_else(|| Vec::from_iter(lower.split_whitespace()).join(" "), |number| number.to_string())
}

fn of_any_spelling(plain: &str) -> Option<Decision> {
    let words: Vec<&str> =
        plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    match plain {
        "1" => Some(Decision::Accepted),
        "0" => Some(Decision::Rejected),
        _ if has(DOUBTS) => of_word(&words.concat()),
        _ if has(&["withdrawn", "withdraw", "withdrawal", "retracted"]) => Some(Decision::Withdrawn),
        _ if has(&["workshop", "workshops"]) => Some(Decision::Workshop),
        _ if has(&["pending"]) || words.starts_with(&["under", "review"]) => Some(Decision::Undecided),
        _ => of_word(&words.concat()).or_else(|| of_qualified(&words)).or_else(|| of_venue(&words)),
    }
}

fn of_word(word: &str) -> Option<Decision> {
    let lists =
        [(ACCEPTED, Decision::Accepted), (REJECTED, Decision::Rejected), (UNDECIDED, Decision::Undecided)];
    lists.into_iter().find(|(list, _)| list.contains(&word)).map(|(_, decision)| decision)
}

/// "Accept (Poster)", but not "accept/reject".
fn of_qualified(words: &[&str]) -> Option<Decision> {
    let (first, rest) = words.split_first()?;
    let decision = of_word(first).filter(|_| first.starts_with("accept") || first.starts_with("reject"))?;
    rest.iter().filter_map(|word| of_word(word)).all(|other| other == decision).then_some(decision)
}

/// "ICLR 2024 poster". Once the decisions are out, OpenReview calls a rejected paper "Submitted to ICLR 2024".
fn of_venue(words: &[&str]) -> Option<Decision> {
    let is_year = |word: &&str| word.parse().is_ok_and(|year: u16| (1990..2200).contains(&year));
    let after = &words[words.iter().position(is_year)? + 1..];
    let has = |wanted: &[&str]| after.iter().any(|word| wanted.contains(word));
    let rejected = words.starts_with(&["submitted", "to"]) || has(&["reject", "rejected", "submitted"]);
    match (has(PRESENTED), rejected) {
        (true, false) => Some(Decision::Accepted),
        (false, true) => Some(Decision::Rejected),
        (false, false) if after.last() == Some(&"submission") => Some(Decision::Undecided),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read() {
        let cases = [
            (Some(Decision::Accepted), "Accept (Poster)|Accept: notable-top-5%| TRUE |1|1.0|1,00|yes|Oral"),
            (Some(Decision::Accepted), "ICLR 2024 poster|ICLR 2023 notable top 25%|NeurIPS 2022 Accept"),
            (Some(Decision::Accepted), "NeurIPS 2023 Datasets and Benchmarks Spotlight|Accepted by TMLR"),
            (Some(Decision::Rejected), "reject|Desk Reject|Rejected (late)|not accepted|0|FALSE|No|FALSCH"),
            (Some(Decision::Rejected), "Submitted to ICLR 2024|ICLR 2022 Submitted|Rejected by TMLR"),
            (Some(Decision::Rejected), "ICLR 2024 Conference Desk Rejected Submission"),
            (Some(Decision::Withdrawn), "Withdrawn|Withdraw|ICLR 2024 Conference Withdrawn Submission"),
            (
                Some(Decision::Workshop),
                "Invite to Workshop Track|Accept (Workshop)|ICML 2024 Workshop Poster",
            ),
            (Some(Decision::Undecided), "Under review|ICLR 2026 Conference Submission|Decision pending"),
            (None, "| |N/A|NaN|null"),
        ];
        for (decision, texts) in cases {
            for text in texts.split('|') {
                assert_eq!(Decisions::default().read(text), Ok(decision), "{text}");
            }
        }
    }

    #[test]
    fn doubtful_spellings_are_refused() {
        let texts =
            "maybe|accept/reject|weak accept|Accept if revised|2|0.5|-1|no decision|EMNLP 2023 Findings";
        for text in texts.split('|') {
            assert!(Decisions::default().read(text).unwrap_err().to_string().contains(text), "{text}");
        }
    }

    #[test]
    fn an_added_spelling_wins() {
        let decisions =
            Decisions::default().with("-1", Decision::Rejected).with("WITHDRAWN", Decision::Rejected);
        for text in ["-1.0", " withdrawn"] {
            assert_eq!(decisions.read(text), Ok(Some(Decision::Rejected)), "{text}");
        }
        assert_eq!(
            ["-1", "1", "4,5", "maybe"].map(|text| decisions.is_score(text)),
            [false, false, true, false]
        );
    }
}
