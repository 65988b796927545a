//! BERT in fused CPU kernels. One thread takes a batch through every layer, without padding, and a text's vectors
//! depend neither on its batch nor on the number of threads.

mod bert;
mod matrix;
mod product;
mod rows;

pub(crate) use bert::Bert;
use burn::tensor::Device;

/// Whether `device` is Flex, in `f32`.
#[cfg(feature = "flex")]
pub(crate) fn suits(device: &Device) -> bool {
    let plain = device.clone().without_autodiff();
    matches!(plain.as_dispatch(), burn::backend::DispatchDevice::Flex(_))
        && crate::Kernels::in_use(device).is_ok()
}

#[cfg(not(feature = "flex"))]
pub(crate) fn suits(_: &Device) -> bool {
    false
}
