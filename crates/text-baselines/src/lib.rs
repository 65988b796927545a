#![doc = include_str!("../README.md")]

mod bm25;
mod classifier;
mod dense;
mod error;
mod link;
mod nbsvm;
mod sparse;
mod storage;
mod tfidf;
mod vector;

pub use bm25::{Bm25, Bm25Settings};
pub use classifier::{Kind, Linear, Model, ModelHeader, Settings, TreeSettings};
pub use dense::{DenseLogistic, DenseSettings, Platt};
pub use error::{Error, Result};
pub use link::probability;
pub use nbsvm::{Nbsvm, NbsvmHeader, NbsvmSettings};
pub use sparse::{Row, SparseMatrix};
pub use storage::{Array, Arrays, Stored};
pub use tfidf::{Occurrence, TfIdf, TfIdfHeader, TfIdfSettings};
