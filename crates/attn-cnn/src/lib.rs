#![doc = include_str!("../README.md")]

#[cfg(feature = "flex")]
mod cpu;
mod encode;
mod error;
#[cfg(feature = "wgpu")]
mod gpu;
mod grid;
mod layers;
mod params;
mod portable;
mod ragged;
mod sequences;
mod windows;

pub use encode::Kernels;
pub use error::Error;
pub use grid::{DynamicPooling, GridConv, GridConvConfig, Grids, Matching};
pub use layers::{
    Acnn, AcnnConfig, Conv, ConvConfig, Dense, DenseConfig, Embedding, EmbeddingConfig, Lstm, LstmConfig,
    Pooling, PoolingConfig, PoolingKind, linear,
};
pub use params::{Init, ParamNames, ParamSource};
pub use ragged::Ragged;
pub use sequences::Sequences;
