#![doc = include_str!("../README.md")]

mod checking;
#[cfg(feature = "cli")]
pub mod cli;
mod digest;
mod error;
pub mod experiment;
pub mod fetch;
mod html;
mod linker;
mod named;
mod rater;
mod selection;
mod store;
mod table;

pub use burn::tensor::Device;
pub use checking::{CheckedCitation, Evidence};
pub use error::{Error, Result};
#[cfg(feature = "encoder")]
pub use linker::EncoderProgress;
pub use linker::{
    Link, LinkRule, LinkedSentence, Linker, LinkerConfig, LinkerData, Summary, SummarySentence,
};
pub use matchpyramid::MatchPyramidConfig;
pub use mhcnn::{Cut, FlatConfig, FlatKind, MhcnnConfig, PoolingKind};
pub use paper_corpus::citing::{CitedPaper, CitingPaper, Shelf};
pub use paper_corpus::scisumm::{Facet, Reference};
pub use paper_corpus::{Corpus, Paper, Reader, Section, Split};
pub use paper_text::Tokenizer;
pub use paper_train::metrics::{Estimate, Evaluation};
pub use paper_train::{
    DeviceChoice, History, ModelFileError, Precision, Progress, Selection, TrainConfig, Validation,
};
pub use rater::{
    Checkpoints, Explanation, Phrase, Rater, RaterConfig, RaterKind, Rating, Record, ScoreAgreement,
    SectionShares, Share, TrainingData, report,
};
pub use text_baselines::{Kind as SparseKind, NbsvmSettings, TfIdfSettings};
#[cfg(feature = "encoder")]
pub use text_encoder::Encoder;
