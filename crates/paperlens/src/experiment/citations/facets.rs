//! The paper's facet classifier: NBSVM on the n-grams of a citance and the text that it cites.

use paper_corpus::scisumm::{Citance, Facet, Sentence, Topic};
use paper_corpus::{stem, tokens};
use text_baselines::{Nbsvm, NbsvmSettings, TfIdf, TfIdfSettings};

use super::data::Split;
use crate::Result;

const PENALTIES: [f64; 3] = [0.1, 1.0, 10.0];

pub(super) struct FacetClassifier {
    terms: TfIdf,
    model: Nbsvm,
}

/// The citances whose facets and sentences are both known.
pub(super) fn annotated(topic: &Topic) -> impl Iterator<Item = &Citance> {
    topic
        .citances
        .iter()
        .filter(|citance| !citance.answer.facets.is_empty() && topic.cited(citance).next().is_some())
}

fn words<'a>(citance: &'a Citance, cited: impl Iterator<Item = &'a Sentence>) -> Vec<String> {
    let texts = std::iter::once(&citance.text).chain(cited.map(|sentence| &sentence.text));
    texts.flat_map(|text| tokens(text)).map(|token| stem(&token.text).into_owned()).collect()
}

impl FacetClassifier {
    /// Chooses the SVM's `c` on the validation topics, and then learns from those too.
    pub fn train(split: &Split) -> Result<Self> {
        let mut best = (usize::MAX, PENALTIES[0]);
        for c in PENALTIES {
            let mistakes = Self::fit(split.train.iter(), c)?.mistakes(&split.validation);
            best = if mistakes < best.0 { (mistakes, c) } else { best };
        }
        Self::fit(split.train.iter().chain(&split.validation), best.1)
    }

    fn fit<'a>(topics: impl Iterator<Item = &'a Topic>, c: f64) -> Result<Self> {
        let (mut documents, mut labels) = (Vec::new(), Vec::new());
        for (topic, citance) in topics.flat_map(|topic| annotated(topic).map(move |citance| (topic, citance)))
        {
            documents.push(words(citance, topic.cited(citance)));
            labels.push(Facet::ALL.map(|facet| citance.answer.facets.contains(&facet)));
        }
        let (terms, rows) = TfIdfSettings::default().with_max_ngram(2).fit(&documents)?;
        let mut settings = NbsvmSettings::default();
        settings.c = c;
        Ok(Self { terms, model: settings.fit(&rows, &labels)? })
    }

    fn mistakes(&self, topics: &[Topic]) -> usize {
        let of_citance = |topic: &Topic, citance: &Citance| {
            let found = self.facets(citance, topic.cited(citance));
            Facet::ALL
                .iter()
                .filter(|facet| found.contains(facet) != citance.answer.facets.contains(facet))
                .count()
        };
        topics.iter().flat_map(|topic| annotated(topic).map(move |citance| of_citance(topic, citance))).sum()
    }

    /// Every facet with a positive margin, or else the one that comes nearest.
    pub fn facets<'a>(&self, citance: &'a Citance, cited: impl Iterator<Item = &'a Sentence>) -> Vec<Facet> {
        let margins = self.model.margins(self.terms.row(words(citance, cited)));
        let bar = margins.iter().copied().fold(f64::NEG_INFINITY, f64::max).min(f64::MIN_POSITIVE);
        Facet::ALL
            .into_iter()
            .zip(margins)
            .filter(|&(_, margin)| margin >= bar)
            .map(|(facet, _)| facet)
            .collect()
    }
}
