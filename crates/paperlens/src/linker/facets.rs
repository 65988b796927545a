//! The facets of a link: NBSVM on the words of the citance, and apart from them those of the cited sentences.

use paper_corpus::scisumm::{Facet, Sentence, Topic};
use paper_text::Tokenizer;
use text_baselines::{Nbsvm, NbsvmSettings, TfIdf, TfIdfSettings};

use super::scores::largest;
use crate::{Error, Result};

const MIN_DOCUMENTS: usize = 3;

#[derive(Debug, Clone)]
pub(crate) struct FacetModel {
    pub(super) terms: TfIdf,
    pub(super) model: Nbsvm,
}

/// What a linker's model reads.
pub(super) fn document<'a>(
    citance: &str,
    cited: impl Iterator<Item = &'a Sentence>,
    tokenizer: Tokenizer,
) -> Vec<String> {
    let mut words =
        Vec::from_iter(tokenizer.tokens(citance).map(|token| tokenizer.stem(&token.text).into_owned()));
    for sentence in cited {
        words.extend(
            tokenizer.tokens(&sentence.text).map(|token| format!("cited:{}", tokenizer.stem(&token.text))),
        );
        words.extend(sentence.section.map(|section| format!("in:{section}")));
    }
    words
}

impl FacetModel {
    pub fn train(topics: &[&Topic], settings: &NbsvmSettings, tokenizer: Tokenizer) -> Result<Self> {
        let mut documents = Vec::new();
        let mut labels = Vec::new();
        for topic in topics {
            for citance in topic.citances.iter().filter(|citance| !citance.answer.facets.is_empty()) {
                documents.push(document(&citance.text, topic.cited(citance), tokenizer));
                labels.push(&citance.answer.facets[..]);
            }
        }
        if documents.is_empty() {
            return Err(Error::Topics("have no citance that is annotated with a facet".into()));
        }
        let weighting = TfIdfSettings::default().with_sublinear(true);
        // A handful of citances may share no word.
        Self::fit(&documents, &labels, weighting.with_min_df(MIN_DOCUMENTS), settings)
            .or_else(|_| Self::fit(&documents, &labels, weighting, settings))
    }

    /// Learns from documents of any making.
    pub fn fit(
        documents: &[Vec<String>],
        facets: &[&[Facet]],
        weighting: TfIdfSettings,
        settings: &NbsvmSettings,
    ) -> Result<Self> {
        let labels = Vec::from_iter(facets.iter().map(|own| Facet::ALL.map(|facet| own.contains(&facet))));
        let (terms, rows) = weighting.fit(documents)?;
        Ok(Self { model: settings.fit(&rows, &labels)?, terms })
    }

    /// The likeliest facet and those above `least_margin`, in the order of [`Facet::ALL`], for a document like
    /// those that it learned from.
    pub fn decide(&self, document: &[String], least_margin: f64) -> Vec<Facet> {
        let margins = self.model.margins(self.terms.row(document));
        let bar = largest(margins.iter().copied()).min(least_margin);
        Facet::ALL
            .into_iter()
            .zip(margins)
            .filter(|&(_, margin)| margin >= bar)
            .map(|(facet, _)| facet)
            .collect()
    }
}
