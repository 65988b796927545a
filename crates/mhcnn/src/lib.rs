#![doc = include_str!("../README.md")]

mod documents;
mod extent;
mod file;
mod flat;
mod network;
mod paper;
mod pretrained;
mod settings;

pub use attn_cnn::{Error, Kernels, ParamSource, PoolingKind};
pub use documents::{Document, EncodedDocument, Hierarchy, HierarchyError, Prediction, Quality, Target};
pub use flat::{Flat, FlatConfig, FlatKind, FlatLexicon, joined_tokens};
pub use network::{Batch, Cut, Field, FieldKind, HierarchyConfig, Join, Vectors};
pub use paper::{Attention, EncodedPaper, Lexicon, Mhcnn, MhcnnConfig, SectionAttention, SentenceAttention};
pub use paper_text::{Tokenizer, WordVectors};
pub use paper_train::{
    Classifier, DeviceChoice, FileError, Noise, Predictor, Selection, TrainConfig, Trainer,
};
pub use pretrained::WORD_VECTORS;
