//! What MHCNN attended to in one paper.

use attn_cnn::{Ragged, Sequences};
use burn::module::Module;
use paper_corpus::Section;
use paper_train::{BufferLimit, Noise, log_odds_of};

use crate::batch::{Batch, Part};
use crate::{EncodedPaper, Mhcnn};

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
    /// Its place in [`Paper::section`](paper_corpus::Paper::section).
    pub index: usize,
    /// Its weight in the section.
    pub weight: f32,
    /// The weight of each of its [`tokens`](paper_corpus::tokens) that the model read. They sum to one.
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
        let (model, batch) = (self.valid(), Batch::new(papers, self.config(), &mut Noise::none()));
        let (sentences, over_words) = model.sentence.forward_with_attention(&model.word_input(&batch));
        let (bodies, over_sentences) =
            model.section.forward_with_attention(&Ragged::lookup(sentences.clone(), batch.bodies.clone()));
        let (vectors, over_sections) =
            model.paper.forward_with_attention(&model.paper_input(&batch, sentences, bodies));

        let origins: Vec<_> = papers.iter().flat_map(|paper| &paper.origins).collect();
        let sentence = |row: usize, weight: f32| SentenceAttention {
            index: origins[row].1,
            weight,
            words: spread(&over_words, row, batch.sentences[row].len()),
        };
        let section = |(part, &weight): (&Part, &f32)| {
            let sentences = match part.section {
                Section::Authors => Vec::new(),
                Section::Title => vec![sentence(part.row, 1.0)],
                _ => {
                    let rows = &batch.bodies[part.row];
                    let weights = spread(&over_sentences, part.row, rows.len());
                    rows.iter().zip(weights).map(|(&row, weight)| sentence(row as usize, weight)).collect()
                }
            };
            SectionAttention { section: part.section, weight, sentences }
        };
        let paper = |(index, log_odds): (usize, f64)| Attention {
            log_odds,
            sections: batch.papers[index].iter().zip(&over_sections[index]).map(section).collect(),
        };
        log_odds_of(model.head.logits(vectors)).into_iter().enumerate().map(paper).collect()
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
