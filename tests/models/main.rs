//! The layers, the models and their training, on every backend in the build.

#[macro_use]
mod support;

mod agreement;
mod fit;
#[cfg(feature = "wgpu")]
mod gpu;
mod grids;
mod layers;
mod matching;
mod model_file;
mod noise;
#[cfg(any(feature = "ndarray", feature = "wgpu"))]
mod portability;
mod pytorch;
mod rating;
mod refusals;
mod splitting;
mod training;
