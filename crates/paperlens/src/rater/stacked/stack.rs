//! The stacked rater: members that err differently, weighted on scores of papers that they did not learn from.

use burn::tensor::Device;
use mhcnn::Mhcnn;
use paper_corpus::{Paper, Section};
use paper_train::{ModelFile, ModelFileError, probability};
use rayon::prelude::*;
use text_baselines::{DenseLogistic, DenseSettings};

use super::authors::Authors;
use super::folds;
use super::network::Networks;
use super::text::Text;
use crate::rater::job::{Job, Trained, Watch};
use crate::store::{put_sparse, take_sparse};
use crate::{Error, Result};

/// The members, in the order of the combiner's features.
pub(super) const MEMBERS: [&str; 4] = ["mhcnn", "n-grams", "authors", "make-up"];
/// The linear members are cheap, so their held-out scores come from nearly all the training papers.
const LINEAR_FOLDS: usize = 10;
/// The weight of the data against the combiner's penalty.
const C: f64 = 0.05;
/// No member counts for more than this many standard deviations, however odd the paper.
const CLIP: f64 = 4.0;

#[derive(Debug, Clone)]
pub(crate) struct Stacked {
    pub(super) networks: Networks,
    pub(super) text: Text,
    authors: Authors,
    /// Logistic regression on held-out scores, which both weighs the members and calibrates their sum.
    pub(super) combiner: DenseLogistic,
}

impl Stacked {
    /// The networks choose their step on the validation papers. The linear members choose nothing, so they learn
    /// from those papers too, and the validation scores are their held-out ones.
    pub fn train(job: Job, watch: Watch) -> Result<Trained<Self>> {
        let accepted = job.train.labels.iter().filter(|&&label| label).count();
        let rarer = accepted.min(job.train.labels.len() - accepted);
        if rarer < job.config.folds {
            let cause =
                format!("is {}, but one class has only {rarer} of the training papers", job.config.folds);
            return Err(Error::setting("folds", cause));
        }
        let (networks, mut neural, histories) = Networks::train(job, watch)?;
        neural.extend(networks.scores(&job.validation.papers));

        let papers = [&job.train.papers[..], &job.validation.papers].concat();
        let (labels, sections) =
            ([&job.train.labels[..], &job.validation.labels].concat(), &job.config.sections);
        let folds = folds::stratified(&labels, LINEAR_FOLDS.min(rarer), job.config.seed);
        let (text, by_text) = Text::fit(&papers, &labels, sections, &folds)?;
        let by_authors =
            if sections.contains(&Section::Authors) && papers.iter().any(|paper| !paper.authors.is_empty()) {
                Authors::held_out_scores(&papers, &labels, sections, &folds)?
            } else {
                vec![0.0; papers.len()]
            };
        let rows: Vec<_> = (0..papers.len()).map(|at| row(neural[at], by_text[at], by_authors[at])).collect();
        let combiner = DenseSettings::new(C).non_negative().with_clip(CLIP).fit(&rows, &labels)?;
        let held_out =
            rows[job.train.papers.len()..].iter().map(|row| probability(combiner.score(row))).collect();
        let authors = Authors::fit(&papers, &labels, sections)?;
        Ok(Trained {
            model: Self { networks, text, authors, combiner },
            histories,
            validation: Some(held_out),
        })
    }

    /// Each paper's log-odds of acceptance.
    pub fn scores(&self, papers: &[&Paper]) -> Vec<f64> {
        let neural = self.networks.scores(papers);
        papers
            .par_iter()
            .zip(neural)
            .map(|(paper, neural)| self.combiner.score(&self.row(paper, neural)))
            .collect()
    }

    pub(super) fn row(&self, paper: &Paper, neural: f64) -> [f64; MEMBERS.len()] {
        row(neural, self.text.scores(paper), self.authors.score(paper))
    }

    /// One of the neural member's models. They all have the same limits.
    pub fn network(&self) -> &Mhcnn {
        &self.networks.0[0].0
    }

    pub fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        self.networks.store(file)?;
        put_sparse(&self.text, "text", file)?;
        put_sparse(&self.authors, "authors", file)?;
        file.put("combiner", &self.combiner)
    }

    pub fn load(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let combiner: DenseLogistic = file.take("combiner")?;
        if combiner.width() != MEMBERS.len() {
            return Err(ModelFileError::damaged("the stack does not have one weight for each member"));
        }
        Ok(Self {
            networks: Networks::load(file, device)?,
            text: take_sparse("text", file)?,
            authors: take_sparse("authors", file)?,
            combiner,
        })
    }
}

fn row(neural: f64, [ngrams, makeup]: [f64; 2], authors: f64) -> [f64; MEMBERS.len()] {
    [neural, ngrams, authors, makeup]
}
