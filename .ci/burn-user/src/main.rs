//! Uses the crates as someone would who has burn's default features, and compares the GPU with the CPU.

mod checks;
mod learner;
mod models;

use attn_cnn::Kernels;
use burn::tensor::{Device, DeviceKind, Tensor};
use paper_train::DeviceChoice;

fn main() -> checks::Outcome {
    checks::log_shaders();
    let backend = std::any::type_name::<burn::backend::Cube>();
    assert!(
        backend.contains("Fusion"),
        "burn's defaults should turn on fusion, but the backend is {backend}"
    );

    // The application uses the GPU before we look for it.
    let theirs = Tensor::<1>::from_data([1.0], &Device::wgpu(DeviceKind::DefaultDevice));
    let gpu = DeviceChoice::Wgpu.open()?;
    assert_eq!(gpu, theirs.device());
    Kernels::in_use(&gpu)?;
    let cpu = DeviceChoice::Cpu.open()?;

    learner::check(&gpu, &cpu)?;
    models::check_matchpyramid(&gpu, &cpu)?;
    models::check_mhcnn(&gpu, &cpu)
}
