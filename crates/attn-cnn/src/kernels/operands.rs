//! What a layer hands to whichever kernels compute it.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::layout::Layout;
use crate::Sequences;
use crate::plan::Plan;

/// Added to a vector's squared length, so that the zero vector has a cosine of 0.
pub(crate) const COSINE_EPSILON: f32 = 1e-12;

/// Sequences of a matrix's rows. Every id is one of its rows.
#[derive(Debug, Clone)]
pub(crate) struct Items {
    pub rows: Tensor<2>,
    pub ids: Arc<Sequences<u32>>,
    pub plan: Arc<Plan>,
}

impl Items {
    pub fn new(rows: Tensor<2>, mut ids: Sequences<u32>) -> Self {
        let plan = ids.take_plan();
        Self { rows, ids: Arc::new(ids), plan }
    }

    pub fn features(&self) -> usize {
        self.rows.dims()[1]
    }
}

/// Grids that take a matrix's rows in reading order.
#[derive(Debug, Clone)]
pub(crate) struct Cells {
    pub cells: Tensor<2>,
    pub layout: Arc<Layout>,
}

impl Cells {
    pub fn channels(&self) -> usize {
        self.cells.dims()[1]
    }
}

/// A convolution's parameters: `[width, inputs, filters]` and `[filters]`.
#[derive(Debug)]
pub(crate) struct Filters {
    pub weight: Tensor<3>,
    pub bias: Tensor<1>,
    #[cfg_attr(not(feature = "flex"), allow(dead_code))]
    pub kept: Kept,
}

/// What a convolution keeps between passes.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    #[cfg(feature = "flex")]
    pub taps: super::cpu::kept_taps::KeptTaps,
}

impl std::fmt::Debug for Kept {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Kept").finish_non_exhaustive()
    }
}

/// Attentive pooling's `W` (`[inputs, outputs]`), `b` and `u`.
#[derive(Debug)]
pub(crate) struct Attention {
    pub weight: Tensor<2>,
    pub bias: Tensor<1>,
    pub context: Tensor<1>,
}

/// What becomes of a sequence's windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reduce<A> {
    Keep,
    Mean,
    Max,
    Attend(A),
}

/// The weight of each window, left where it was computed until someone asks.
#[allow(clippy::large_enum_variant, reason = "there is one for each pass")]
pub(crate) enum Weights {
    Equal,
    Device(Tensor<2>),
    #[cfg(feature = "flex")]
    Host(Vec<f32>),
}

/// An LSTM's parameters.
pub(crate) struct Gates {
    pub input: Tensor<3>,
    pub recurrent: Tensor<3>,
    pub bias: Tensor<2>,
}

/// Which of an LSTM's hidden states make its output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum States {
    /// One row a sequence.
    Last,
    /// One row an item.
    Every,
}

/// A convolution's parameters: `[width, width, inputs, filters]` and `[filters]`.
#[derive(Debug)]
pub(crate) struct GridFilters {
    pub weight: Tensor<4>,
    pub bias: Tensor<1>,
}
