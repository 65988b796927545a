//! Comparing citances with sentences by a pretrained encoder's vectors.

mod likeness;

use std::sync::Arc;

use paper_corpus::placeholder;
use text_encoder::Encoder;

use super::meanings::Comparer;
use super::text::as_read;
use super::{Linker, LinkerData};
use crate::{Error, Result};

/// E5 learned to find passages for queries, and to know each by these words.
const QUERY: &str = "query: ";
const PASSAGE: &str = "passage: ";
/// A paper's vectors are all held at once, and take some 400 times the room of its text.
const MOST_BYTES: usize = 1_000_000;

/// How far an encoder is with one paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct EncoderProgress<'a> {
    /// The cited paper's id.
    pub paper: &'a str,
    /// The sentences and citances that are encoded.
    pub done: usize,
    /// All of them.
    pub total: usize,
}

impl Linker {
    /// The linker that also compares meanings, and so finds paraphrases. `report` hears of each paper's progress.
    ///
    /// The built-in linker learned its weights with `intfloat/e5-small-v2`. Other encoders serve with the same weights.
    ///
    /// # Errors
    /// If the linker was trained without an encoder.
    pub fn with_encoder(
        self,
        encoder: Encoder,
        report: impl Fn(EncoderProgress) + Send + Sync + 'static,
    ) -> Result<Self> {
        self.check_takes_encoder()?;
        Ok(Self { comparer: Some(comparer(encoder, report)), ..self })
    }

    pub(crate) fn check_takes_encoder(&self) -> Result<()> {
        let cause = "cannot serve this linker, which was trained without one; train it with `--encoder`";
        self.encoder_ranker.as_ref().map(drop).ok_or_else(|| Error::setting("encoder", cause))
    }
}

impl LinkerData<'_> {
    /// Also learns the weights that [`Linker::with_encoder`] needs. `report` hears of each paper's progress.
    #[must_use]
    pub fn with_encoder(
        mut self,
        encoder: Encoder,
        report: impl Fn(EncoderProgress) + Send + Sync + 'static,
    ) -> Self {
        self.comparer = Some(comparer(encoder, report));
        self
    }
}

fn comparer(encoder: Encoder, report: impl Fn(EncoderProgress) + Send + Sync + 'static) -> Comparer {
    Comparer(Arc::new(move |paper, sentences, citances| {
        if citances.is_empty() {
            return Ok(Vec::new());
        }
        let queries = citances.iter().map(|citance| input(QUERY, citance));
        let texts =
            Vec::from_iter(queries.chain(sentences.iter().map(|sentence| input(PASSAGE, &sentence.text))));
        let bytes: usize = texts.iter().map(String::len).sum();
        if bytes > MOST_BYTES {
            return Err(Error::TooLarge(format!(
                "paper `{paper}`: with its citances it has {bytes} bytes of text, over the encoder's limit of {MOST_BYTES}"
            )));
        }
        let advance = |done| report(EncoderProgress { paper, done, total: texts.len() });
        advance(0);
        let encoding = encoder.encode_with_progress(&texts, |progress| advance(progress.done))?;
        // All but the token that closes a text.
        let openings = encoder.encode(&[QUERY, PASSAGE])?.tokens;
        let openings = Vec::from_iter(openings.iter().map(|tokens| tokens.len() - 1));
        Ok(likeness::compare(&encoding, citances.len(), [openings[0], openings[1]]))
    }))
}

fn input(prefix: &str, text: &str) -> String {
    format!("{prefix}{}", as_read(text).replace(placeholder::CITATION, ""))
}
