//! The facets of a link: NBSVM on the words of the citance, and apart from them those of the cited sentences.

use paper_corpus::scisumm::{Facet, Sentence, Topic};
use paper_corpus::{stem, tokens};
use text_baselines::{Nbsvm, NbsvmSettings, TfIdf, TfIdfSettings};

use super::largest;
use crate::{Error, Result};

const MIN_DOCUMENTS: usize = 3;

#[derive(Debug, Clone)]
pub(super) struct FacetModel {
    pub terms: TfIdf,
    pub model: Nbsvm,
}

fn document<'a>(citance: &str, cited: impl Iterator<Item = &'a Sentence>) -> Vec<String> {
    let mut words: Vec<String> = tokens(citance).map(|token| stem(&token.text).into_owned()).collect();
    for sentence in cited {
        words.extend(tokens(&sentence.text).map(|token| format!("cited:{}", stem(&token.text))));
        words.extend(sentence.section.map(|section| format!("in:{section}")));
    }
    words
}

impl FacetModel {
    pub fn train(topics: &[&Topic], settings: &NbsvmSettings) -> Result<Self> {
        let (mut documents, mut labels) = (Vec::new(), Vec::new());
        for topic in topics {
            for citance in topic.citances.iter().filter(|citance| !citance.answer.facets.is_empty()) {
                documents.push(document(&citance.text, topic.cited(citance)));
                labels.push(Facet::ALL.map(|facet| citance.answer.facets.contains(&facet)));
            }
        }
        if documents.is_empty() {
            return Err(Error::Topics("have no citance that is annotated with a facet"));
        }
        let weighting = TfIdfSettings::default().with_sublinear(true);
        // A handful of citances may share no word.
        let (terms, rows) =
            weighting.with_min_df(MIN_DOCUMENTS).fit(&documents).or_else(|_| weighting.fit(&documents))?;
        Ok(Self { model: settings.fit(&rows, &labels)?, terms })
    }

    /// The likeliest facet and those above `least_margin`, in the order of [`Facet::ALL`].
    pub fn facets<'a>(
        &self,
        citance: &str,
        cited: impl Iterator<Item = &'a Sentence>,
        least_margin: f64,
    ) -> Vec<Facet> {
        let margins = self.model.margins(self.terms.row(document(citance, cited)));
        let bar = largest(margins.iter().copied()).min(least_margin);
        Facet::ALL
            .into_iter()
            .zip(margins)
            .filter(|&(_, margin)| margin >= bar)
            .map(|(facet, _)| facet)
            .collect()
    }
}
