//! Reads scientific papers into sections, sentences and tokens.

mod error;
mod limits;
mod outline;
mod paper;
pub mod placeholder;

pub use error::{Error, Place, Result};
pub use limits::Limits;
pub use paper::{Paper, Section, Split};
