//! Starting from pretrained word vectors.

use attn_cnn::{Embedding, Error};
use burn::tensor::{Tensor, TensorData};
use paper_text::WordVectors;

/// The name of the word vectors among the parameters, for
/// [`ParamSource::with_values`](crate::ParamSource::with_values).
pub const WORD_VECTORS: &str = "words.weight";

pub(crate) fn with_vectors(mut words: Embedding, vectors: &WordVectors) -> Result<Embedding, Error> {
    let shape = words.weight.dims();
    let [rows, embedding] = shape;
    let dimension = vectors.dimension();
    if dimension != embedding {
        let cause = format!("must be {dimension}, the size of the pretrained vectors, but is {embedding}");
        return Err(Error::Setting { name: "embedding", cause });
    }
    if vectors.values().len() != rows * embedding {
        let cause = "cannot take vectors that were read for another vocabulary".to_owned();
        return Err(Error::Parameter { name: WORD_VECTORS.to_owned(), cause });
    }
    let values = TensorData::new(vectors.values().to_vec(), shape);
    words.weight = words.weight.map(|old| {
        Tensor::from_data(values, (&old.device(), old.dtype())).set_require_grad(old.is_require_grad())
    });
    Ok(words)
}
