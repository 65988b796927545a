//! Starting from pretrained word vectors.

use attn_cnn::ParamSource;
use burn::tensor::TensorData;
use paper_text::WordVectors;

use crate::error::Error;
use crate::model::MatchPyramid;

impl MatchPyramid {
    /// Starts from pretrained vectors, which were read for the [`vocabulary`](Self::vocabulary). Their size must
    /// be the setting `embedding`. Most files list no stems, so turn `stem` off.
    ///
    /// The spare vectors are stretched to be as long as the others on average.
    ///
    /// # Errors
    /// If no channel compares vectors, or the vectors' number or size does not fit.
    pub fn with_word_vectors(self, vectors: &WordVectors) -> Result<Self, Error> {
        let config = self.config();
        let names = Vec::from_iter(config.tables().iter().map(|table| format!("{table}.weight")));
        let Some(first) = names.first() else {
            return Err(Error::setting(
                "similarities",
                "must hold `Dot` or `Cosine` to use word vectors".into(),
            ));
        };
        let size = vectors.dimension();
        if size != config.embedding {
            let cause = format!("must be the size of the word vectors, {size}, but is {}", config.embedding);
            return Err(Error::setting("embedding", cause));
        }
        let known = vectors.values();
        let words = known.len() / size;
        if words != self.vocabulary().len() {
            let cause =
                format!("has {} words, but the vectors were read for {words}", self.vocabulary().len());
            return Err(attn_cnn::Error::Parameter { name: first.clone(), cause }.into());
        }

        let mut weights = self.weights();
        let length = (known.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>() / words as f64).sqrt();
        let stretch = length as f32 / config.vector_length;
        let spare = weights[first].iter::<f32>().skip(known.len()).map(|value| value * stretch);
        // Two tables start alike, so that a word matches itself.
        let table =
            TensorData::new(known.iter().copied().chain(spare).collect(), [self.lexicon.rows(), size]);
        weights.extend(names.into_iter().map(|name| (name, table.clone())));
        let source = ParamSource::stored(weights, &self.device());
        Ok(Self::assemble((*self.lexicon).clone(), source)?.with_kernels(self.kernels))
    }
}
