//! The rules named `papers-1`. Stored models depend on the tokens, so those never change.

pub(crate) mod letters;
pub(crate) mod sentences;
pub(crate) mod tokens;
