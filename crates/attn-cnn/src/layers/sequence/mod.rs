//! Sequences of unequal length, and the layers that make and read them.

mod acnn;
mod conv;
mod embedding;
mod encode;
mod lstm;
mod pooling;
mod ragged;

pub use acnn::{Acnn, AcnnConfig};
pub use conv::{Conv, ConvConfig};
pub use embedding::{Embedding, EmbeddingConfig};
pub use lstm::{Lstm, LstmConfig};
pub use pooling::{Pooling, PoolingConfig, PoolingKind};
pub use ragged::Ragged;
