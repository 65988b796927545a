//! Half precision holds values well enough, but not long sums or tiny constants.

use burn::tensor::{DType, Tensor};

/// A half-precision tensor in `f32`, and any other as it is.
pub(crate) fn widened<const D: usize>(tensor: Tensor<D>) -> Tensor<D> {
    match tensor.dtype() {
        DType::F16 | DType::BF16 => tensor.cast(DType::F32),
        _ => tensor,
    }
}

/// The tensor in `dtype`. If it already is that, autodiff gets no further step.
pub(crate) fn in_precision<const D: usize>(tensor: Tensor<D>, dtype: DType) -> Tensor<D> {
    if tensor.dtype() == dtype { tensor } else { tensor.cast(dtype) }
}
