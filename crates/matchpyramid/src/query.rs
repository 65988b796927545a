//! A query with its labelled candidates.

use std::collections::BTreeMap;

/// A query, its candidates, and how relevant each is: 0 for not at all, and more for more.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    text: String,
    candidates: Vec<String>,
    relevance: Vec<f64>,
}

impl Query {
    /// A query with these candidates, each beside its relevance.
    pub fn new(
        text: impl Into<String>,
        candidates: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Self {
        let (candidates, relevance) =
            candidates.into_iter().map(|(candidate, relevance)| (candidate.into(), relevance)).unzip();
        Self { text: text.into(), candidates, relevance }
    }

    /// Gathers rows of query, candidate and relevance by the query's text. The queries and their candidates
    /// are sorted by text, so that nothing depends on the order of the rows.
    pub fn group(rows: impl IntoIterator<Item = (impl Into<String>, impl Into<String>, f64)>) -> Vec<Self> {
        let mut queries = BTreeMap::<String, Vec<(String, f64)>>::new();
        for (query, candidate, relevance) in rows {
            queries.entry(query.into()).or_default().push((candidate.into(), relevance));
        }
        let sorted = |(text, mut candidates): (String, Vec<(String, f64)>)| {
            candidates.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            Self::new(text, candidates)
        };
        queries.into_iter().map(sorted).collect()
    }

    /// The query itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The candidates.
    pub fn candidates(&self) -> &[String] {
        &self.candidates
    }

    /// Each candidate's relevance.
    pub fn relevance(&self) -> &[f64] {
        &self.relevance
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.candidates.iter().map(|candidate| (self.text(), candidate.as_str()))
    }

    /// Whether some order of the candidates is better than another.
    pub(crate) fn has_order(&self) -> bool {
        self.relevance.iter().any(|&value| value != self.relevance[0])
    }

    /// What keeps it from being trained or validated on.
    pub(crate) fn fault(&self) -> Option<String> {
        let (position, value) =
            (1..).zip(&self.relevance).find(|&(_, &value)| !(value >= 0.0 && value.is_finite()))?;
        Some(format!(
            "gives candidate {position} a relevance of {value}, where a finite number from 0 up is needed"
        ))
    }
}
