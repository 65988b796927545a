#![doc = include_str!("../README.md")]

mod config;
mod cpu;
mod encoder;
mod error;
mod portable;
mod tokens;
mod weights;

pub use attn_cnn::Kernels;
pub use encoder::{Encoder, Encoding, Progress};
pub use error::Error;
