//! Training a linker.

use std::borrow::Borrow;

use burn::tensor::Device;
use paper_corpus::scisumm::Topic;
use paper_train::Progress;
use text_baselines::DenseSettings;

use super::example::Example;
use super::facets::FacetModel;
use super::features::{FEATURES, Features};
use super::index::PaperIndex;
use super::limits::check_training_size;
use super::matcher::Matchers;
use super::rarity::Rarity;
use super::{Linker, LinkerConfig};
use crate::{Error, Result};

/// A feature counts up to this many standard deviations, so that one wild value on an odd paper cannot decide.
const CLIP: f64 = 30.0;

impl Linker {
    /// Trains on the topics' annotated citances. On the CPU the same settings give the same model. `report` is
    /// called after each update of MatchPyramid.
    ///
    /// # Errors
    /// If a setting is out of range, a topic has no sentence or an empty citance, or too few are annotated.
    pub fn train(
        topics: &[impl Borrow<Topic>],
        config: &LinkerConfig,
        device: &Device,
        mut report: impl FnMut(Progress),
    ) -> Result<Self> {
        config.check()?;
        let features = Features(FEATURES.choose(&config.features)?);
        let is_annotated =
            |topic: &&Topic| topic.citances.iter().any(|citance| topic.cited(citance).next().is_some());
        let topics: Vec<&Topic> = topics.iter().map(Borrow::borrow).filter(is_annotated).collect();
        if topics.is_empty() {
            return Err(Error::Topics(
                "have no citance that is annotated with the sentences that it cites".into(),
            ));
        }
        check_training_size(&topics)?;
        let rarity = Rarity::of(&topics, config.tokenizer);
        let weight = |term: &str| rarity.held_out_weight(term);
        let papers = topics.iter().map(|topic| PaperIndex::new(&topic.reference, config.tokenizer, weight));
        let papers = papers.collect::<Result<Vec<_>>>()?;
        let examples = topics.iter().zip(&papers).map(|(topic, paper)| Example::new(topic, paper));
        let examples = examples.collect::<Result<Vec<_>>>()?;

        let facets = FacetModel::train(&topics, &config.facets, config.tokenizer)?;
        let shape = config.matchpyramid.as_ref().filter(|_| features.need_networks());
        let (matchers, held_out) = Matchers::train(&examples, shape, config, device, &mut report)?;
        let mut lists = Vec::new();
        for (Example { citing, cited }, matches) in examples.iter().zip(&held_out) {
            for (rows, cited) in features.rows(citing, matches, <[f64]>::to_vec).zip(cited) {
                lists.push(Vec::from_iter(rows.into_iter().zip(cited.iter().copied())));
            }
        }
        let ranker = DenseSettings::new(config.ranker_c).with_clip(CLIP).fit_ranking(&lists)?;
        Ok(Self { config: config.clone(), features, rarity, matchers, ranker, facets })
    }
}
