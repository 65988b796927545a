//! Several papers as the ragged input of each level.
//!
//! Each level names rows of the level below, so nothing is padded, sliced or masked.

use attn_cnn::Sequences;
use paper_corpus::{Section, Vocabulary};
use paper_train::Noise;

use crate::{EncodedPaper, MhcnnConfig};

/// Where a section's vector is: its row among the sentences, the authors' sums or the body sections.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    pub section: Section,
    pub row: usize,
}

/// Papers laid out for one pass of an [`Mhcnn`](crate::Mhcnn), by its
/// [`batch`](paper_train::Classifier::batch).
#[derive(Debug, Default)]
pub struct Batch {
    /// The word ids of every title and sentence.
    pub(crate) sentences: Sequences<u32>,
    /// How many of those each paper has.
    pub(crate) sentence_counts: Vec<usize>,
    /// For each body section that is present, the numbers of its sentences.
    pub(crate) bodies: Sequences<u32>,
    /// The ids of each author list that is present.
    pub(crate) authors: Sequences<u32>,
    /// Each paper's sections.
    pub(crate) papers: Sequences<Part>,
}

impl Batch {
    /// Words and sentences are dropped as `config` says.
    pub(crate) fn new(papers: &[&EncodedPaper], config: &MhcnnConfig, noise: &mut Noise) -> Self {
        let mut batch = Self::default();
        for paper in papers {
            let (mut parts, before, mut sentences) =
                (Vec::new(), batch.sentences.len(), paper.sentences.iter());
            for run in paper.origins.chunk_by(|a, b| a.0 == b.0) {
                let (section, first) = (run[0].0, batch.sentences.len());
                for (index, words) in sentences.by_ref().take(run.len()).enumerate() {
                    // A section's last sentence stays if it would otherwise vanish.
                    let needed = index + 1 == run.len() && batch.sentences.len() == first;
                    if needed || !noise.drops(config.sentence_dropout) {
                        let word =
                            |&id| if noise.drops(config.word_dropout) { Vocabulary::UNKNOWN } else { id };
                        batch.sentences.push(words.iter().map(word));
                    }
                }
                if section == Section::Title {
                    parts.push(Part { section, row: first });
                } else {
                    parts.push(Part { section, row: batch.bodies.len() });
                    batch.bodies.push(first as u32..batch.sentences.len() as u32);
                }
            }
            if !paper.authors.is_empty() {
                parts.push(Part { section: Section::Authors, row: batch.authors.len() });
                batch.authors.push(paper.authors.iter().copied());
            }
            parts.sort_by_key(|part| part.section);
            batch.papers.push(parts);
            batch.sentence_counts.push(batch.sentences.len() - before);
        }
        batch
    }
}
