//! The public interface, against scikit-learn and against values worked by hand.

mod bm25;
mod by_hand;
mod fixture;
mod nbsvm;
mod properties;
mod ranking;
mod reference;
mod refusals;
