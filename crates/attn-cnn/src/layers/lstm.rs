//! An LSTM that knows each sequence's length.

use std::sync::Arc;

use burn::module::{Module, Param};
use burn::tensor::Tensor;

use crate::encode::fused;
use crate::error::require_positive;
use crate::windows::Windows;
use crate::{Error, Init, Kernels, ParamSource, Ragged, portable};

/// Settings of an [`Lstm`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LstmConfig {
    /// The size of the input vectors.
    pub inputs: usize,
    /// The size of the state.
    pub hidden: usize,
}

impl LstmConfig {
    /// A state of `hidden` values over vectors of `inputs` values.
    pub fn new(inputs: usize, hidden: usize) -> Self {
        Self { inputs, hidden }
    }

    /// Makes the layer, with the parameters `{name}.input` (`[4, inputs, hidden]`), `{name}.recurrent`
    /// (`[4, hidden, hidden]`) and `{name}.bias` (`[4, hidden]`). The gates are in PyTorch's order:
    /// input, forget, cell, output.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Lstm, Error> {
        let Self { inputs, hidden } = *self;
        require_positive("inputs", inputs)?;
        require_positive("hidden", hidden)?;
        let init = Init::FanIn(hidden);
        Ok(Lstm {
            input: source.param(&format!("{name}.input"), [4, inputs, hidden], init)?,
            recurrent: source.param(&format!("{name}.recurrent"), [4, hidden, hidden], init)?,
            bias: source.param(&format!("{name}.bias"), [4, hidden], init)?,
            kernels: Kernels::Auto,
        })
    }
}

/// An LSTM's parameters.
pub(crate) struct Gates {
    pub input: Tensor<3>,
    pub recurrent: Tensor<3>,
    pub bias: Tensor<2>,
}

/// A one-layer LSTM that returns each sequence's last hidden state, and zero for an empty one.
///
/// burn's own takes no lengths and trains in quadratic time. This one trains in time linear in the
/// length when fused, with a further logarithmic factor of copying on the portable path.
#[derive(Module, Debug)]
pub struct Lstm {
    input: Param<Tensor<3>>,
    recurrent: Param<Tensor<3>>,
    bias: Param<Tensor<2>>,
    #[module(skip)]
    kernels: Kernels,
}

impl Lstm {
    /// The hidden state after each sequence's last item.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `inputs`
    /// - output: `[sequences, hidden]`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: &Ragged) -> Tensor<2> {
        let [_, inputs, hidden] = self.input.dims();
        input.expect_features("LSTM", inputs);
        let items = Arc::new(Windows::new(input, 1));
        if items.count() == 0 {
            return portable::zeros_as(&input.rows, [input.len(), hidden]);
        }
        let gates = Gates { input: self.input.val(), recurrent: self.recurrent.val(), bias: self.bias.val() };
        let fused = fused!(self.kernels, lstm(&input.rows, &items, &gates));
        fused.unwrap_or_else(|| portable::lstm(&input.rows, &items, gates))
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }
}
