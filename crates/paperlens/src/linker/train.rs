//! Training a linker.

use std::borrow::Borrow;

use burn::tensor::Device;
use paper_corpus::scisumm::Topic;
use paper_train::Progress;
use text_baselines::DenseSettings;

use super::data::{Lesson, LinkerData};
use super::example::Example;
use super::facets::FacetModel;
use super::features::{FEATURES, Features};
use super::index::PaperIndex;
use super::matcher::Matchers;
use super::profiles::factors;
use super::rarity::Rarity;
use super::{Linker, LinkerConfig};
use crate::Result;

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
        report: impl FnMut(Progress),
    ) -> Result<Self> {
        Self::train_on(&LinkerData::default().with_corpus("", topics), config, device, report)
    }

    /// [`train`](Self::train) on several corpora, or with an encoder.
    ///
    /// # Errors
    /// As [`train`](Self::train), or if two corpora have one name, or one of them no annotation.
    pub fn train_on(
        data: &LinkerData,
        config: &LinkerConfig,
        device: &Device,
        report: impl FnMut(Progress),
    ) -> Result<Self> {
        Self::learn(data.profiles(), &Vec::from_iter(&data.lessons(config)?), config, device, report)
    }

    pub(crate) fn learn(
        profiles: &[String],
        lessons: &[&Lesson],
        config: &LinkerConfig,
        device: &Device,
        mut report: impl FnMut(Progress),
    ) -> Result<Self> {
        let features = Features(FEATURES.choose(&config.features)?);
        let topics = Vec::from_iter(lessons.iter().map(|lesson| lesson.topic));
        let rarity = Rarity::of(&topics, config);
        let weight = |term: &str| rarity.held_out_weight(term);
        let papers = topics.iter().map(|topic| PaperIndex::new(&topic.reference, config, weight));
        let papers = papers.collect::<Result<Vec<_>>>()?;
        let examples = topics.iter().zip(&papers).map(|(topic, paper)| Example::new(topic, paper));
        let examples = examples.collect::<Result<Vec<_>>>()?;

        let facets = FacetModel::train(&topics, &config.facets, config.tokenizer)?;
        let shape = config.matchpyramid.as_ref().filter(|_| features.need_networks());
        let (matchers, held_out) = Matchers::train(&examples, shape, config, device, &mut report)?;
        let fit = |with_meanings: bool| {
            let mut lists = Vec::new();
            for ((Example { citing, cited }, matches), lesson) in examples.iter().zip(&held_out).zip(lessons)
            {
                let factors = factors(profiles.len(), Some(lesson.corpus));
                let meanings = lesson.meanings.as_ref().filter(|_| with_meanings);
                for (rows, cited) in
                    features.rows(citing, matches, &factors, meanings, <[f64]>::to_vec).zip(cited)
                {
                    lists.push(Vec::from_iter(rows.into_iter().zip(cited.iter().copied())));
                }
            }
            DenseSettings::new(config.ranker_c).with_clip(CLIP).fit_ranking(&lists)
        };
        let ranker = fit(false)?;
        let encoder_ranker =
            lessons.iter().all(|lesson| lesson.meanings.is_some()).then(|| fit(true)).transpose()?;
        Ok(Self {
            config: config.clone(),
            features,
            rarity,
            matchers,
            ranker,
            encoder_ranker,
            facets,
            profiles: profiles.to_vec(),
            profile: None,
            comparer: None,
        })
    }
}
