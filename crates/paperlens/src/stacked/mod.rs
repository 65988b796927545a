//! The stacked rater's members.

pub(crate) mod authors;
#[cfg(test)]
mod examples;
mod folds;
pub(crate) mod makeup;
pub(crate) mod ngrams;
