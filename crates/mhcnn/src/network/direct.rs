//! A linear model beside the network.
//!
//! On a few thousand long documents, which words occur says more than a network can learn of their order.

use attn_cnn::{Embedding, EmbeddingConfig, Error, Init, Kernels, ParamSource, Ragged};
use burn::module::{Module, Param};
use burn::tensor::{Tensor, TensorData};

use super::batch::Batch;

/// A number has a deviation of 1, and a phrase's tf-idf is about a tenth of that.
const NUMBER_WEIGHT: f32 = 0.3;

/// One table with a row for each phrase and then for each number. All of it starts at zero.
#[derive(Module, Debug)]
pub(super) struct Direct {
    table: Embedding,
    bias: Param<Tensor<1>>,
    #[module(skip)]
    first_number: usize,
    #[module(skip)]
    kernels: Kernels,
}

impl Direct {
    pub fn build(
        phrases: usize,
        numbers: usize,
        outputs: usize,
        source: &mut ParamSource,
    ) -> Result<Self, Error> {
        let zero = Init::Constant(0.0);
        Ok(Self {
            table: EmbeddingConfig::new(phrases + numbers, outputs)
                .with_init(zero)
                .build("direct", source)?,
            bias: source.param("direct.bias", [outputs], zero)?,
            first_number: phrases,
            kernels: Kernels::Auto,
        })
    }

    /// Adam's steps have one size whatever the gradients', so scaling the inputs by `pace` scales the steps.
    pub fn forward(&self, batch: &Batch, pace: f64) -> Tensor<2> {
        let [rows, _] = self.table.weight.dims();
        let number_rows = self.first_number as u32..rows as u32;
        let mut phrase_weights = batch.phrase_weights.iter().copied();
        let mut numbers = batch.numbers.iter().map(|number| number * NUMBER_WEIGHT);
        let mut ids = attn_cnn::Sequences::new();
        let mut weights = Vec::new();
        for phrases in batch.phrases.iter() {
            // Row 0 belongs to no phrase. It keeps a document without any from being empty.
            ids.push([0].into_iter().chain(phrases.iter().copied()).chain(number_rows.clone()));
            weights.push(0.0);
            weights.extend(phrase_weights.by_ref().take(phrases.len()));
            weights.extend(numbers.by_ref().take(number_rows.len()));
        }
        weights.iter_mut().for_each(|weight| *weight *= pace as f32);

        let vectors = self.table.forward(&ids).values();
        let shape = [weights.len(), 1];
        let weights =
            Tensor::from_data(TensorData::new(weights, shape), (&vectors.device(), vectors.dtype()));
        let terms = Ragged::new(vectors * weights, ids.iter().map(<[u32]>::len));
        terms.with_kernels(self.kernels).sum() + self.bias.val().unsqueeze()
    }

    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { table: self.table.with_kernels(kernels), kernels, ..self }
    }
}
