//! The public interface, against scikit-learn and against values worked by hand.

mod by_hand;
mod fixture;
mod properties;
mod reference;
mod refusals;
