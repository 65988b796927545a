//! The attention-based CNN.

use burn::module::Module;
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::encode::Encoded;
use crate::error::require_positive;
use crate::kernels::portable::zeros_as;
use crate::layers::config::layer_config;
use crate::{
    Conv, ConvConfig, Error, Kernels, ParamSource, Pooling, PoolingConfig, PoolingKind, Ragged, Sequences,
};

/// Settings of an [`Acnn`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AcnnConfig {
    /// The size of the input vectors.
    pub inputs: usize,
    /// The number of filters of each width.
    pub filters: usize,
    /// The filter widths; `[3]` by default.
    #[serde(default = "default_widths")]
    pub widths: Vec<usize>,
    /// How windows are pooled; attentively by default.
    #[serde(default)]
    pub pooling: PoolingKind,
}

fn default_widths() -> Vec<usize> {
    vec![3]
}

layer_config!(AcnnConfig => Acnn, "acnn", { with_inputs(inputs: usize), with_filters(filters: usize) });

impl AcnnConfig {
    /// `filters` filters of width 3 over vectors of `inputs` values, pooled attentively.
    pub fn new(inputs: usize, filters: usize) -> Self {
        Self { inputs, filters, widths: default_widths(), pooling: PoolingKind::Attentive }
    }

    /// Sets the filter widths.
    pub fn with_widths(self, widths: impl Into<Vec<usize>>) -> Self {
        Self { widths: widths.into(), ..self }
    }

    /// Sets how windows are pooled.
    pub fn with_pooling(self, pooling: PoolingKind) -> Self {
        Self { pooling, ..self }
    }

    /// The size of the output: `filters` for each width.
    pub fn outputs(&self) -> usize {
        self.filters.saturating_mul(self.widths.len())
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require_positive("inputs", self.inputs)?;
        require_positive("filters", self.filters)?;
        let widths = &self.widths;
        let repeats = (0..widths.len()).any(|index| widths[..index].contains(&widths[index]));
        if widths.is_empty() || widths.contains(&0) || repeats {
            let cause = format!("must be one or more different widths of at least 1, but is {widths:?}");
            return Err(Error::Setting { name: "widths", cause });
        }
        Ok(())
    }

    /// Makes the layer. Width 3 has its parameters under `{name}.conv3` and `{name}.pool3`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Acnn, Error> {
        self.check()?;
        let pooling = PoolingConfig::new(self.filters).with_kind(self.pooling);
        let branch = |&width: &usize| {
            let conv = ConvConfig::new(self.inputs, self.filters, width);
            Ok(Branch {
                conv: conv.build(&format!("{name}.conv{width}"), source)?,
                pooling: pooling.build(&format!("{name}.pool{width}"), source)?,
            })
        };
        Ok(Acnn { branches: self.widths.iter().map(branch).collect::<Result<_, Error>>()? })
    }
}

#[derive(Module, Debug)]
struct Branch {
    conv: Conv,
    pooling: Pooling,
}

/// [`Conv`] and then [`Pooling`] in one pass, for each filter width. The widths' results stand side
/// by side, and an empty sequence gives the zero vector.
#[derive(Module, Debug)]
pub struct Acnn {
    branches: Vec<Branch>,
}

impl Acnn {
    /// One vector for each sequence.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `inputs`
    /// - output: `[sequences, filters × widths]`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: &Ragged) -> Tensor<2> {
        join(self.encode(input))
    }

    /// Like [`forward`](Self::forward), with the weight of each window for each width. Window i starts
    /// at item i. A sequence's weights sum to one, and are equal where the pooling is not attentive.
    pub fn forward_with_attention(&self, input: &Ragged) -> (Tensor<2>, Vec<Sequences<f32>>) {
        let encoded = self.encode(input);
        let attention = encoded.iter().map(Encoded::attention).collect();
        (join(encoded), attention)
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        let choose = |branch: Branch| Branch { pooling: branch.pooling.with_kernels(kernels), ..branch };
        Self { branches: self.branches.into_iter().map(choose).collect() }
    }

    fn encode(&self, input: &Ragged) -> Vec<Encoded> {
        let shared =
            (self.branches.len() > 1).then(|| input.for_several_layers(self.branches[0].pooling.kernels()));
        let input = shared.as_ref().unwrap_or(input);
        self.branches.iter().map(|b| b.pooling.pool_after(input, Some(b.conv.filters_for(input)))).collect()
    }
}

fn join(encoded: Vec<Encoded>) -> Tensor<2> {
    let mut parts: Vec<_> = encoded.into_iter().map(|part| part.vectors).collect();
    match (parts.len(), parts[0].dims()) {
        (1, _) => parts.remove(0),
        (count, [0, filters]) => zeros_as(&parts[0], [0, count * filters]),
        _ => Tensor::cat(parts, 1),
    }
}
