//! The rater: a paper's probability of acceptance.

mod agreement;
mod built_in;
mod ceilings;
mod checkpoints;
mod config;
mod file;
mod function_words;
mod job;
mod journal;
mod kind;
mod known_words;
mod memory;
mod model;
mod neural;
mod origin;
mod pipeline;
mod rate;
mod rating;
mod record;
mod repeats;
pub mod report;
mod setters;
mod settings_file;
mod sparse;
mod stacked;
mod standing;
mod targets;

pub use agreement::ScoreAgreement;
pub use checkpoints::Checkpoints;
pub use config::RaterConfig;
pub(crate) use job::Decided;
pub use kind::RaterKind;
pub use pipeline::Rater;
pub use rating::{Explanation, Phrase, Rating, SectionShares, Share};
pub use record::{Record, TrainingData};
