//! What a linker learns from.

use paper_corpus::scisumm::Topic;

use super::citing::Citing;
use super::index::PaperIndex;
use super::text::texts;
use crate::Result;

/// A training topic.
pub(super) struct Example<'a> {
    pub citing: Citing<'a>,
    /// For each citance, whether it cites each sentence.
    pub cited: Vec<Vec<bool>>,
}

impl<'a> Example<'a> {
    pub fn new(topic: &Topic, paper: &'a PaperIndex) -> Result<Self> {
        let sentences = paper.searched;
        let cited = topic.citances.iter().map(|citance| {
            sentences.iter().map(|sentence| citance.answer.sids.contains(&sentence.sid)).collect()
        });
        Ok(Self { citing: Citing::new(paper, &texts(topic))?, cited: cited.collect() })
    }
}
