//! The paper's facet classifier: NBSVM on the n-grams of a citance and the text that it cites.

use paper_corpus::scisumm::{Citance, Facet, Sentence, Topic};
use paper_corpus::{stem, tokens};
use text_baselines::{NbsvmSettings, TfIdfSettings};

use super::data::Division;
use super::decisions::Decisions;
use crate::Result;
use crate::linker::facets::FacetModel;

const PENALTIES: [f64; 4] = [0.1, 1.0, 10.0, 100.0];

pub(super) struct FacetClassifier(FacetModel);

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

fn examples(topics: &[Topic]) -> (Vec<Vec<String>>, Vec<&[Facet]>) {
    let of_topic = |topic| {
        annotated(topic)
            .map(move |citance| (words(citance, topic.cited(citance)), &citance.answer.facets[..]))
    };
    topics.iter().flat_map(of_topic).unzip()
}

impl FacetClassifier {
    /// Chooses the SVM's `c` on the validation citances, and then learns from those too. The choice is by the
    /// facets' mean F1, because accuracy prefers a model that always answers "method".
    pub fn train(split: &Division) -> Result<Self> {
        let fit = |documents: &[Vec<String>], facets: &[&[Facet]], c| {
            let mut settings = NbsvmSettings::default();
            settings.c = c;
            FacetModel::fit(documents, facets, TfIdfSettings::default().with_max_ngram(2), &settings)
        };
        let (documents, facets) = examples(&split.train);
        let (held_out, truths) = examples(&split.validation);
        let mut best = (f64::NEG_INFINITY, PENALTIES[0]);
        for c in PENALTIES {
            let model = fit(&documents, &facets, c)?;
            let found = Vec::from_iter(held_out.iter().map(|document| model.decide(document, 0.0)));
            let f1 = |facet| {
                let decisions = found
                    .iter()
                    .zip(&truths)
                    .map(|(found, truth)| (found.contains(facet), truth.contains(facet)));
                Decisions::of(decisions).counts.f1()
            };
            let score: f64 = Facet::ALL.iter().map(f1).sum();
            best = if score > best.0 { (score, c) } else { best };
        }
        fit(&[documents, held_out].concat(), &[facets, truths].concat(), best.1).map(Self)
    }

    /// Every facet with a positive margin, or else the one that comes nearest.
    pub fn facets<'a>(&self, citance: &'a Citance, cited: impl Iterator<Item = &'a Sentence>) -> Vec<Facet> {
        self.0.decide(&words(citance, cited), 0.0)
    }
}
