//! An LSTM that knows each sequence's length.

use std::sync::Arc;

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use crate::error::require_positive;
use crate::kernels::operands::{Gates, States};
use crate::kernels::windows::Windows;
use crate::kernels::{fused, portable};
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource, Ragged};

/// Settings of an [`Lstm`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LstmConfig {
    /// The size of the input vectors.
    pub inputs: usize,
    /// The size of the state.
    pub hidden: usize,
    /// Whether a second LSTM reads each sequence from its last item to its first; not by default.
    #[serde(default)]
    pub bidirectional: bool,
}

layer_config!(LstmConfig => Lstm, "lstm", {
    with_inputs(inputs: usize), with_hidden(hidden: usize), with_bidirectional(bidirectional: bool)
});

impl LstmConfig {
    /// A state of `hidden` values over vectors of `inputs` values.
    pub fn new(inputs: usize, hidden: usize) -> Self {
        Self { inputs, hidden, bidirectional: false }
    }

    /// The size of the output: `hidden` for each direction.
    pub fn outputs(&self) -> usize {
        self.hidden.saturating_mul(1 + usize::from(self.bidirectional))
    }

    /// Makes the layer, with the parameters `{name}.input` (`[4, inputs, hidden]`), `{name}.recurrent`
    /// (`[4, hidden, hidden]`) and `{name}.bias` (`[4, hidden]`). The gates are in PyTorch's order:
    /// input, forget, cell, output. The second direction has the same three under `{name}.reverse`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Lstm, Error> {
        require_positive("inputs", self.inputs)?;
        require_positive("hidden", self.hidden)?;
        let Direction { input, recurrent, bias } = self.direction(name, source)?;
        let reverse = self.bidirectional.then(|| self.direction(&format!("{name}.reverse"), source));
        Ok(Lstm { input, recurrent, bias, reverse: reverse.transpose()?, kernels: Kernels::Auto })
    }

    fn direction(&self, name: &str, source: &mut ParamSource) -> Result<Direction, Error> {
        let Self { inputs, hidden, .. } = *self;
        let init = Init::FanIn(hidden);
        Ok(Direction {
            input: source.param(&format!("{name}.input"), [4, inputs, hidden], init)?,
            recurrent: source.param(&format!("{name}.recurrent"), [4, hidden, hidden], init)?,
            bias: source.param(&format!("{name}.bias"), [4, hidden], init)?,
        })
    }
}

#[derive(Module, Debug)]
struct Direction {
    input: Param<Tensor<3>>,
    recurrent: Param<Tensor<3>>,
    bias: Param<Tensor<2>>,
}

/// A one-layer LSTM, in one direction or in both. The directions' results stand side by side.
///
/// burn's own takes no lengths and trains in quadratic time. This one trains in time linear in the
/// length when fused, with a further logarithmic factor of copying on the portable path.
#[derive(Module, Debug)]
pub struct Lstm {
    // These three are not a `Direction`, because burn's records find them by their paths.
    input: Param<Tensor<3>>,
    recurrent: Param<Tensor<3>>,
    bias: Param<Tensor<2>>,
    reverse: Option<Direction>,
    #[module(skip)]
    kernels: Kernels,
}

impl Lstm {
    /// Each direction's hidden state once it has read a whole sequence, and zero for an empty one.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `inputs`
    /// - output: `[sequences, hidden × directions]`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: &Ragged) -> Tensor<2> {
        self.both_ways(input, States::Last)
    }

    /// Each direction's hidden state at each item, as PyTorch's `LSTM` gives it for packed sequences.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `inputs`
    /// - output: sequences of the same lengths, of vectors of `hidden × directions`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn states(&self, input: &Ragged) -> Ragged {
        Ragged::new(self.both_ways(input, States::Every), input.lengths()).with_kernels(self.kernels)
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    fn both_ways(&self, input: &Ragged, kept: States) -> Tensor<2> {
        let [_, inputs, hidden] = self.input.dims();
        input.expect_features("LSTM", inputs);
        if input.items.ids.values().is_empty() {
            let rows = if kept == States::Last { input.len() } else { 0 };
            let directions = 1 + usize::from(self.reverse.is_some());
            return portable::zeros_as(&input.items.rows, [rows, hidden * directions]);
        }
        let gates = Gates { input: self.input.val(), recurrent: self.recurrent.val(), bias: self.bias.val() };
        let Some(reverse) = &self.reverse else { return self.run(input, gates, kept) };
        let input = &input.for_several_layers(self.kernels);
        let forwards = self.run(input, gates, kept);
        let gates = Gates {
            input: reverse.input.val(),
            recurrent: reverse.recurrent.val(),
            bias: reverse.bias.val(),
        };
        let mut backwards = self.run(&input.reversed(), gates, kept);
        if kept == States::Every {
            backwards =
                Ragged::new(backwards, input.lengths()).with_kernels(self.kernels).reversed().values();
        }
        Tensor::cat(vec![forwards, backwards], 1)
    }

    fn run(&self, input: &Ragged, gates: Gates, kept: States) -> Tensor<2> {
        let rows = &input.items.rows;
        let items = Arc::new(Windows::new(&input.items, 1));
        let fused = fused!(self.kernels, lstm(rows, &items, &gates, kept));
        fused.unwrap_or_else(|| portable::lstm(rows, &items, gates, kept))
    }
}
