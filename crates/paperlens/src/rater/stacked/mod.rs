//! The stacked rater.

mod authors;
#[cfg(test)]
mod examples;
mod explain;
mod folds;
mod makeup;
mod network;
mod ngrams;
mod scale;
mod stack;
mod text;

pub(super) use stack::Stacked;
