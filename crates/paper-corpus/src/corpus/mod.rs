//! Sets of papers: building them, dividing them, and checking them.

mod balance;
pub(crate) mod check;
mod convert;
mod labels;
mod output;
mod papers;
mod rounds;
mod scores;

pub use convert::{Conversion, Event};
pub use labels::Labels;
pub use papers::Corpus;
pub use rounds::{Parts, ROUNDS};
pub use scores::ScoreScales;
