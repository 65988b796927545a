//! The stacked rater.

mod authors;
#[cfg(test)]
mod examples;
mod explain;
mod fitted;
mod folds;
mod makeup;
pub(super) mod measures;
pub(super) mod members;
mod network;
mod ngrams;
mod phrases;
mod reading;
mod scale;
mod stack;
mod text;
mod train;

pub(super) use stack::Stacked;
