//! The rules named `general-1`. Stored models depend on them, so they never change.

mod characters;
pub(super) mod sentences;
pub(super) mod tokens;
