//! Tensors as the bytes of a file.

use std::borrow::Cow;

use burn::tensor::{DType, TensorData};
use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::{Deserialize, Serialize};

use super::error::ModelFileError;

/// How floating-point tensors are stored. They are always read back as `f32`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Precision {
    /// Exactly.
    #[default]
    F32,
    /// In half the space, to about three digits. A tensor with a value beyond `f16`'s range stays `f32`.
    F16,
}

pub(super) fn encode<'a>(
    name: &str,
    data: &'a TensorData,
    precision: Precision,
) -> Result<(Dtype, Cow<'a, [u8]>), ModelFileError> {
    if data.dtype() == DType::U32 {
        return Ok((Dtype::U32, data.iter::<u32>().flat_map(u32::to_le_bytes).collect()));
    }
    let values: Cow<[f32]> = data.as_slice().map_or_else(|_| data.iter::<f32>().collect(), Cow::Borrowed);
    require_finite(name, &values)?;
    let halves = values.iter().map(|&value| f16::from_f32(value));
    Ok(if precision == Precision::F16 && halves.clone().all(f16::is_finite) {
        (Dtype::F16, halves.flat_map(f16::to_le_bytes).collect())
    } else if cfg!(target_endian = "little") && data.dtype() == DType::F32 {
        // A checkpoint may have a hundred megabytes of these.
        (Dtype::F32, data.as_bytes().into())
    } else {
        (Dtype::F32, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    })
}

pub(super) fn decode(name: &str, view: &TensorView) -> Result<TensorData, ModelFileError> {
    let (bytes, shape) = (view.data(), view.shape().to_vec());
    let values: Vec<f32> = match view.dtype() {
        Dtype::U32 => {
            let values: Vec<u32> =
                bytes.as_chunks().0.iter().map(|&value| u32::from_le_bytes(value)).collect();
            return Ok(TensorData::new(values, shape));
        }
        Dtype::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
        Dtype::F16 => bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32()).collect(),
        other => return Err(ModelFileError::damaged(format!("tensor `{name}` has the type {other:?}"))),
    };
    require_finite(name, &values)?;
    Ok(TensorData::new(values, shape))
}

fn require_finite(name: &str, values: &[f32]) -> Result<(), ModelFileError> {
    if values.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    Err(ModelFileError::damaged(format!("tensor `{name}` holds a value that is not finite")))
}
