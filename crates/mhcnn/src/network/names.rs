//! A list of names as one vector.

use attn_cnn::{Embedding, EmbeddingConfig, Error, Init, Kernels, ParamSource, Sequences};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use paper_text::Vocabulary;

/// `Σ γᵢ aᵢ`: a vector for each name, and a weight for each place in the list.
///
/// The unknown name fills the empty places. That trains its vector even when every training name is known,
/// so an unseen name counts as no name, and not as noise.
#[derive(Module, Debug)]
pub(super) struct Names {
    names: Embedding,
    places: Param<Tensor<2>>,
}

impl Names {
    pub fn build(table: &EmbeddingConfig, places: usize, source: &mut ParamSource) -> Result<Self, Error> {
        Ok(Self {
            names: table.build("authors", source)?,
            places: source.param("authors.places", [places, 1], Init::Constant(1.0))?,
        })
    }

    pub fn forward(&self, ids: &Sequences<u32>) -> Tensor<2> {
        let [count, _] = self.places.dims();
        let filled = |list: &[u32]| {
            (0..count).map(|at| list.get(at).copied().unwrap_or(Vocabulary::UNKNOWN)).collect::<Vec<_>>()
        };
        let names = self.names.forward(&ids.iter().map(filled).collect());
        names.weighted_sum(self.places.val().reshape([count]))
    }

    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { names: self.names.with_kernels(kernels), ..self }
    }
}
