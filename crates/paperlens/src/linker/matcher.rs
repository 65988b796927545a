//! MatchPyramid as a feature: a second opinion on each citance's shortlist.

use burn::tensor::Device;
use matchpyramid::{MatchPyramid, MatchPyramidConfig, Preference};
use paper_train::{Progress, Trainer};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::LinkerConfig;
use super::citing::{Citing, Query};
use super::example::Example;
use super::scores::add_scaled;
use super::text::Text;
use crate::{Error, Result};

/// The topics are dealt out to this many folds, and one network is trained without each.
pub(super) const FOLDS: usize = 4;
/// One in so many of a network's topics chooses its step instead of training it.
const VALIDATION_SHARE: usize = 6;
/// The uncited sentences of the shortlist that each cited one is set against.
const NEGATIVES: usize = 8;

/// The folds' networks, whose mean serves once training is over. There are none in the ablation.
#[derive(Debug, Clone, Default)]
pub(super) struct Matchers(pub Vec<MatchPyramid>);

/// For each citance, a score for each sentence of its shortlist.
pub(super) type Matches = Vec<Vec<f64>>;

/// Networks read content terms only, so that a match of "the" lights no cell.
fn spelled(text: &Text) -> String {
    text.terms.join(" ")
}

impl Matchers {
    /// Also returns each topic's matches, from the network that never saw the topic. Without a `shape`, no
    /// network is trained.
    pub fn train(
        examples: &[Example],
        shape: Option<&MatchPyramidConfig>,
        config: &LinkerConfig,
        device: &Device,
        report: &mut dyn FnMut(Progress),
    ) -> Result<(Self, Vec<Matches>)> {
        let mut matchers = Self::default();
        let mut held_out: Vec<Matches> =
            examples.iter().map(|example| matchers.scores(&example.citing)).collect();
        let Some(shape) = shape else { return Ok((matchers, held_out)) };
        let contests: Vec<Vec<[String; 3]>> =
            examples.iter().map(|example| contests(example, config.seed)).collect();
        let folds = FOLDS.min(examples.len());
        for fold in 0..folds {
            let others = contests.iter().enumerate().filter(|(topic, _)| topic % folds != fold);
            let others: Vec<_> = others.map(|(_, topic)| topic).filter(|topic| !topic.is_empty()).collect();
            let mut overall = |mut progress: Progress| {
                progress.step += fold * progress.steps;
                progress.steps *= folds;
                report(progress);
            };
            let seed = config.seed.wrapping_mul(FOLDS as u64).wrapping_add(fold as u64);
            let network = Self(vec![train_one(&others, shape, config, seed, device, &mut overall)?]);
            for topic in (fold..examples.len()).step_by(folds) {
                held_out[topic] = network.scores(&examples[topic].citing);
            }
            matchers.0.extend(network.0);
        }
        Ok((matchers, held_out))
    }

    /// The networks' mean. Only differences mean something, so each shortlist is centred on zero.
    pub fn scores(&self, citing: &Citing) -> Matches {
        if self.0.is_empty() {
            return vec![Vec::new(); citing.queries.len()];
        }
        let of_query = |query: &Query| {
            let citance = spelled(&query.text);
            let sentences: Vec<String> =
                query.shortlist.iter().map(|&at| spelled(&citing.paper.sentences[at])).collect();
            let pairs: Vec<(&str, &str)> =
                sentences.iter().map(|sentence| (&*citance, &**sentence)).collect();
            let mut scores = vec![0.0; pairs.len()];
            for network in &self.0 {
                add_scaled(&mut scores, 1.0 / self.0.len() as f64, &network.scores(&pairs));
            }
            let mean = scores.iter().sum::<f64>() / scores.len() as f64;
            scores.into_iter().map(|score| score - mean).collect()
        };
        citing.queries.iter().map(of_query).collect()
    }
}

/// A citance, a cited sentence and an uncited one. Both are from the shortlist, which is all that a network sees.
fn contests(Example { citing, cited }: &Example, seed: u64) -> Vec<[String; 3]> {
    let mut contests = Vec::new();
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    for (query, cited) in citing.queries.iter().zip(cited) {
        let (better, worse): (Vec<usize>, Vec<usize>) = query.shortlist.iter().partition(|&&at| cited[at]);
        for better in better {
            for &worse in worse.sample(random, NEGATIVES) {
                let sentences = &citing.paper.sentences;
                contests.push([&query.text, &sentences[better], &sentences[worse]].map(spelled));
            }
        }
    }
    contests
}

fn train_one(
    topics: &[&Vec<[String; 3]>],
    shape: &MatchPyramidConfig,
    config: &LinkerConfig,
    seed: u64,
    device: &Device,
    report: &mut dyn FnMut(Progress),
) -> Result<MatchPyramid> {
    let mut train = Vec::new();
    let mut validation = Vec::new();
    for (index, contests) in topics.iter().enumerate() {
        let part = if index % VALIDATION_SHARE == 1 { &mut validation } else { &mut train };
        part.extend(contests.iter().map(|[query, better, worse]| Preference::new(query, better, worse)));
    }
    if train.len() < 2 || validation.len() < 2 {
        return Err(Error::Topics(
            "are too few for MatchPyramid, which needs at least three with annotated citances".into(),
        ));
    }
    let pairs = train.iter().flat_map(|one| [(one.query, one.better), (one.query, one.worse)]);
    let network = MatchPyramid::new(shape, &pairs.collect::<Vec<_>>(), seed, device)?;
    let trainer = Trainer::new(&config.train).with_seed(seed).with_progress(report);
    Ok(network.train_to_rank(&train, &validation, trainer)?.0)
}
