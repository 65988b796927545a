//! Sets of papers: building them, dividing them, and checking them.

pub(crate) mod check;
mod convert;
mod labels;
mod output;
mod papers;
mod rounds;

pub use convert::{Conversion, Event};
pub use labels::Labels;
pub use papers::Corpus;
pub use rounds::{Parts, ROUNDS};
