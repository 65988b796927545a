//! What MHCNN attended to in one paper.

use attn_cnn::Sequences;
use burn::module::Module;
use paper_text::Section;
use paper_train::{BufferLimit, Classifier, Noise, log_odds_of};

use super::lexicon::EncodedPaper;
use super::model::Mhcnn;
use crate::network::{Part, Source, Weights};

/// A paper's rating, with the weights that the model gave at each level.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Attention {
    /// The log-odds of acceptance.
    pub log_odds: f64,
    /// The sections present, in reading order. Their weights sum to one.
    pub sections: Vec<SectionAttention>,
}

/// One section's weight, and its sentences'.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SectionAttention {
    /// Which section.
    pub section: Section,
    /// Its weight in the paper.
    pub weight: f32,
    /// The sentences that the model read; none for the authors. Their weights sum to one.
    pub sentences: Vec<SentenceAttention>,
}

/// One sentence's weight, and its words'.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SentenceAttention {
    /// Its place in [`Paper::section`](paper_text::Paper::section).
    pub index: usize,
    /// Its weight in the section.
    pub weight: f32,
    /// The weight of each of its [`tokens`](paper_text::tokens) that the model read. They sum to one.
    pub words: Vec<f32>,
}

impl Mhcnn {
    /// Rates one paper and says where the attention went. Attention weighs windows; here each window's
    /// weight is shared equally among the words or sentences in it.
    pub fn attend(&self, paper: &EncodedPaper) -> Attention {
        self.attend_batch(&[paper]).remove(0)
    }

    /// [`attend`](Self::attend) for several papers in one pass, which is faster.
    pub fn attend_batch(&self, papers: &[&EncodedPaper]) -> Vec<Attention> {
        let parts = BufferLimit::of_model(self).split(self, papers);
        parts.into_iter().flat_map(|part| self.attend_part(part)).collect()
    }

    fn attend_part(&self, papers: &[&EncodedPaper]) -> Vec<Attention> {
        let network = self.network.valid();
        let batch = self.batch(papers, &mut Noise::none());
        let mut attention = Weights::default();
        let vectors = network.levels(&batch, Some(&mut attention)).documents;

        let sentence = |row: usize, weight: f32| SentenceAttention {
            index: batch.origins.values()[row].1,
            weight,
            words: spread(&attention.words, row, batch.sentences[row].len()),
        };
        let section = |(part, &weight): (&Part, &f32)| {
            let sentences = match part.source {
                Source::Names => Vec::new(),
                Source::Sentence => vec![sentence(part.row, 1.0)],
                Source::Text => {
                    let rows = &batch.texts[part.row];
                    let weights = spread(&attention.sentences, part.row, rows.len());
                    rows.iter().zip(weights).map(|(&row, weight)| sentence(row as usize, weight)).collect()
                }
            };
            SectionAttention { section: Section::ALL[part.field], weight, sentences }
        };
        let paper = |(index, log_odds): (usize, f64)| Attention {
            log_odds,
            sections: batch.documents[index].iter().zip(&attention.fields[index]).map(section).collect(),
        };
        log_odds_of(network.head.forward(vectors)).into_iter().enumerate().map(paper).collect()
    }
}

/// The weights of one sequence's `length` items, from those of its windows at each width.
fn spread(widths: &[Sequences<f32>], sequence: usize, length: usize) -> Vec<f32> {
    let mut items = vec![0.0; length];
    for windows in widths.iter().map(|width| &width[sequence]) {
        let span = length + 1 - windows.len();
        for (first, weight) in windows.iter().enumerate() {
            items[first..first + span]
                .iter_mut()
                .for_each(|item| *item += weight / (span * widths.len()) as f32);
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_weight_is_shared_among_its_items() {
        let width_two: Sequences<f32> = [vec![0.75, 0.25]].into_iter().collect();
        let too_wide: Sequences<f32> = [vec![1.0]].into_iter().collect();
        assert_eq!(spread(&[width_two], 0, 3), [0.375, 0.5, 0.125]);
        assert_eq!(spread(&[too_wide], 0, 2), [0.5, 0.5]);
    }
}
