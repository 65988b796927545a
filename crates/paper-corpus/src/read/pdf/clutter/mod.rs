//! What is on a page and is no part of the running text.

pub(super) mod floats;
pub(super) mod furniture;
pub(super) mod line_numbers;
