//! The linker's summaries against people's.

use paper_corpus::scisumm::{Rouge, Topic, rouge2};
use serde::Serialize;

use crate::linker::summary::{first_words, section_weight};
use crate::linker::text::texts;
use crate::{Error, Estimate, Linker, Result};

/// A system's ROUGE-2, as the mean over topics.
#[derive(Serialize)]
pub(crate) struct SummaryRow {
    pub system: &'static str,
    pub precision: f64,
    pub recall: f64,
    pub f1: Estimate,
    /// Its F1 less the linker's, on the same draws of topics.
    pub difference: Estimate,
}

/// One topic's summaries, under each system's name. The linker comes first.
pub(super) type Rouges = Vec<(&'static str, Rouge)>;

/// The linker's summary and the baseline's; neither if there is nothing to compare them with.
pub(super) fn rouges(topic: &Topic, linker: &Linker, shares: &[Vec<f64>]) -> Rouges {
    if topic.summaries.is_empty() || topic.citances.is_empty() {
        return Vec::new();
    }
    let ours = linker.summary_of(&topic.reference, &texts(topic), shares, section_weight).to_string();
    let opening = first_words(topic.reference.sentences.iter().map(|sentence| sentence.text.as_str()));
    let systems = [("Linker", ours), ("first 250 words", opening)];
    systems.map(|(system, summary)| (system, rouge2(&summary, &topic.summaries))).into()
}

/// ROUGE-2 of the linker's summaries and of each paper's opening, over the topics that have human summaries.
pub(crate) fn score_summaries(topics: &[Topic], linker: &Linker) -> Result<Vec<SummaryRow>> {
    let of_topic = |topic: &Topic| Ok(rouges(topic, linker, &linker.rank(&topic.reference, &texts(topic))?));
    let rows = summary_rows(topics.iter().map(of_topic).collect::<Result<Vec<_>>>()?);
    if rows.is_empty() { Err(Error::Topics("have no human summary".into())) } else { Ok(rows) }
}

pub(super) fn summary_rows(topics: impl IntoIterator<Item = Rouges>) -> Vec<SummaryRow> {
    let topics: Vec<_> = topics.into_iter().filter(|systems| !systems.is_empty()).collect();
    let mean = |measure: &dyn Fn(&Rouges) -> f64| {
        Estimate::resampled(&topics, |drawn| {
            drawn.iter().map(|topic| measure(topic)).sum::<f64>() / drawn.len() as f64
        })
    };
    let rows = topics.first().into_iter().flatten().enumerate().map(|(row, &(system, _))| SummaryRow {
        system,
        precision: mean(&|topic| topic[row].1.precision).value,
        recall: mean(&|topic| topic[row].1.recall).value,
        f1: mean(&|topic| topic[row].1.f1),
        difference: mean(&|topic| topic[row].1.f1 - topic[0].1.f1),
    });
    rows.collect()
}
