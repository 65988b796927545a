//! One vector for each sequence.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::encode::{Encoded, encode};
use crate::error::require_positive;
use crate::kernels::operands::{Attention, Filters, Reduce};
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource, Ragged, Sequences};

/// How a sequence of vectors `cᵢ` becomes one vector.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PoolingKind {
    /// `Σ αᵢ zᵢ`, where `zᵢ = tanh(W cᵢ + b)` and `α = softmax(zᵢ · u)`.
    #[default]
    Attentive,
    /// The mean of the `cᵢ`.
    Mean,
    /// Each feature's largest value.
    Max,
}

/// Settings of a [`Pooling`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PoolingConfig {
    /// The size of the input vectors, and of the output.
    pub features: usize,
    /// How to pool.
    #[serde(default)]
    pub kind: PoolingKind,
}

layer_config!(PoolingConfig => Pooling, "pooling", { with_features(features: usize) });

impl PoolingConfig {
    /// Attentive pooling over vectors of `features` values.
    pub fn new(features: usize) -> Self {
        Self { features, kind: PoolingKind::Attentive }
    }

    /// Sets how to pool.
    pub fn with_kind(self, kind: PoolingKind) -> Self {
        Self { kind, ..self }
    }

    /// Makes the layer. An attentive one has the parameters `{name}.weight` (`[inputs, outputs]`),
    /// `{name}.bias` and `{name}.context`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Pooling, Error> {
        let size = self.features;
        require_positive("features", size)?;
        let attention = match self.kind {
            PoolingKind::Attentive => Some(AttentionParams {
                weight: source.param(&format!("{name}.weight"), [size, size], Init::FanIn(size))?,
                bias: source.param(&format!("{name}.bias"), [size], Init::FanIn(size))?,
                context: source.param(&format!("{name}.context"), [size], Init::FanIn(size))?,
            }),
            PoolingKind::Mean | PoolingKind::Max => None,
        };
        Ok(Pooling { attention, features: size, kind: self.kind, kernels: Kernels::Auto })
    }
}

#[derive(Module, Debug)]
struct AttentionParams {
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<1>>,
    context: Param<Tensor<1>>,
}

/// Attentive, mean or max pooling. An empty sequence gives the zero vector.
#[derive(Module, Debug)]
pub struct Pooling {
    attention: Option<AttentionParams>,
    features: usize,
    #[module(skip)]
    kind: PoolingKind,
    #[module(skip)]
    kernels: Kernels,
}

impl Pooling {
    /// One vector for each sequence.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `features`
    /// - output: `[sequences, features]`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: &Ragged) -> Tensor<2> {
        self.pool(input).vectors
    }

    /// Like [`forward`](Self::forward), with each item's weight. A sequence's weights sum to one, and
    /// are equal where the pooling is not attentive.
    pub fn forward_with_attention(&self, input: &Ragged) -> (Tensor<2>, Sequences<f32>) {
        let encoded = self.pool(input);
        let attention = encoded.attention();
        (encoded.vectors, attention)
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    pub(crate) fn kernels(&self) -> Kernels {
        self.kernels
    }

    fn pool(&self, input: &Ragged) -> Encoded {
        input.expect_features("pooling", self.features);
        self.pool_after(input, None)
    }

    pub(crate) fn pool_after(&self, input: &Ragged, filters: Option<Filters>) -> Encoded {
        let reduce = match (&self.attention, self.kind) {
            (Some(AttentionParams { weight, bias, context }), _) => {
                Reduce::Attend(Attention { weight: weight.val(), bias: bias.val(), context: context.val() })
            }
            (None, PoolingKind::Max) => Reduce::Max,
            (None, _) => Reduce::Mean,
        };
        encode(&input.items, filters, reduce, self.kernels)
    }
}
