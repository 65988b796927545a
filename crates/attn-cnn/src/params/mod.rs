//! Named parameters.

mod names;
mod source;

pub use names::ParamNames;
pub use source::{Init, ParamSource};
