#![doc = include_str!("../README.md")]

mod adam;
mod error;
mod kernels;
mod layers;
mod params;
mod plan;
mod sequences;

pub use adam::Adam;
pub use error::Error;
pub use kernels::{Kernels, Moments, Reason};
pub use layers::grid::{DynamicPooling, GridConv, GridConvConfig, Grids, Matching};
pub use layers::sequence::{
    Acnn, AcnnConfig, Conv, ConvConfig, Embedding, EmbeddingConfig, Lstm, LstmConfig, Pooling, PoolingConfig,
    PoolingKind, Ragged,
};
pub use layers::{Dense, DenseConfig, LogLoss, linear};
pub use params::{Init, ParamNames, ParamSource};
pub use sequences::Sequences;
