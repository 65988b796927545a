//! Token ids to vectors.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use crate::error::require_positive;
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource, Ragged, Sequences};

/// Settings of an [`Embedding`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EmbeddingConfig {
    /// The number of ids.
    pub vocabulary: usize,
    /// The size of each vector.
    pub features: usize,
    /// How the vectors are drawn; standard normal by default, as in PyTorch.
    #[serde(default = "default_init")]
    pub init: Init,
}

fn default_init() -> Init {
    Init::Normal(1.0)
}

layer_config!(EmbeddingConfig => Embedding, "embedding", {
    with_vocabulary(vocabulary: usize), with_features(features: usize)
});

impl EmbeddingConfig {
    /// A table of `vocabulary` vectors of `features` values.
    pub fn new(vocabulary: usize, features: usize) -> Self {
        Self { vocabulary, features, init: default_init() }
    }

    /// Sets how the vectors are drawn.
    pub fn with_init(self, init: Init) -> Self {
        Self { init, ..self }
    }

    /// Makes the layer, with the parameter `{name}.weight`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Embedding, Error> {
        require_positive("vocabulary", self.vocabulary)?;
        require_positive("features", self.features)?;
        let weight = source.param(&format!("{name}.weight"), [self.vocabulary, self.features], self.init)?;
        Ok(Embedding { weight, kernels: Kernels::Auto })
    }
}

/// A learned vector for each token id.
#[derive(Module, Debug)]
#[non_exhaustive]
pub struct Embedding {
    /// The vectors, `[vocabulary, features]`.
    pub weight: Param<Tensor<2>>,
    #[module(skip)]
    kernels: Kernels,
}

impl Embedding {
    /// Looks the ids up. No vector is copied until a layer needs it.
    ///
    /// # Shapes
    /// - output: the same sequences, of vectors of `features`
    ///
    /// # Panics
    /// If an id is outside the vocabulary.
    pub fn forward(&self, ids: &Sequences<u32>) -> Ragged {
        Ragged::lookup(self.weight.val(), ids.clone()).with_kernels(self.kernels)
    }

    /// Chooses the implementation of the output's own methods, such as [`Ragged::sum`].
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }
}
