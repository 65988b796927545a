//! The two models that ship with the crate, and which of them suits a paper.

use std::sync::OnceLock;

use burn::tensor::Device;
use paper_corpus::{Paper, Section};

use crate::{Rater, Result};

const FULL_TEXTS: &[u8] = include_bytes!("../../models/rater.safetensors");
const ABSTRACTS: &[u8] = include_bytes!("../../models/rater-abstracts.safetensors");
const ABSTRACTS_NAME: &str = "built-in-abstracts";
/// Fewer words beyond the abstract, in one section, are keywords or a footer, and no full text.
const SHORTEST_BODY: usize = 200;

/// The built-in rater's second model. It is loaded when it is first needed, since that takes longer than to rate
/// a full text.
#[derive(Debug, Clone)]
pub(super) struct ForAbstracts {
    model: OnceLock<Rater>,
    device: Device,
}

impl ForAbstracts {
    pub fn loaded(model: Rater, device: &Device) -> Self {
        Self { model: model.into(), device: device.clone() }
    }

    pub fn model(&self) -> &Rater {
        if let Some(model) = self.model.get() {
            return model;
        }
        // Outside the lock, because rayon may run another paper's rating on this thread while loading waits.
        let loaded = Rater::shipped(ABSTRACTS_NAME, ABSTRACTS, &self.device);
        self.model.get_or_init(|| loaded.expect("the bytes are part of the crate, and its tests load them"))
    }
}

impl Rater {
    /// The rater that ships with the crate. It holds a model of full texts and one of abstracts, and gives each
    /// paper to [the one that suits it](Self::for_paper). Its own settings and record are the former's. The cards
    /// are `docs/model-card.md` in the repository.
    pub fn built_in(device: &Device) -> Result<Self> {
        let for_abstracts = ForAbstracts { model: OnceLock::new(), device: device.clone() };
        let full_texts = Self::shipped("built-in-full-texts", FULL_TEXTS, device)?;
        Ok(Self { for_abstracts: Some(Box::new(for_abstracts)), ..full_texts })
    }

    fn shipped(name: &str, bytes: &[u8], device: &Device) -> Result<Self> {
        Ok(Self { name: Some(name.to_owned()), ..Self::from_bytes(name, bytes, device)? })
    }

    /// The model that rates this paper, whose record says how far to trust the rating. That is the rater itself,
    /// unless it is the built-in one and the paper has next to nothing beyond its abstract.
    pub fn for_paper(&self, paper: &Paper) -> &Self {
        self.for_abstracts.as_deref().filter(|_| is_an_abstract(paper)).map_or(self, ForAbstracts::model)
    }

    /// Gives each model its papers, and returns what `each` says of them in the papers' order.
    pub(super) fn by_model<T>(&self, papers: &[&Paper], each: impl Fn(&Self, &[&Paper]) -> Vec<T>) -> Vec<T> {
        let has_abstracts = || papers.iter().any(|paper| is_an_abstract(paper));
        let Some(for_abstracts) = self.for_abstracts.as_ref().filter(|_| has_abstracts()) else {
            return each(self, papers);
        };
        let (abstracts, full_texts): (Vec<&Paper>, Vec<&Paper>) =
            papers.iter().partition(|paper| is_an_abstract(paper));
        let mut of_abstracts = each(for_abstracts.model(), &abstracts).into_iter();
        let mut of_full_texts = each(self, &full_texts).into_iter();
        let next =
            |paper: &&Paper| if is_an_abstract(paper) { of_abstracts.next() } else { of_full_texts.next() };
        papers.iter().filter_map(next).collect()
    }

    /// Says so if this is the model of abstracts, and the paper has a little more.
    pub(super) fn unread_body(&self, paper: &Paper) -> Option<String> {
        let words = body_words(paper);
        (words > 0 && self.name() == ABSTRACTS_NAME).then(|| {
            "it has too little text beyond its abstract to be a full text, so that text was not read".into()
        })
    }
}

fn is_an_abstract(paper: &Paper) -> bool {
    let words = body_words(paper);
    let sections = Section::BODY[1..].iter().filter(|&&section| !paper.section(section).is_empty());
    words == 0 || (words < SHORTEST_BODY && sections.count() == 1 && !paper.r#abstract.is_empty())
}

/// Counted only as far as it matters. A long run without spaces, as in Chinese, is several words.
fn body_words(paper: &Paper) -> usize {
    let sentences = Section::BODY[1..].iter().flat_map(|&section| paper.section(section));
    let pieces = sentences.flat_map(|sentence| sentence.split_whitespace()).take(SHORTEST_BODY);
    pieces.map(|piece| piece.len().div_ceil(16)).sum()
}
