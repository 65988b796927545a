#![doc = include_str!("../README.md")]

mod attention;
mod batch;
mod config;
mod encode;
mod error;
mod extent;
mod flat;
mod head;
mod model;

pub use attention::{Attention, SectionAttention, SentenceAttention};
pub use attn_cnn::{Kernels, ParamSource, PoolingKind};
pub use batch::Batch;
pub use config::MhcnnConfig;
pub use encode::{Cut, EncodedPaper, Lexicon};
pub use error::Error;
#[doc(hidden)]
pub use flat::joined_tokens;
pub use flat::{Flat, FlatConfig, FlatKind, FlatLexicon};
pub use model::{Mhcnn, WORD_VECTORS};
