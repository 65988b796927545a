//! Images of unequal size, and the layers that make and read them.

mod conv;
mod grids;
mod matching;
mod pooling;

pub use conv::{GridConv, GridConvConfig};
pub use grids::Grids;
pub use matching::Matching;
pub use pooling::DynamicPooling;
