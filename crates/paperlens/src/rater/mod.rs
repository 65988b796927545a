//! The rater: a paper's probability of acceptance.

mod ceilings;
mod checkpoints;
mod config;
mod file;
mod job;
mod journal;
mod kind;
mod memory;
mod model;
mod neural;
mod origin;
mod pipeline;
mod rating;
mod record;
pub mod report;
mod setters;
mod settings_file;
mod sparse;
mod stacked;

pub use checkpoints::Checkpoints;
pub use config::RaterConfig;
pub(crate) use job::Decided;
pub use kind::RaterKind;
pub use pipeline::Rater;
pub use rating::{Explanation, Rating, SectionShares, Share};
pub use record::{Record, TrainingData};
