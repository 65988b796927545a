//! The layers, the models and their training, on every backend in the build.

#[macro_use]
mod support;

mod agreement;
mod documents;
mod embeddings;
mod encoder;
mod fit;
#[cfg(feature = "wgpu")]
mod gpu;
#[cfg(feature = "wgpu")]
mod gpu_host;
mod grids;
mod in_burn;
mod layers;
mod matching;
mod model_file;
mod noise;
#[cfg(any(feature = "ndarray", feature = "wgpu"))]
mod portability;
mod pytorch;
mod ranking;
mod rating;
mod refusals;
mod splitting;
mod targets;
mod training;
