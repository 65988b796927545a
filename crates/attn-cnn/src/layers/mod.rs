//! The burn modules, one a file.

mod acnn;
mod conv;
mod dense;
mod embedding;
mod lstm;
mod pooling;

pub use acnn::{Acnn, AcnnConfig};
pub use conv::{Conv, ConvConfig};
pub use dense::{Dense, DenseConfig, linear};
pub use embedding::{Embedding, EmbeddingConfig};
pub(crate) use lstm::Gates;
pub use lstm::{Lstm, LstmConfig};
pub use pooling::{Pooling, PoolingConfig, PoolingKind};

/// Gives a configuration that has `build` the shorter `init`.
macro_rules! init_from_seed {
    ($config:ty => $layer:ty, $name:literal) => {
        impl $config {
            /// Makes the layer with parameters drawn from `seed`. Two layers of one kind and seed start
            /// out equal; [`build`](Self::build) tells them apart by name.
            pub fn init(&self, seed: u64, device: &burn::tensor::Device) -> Result<$layer, crate::Error> {
                self.build($name, &mut crate::ParamSource::seeded(seed, device))
            }
        }
    };
}

init_from_seed!(AcnnConfig => Acnn, "acnn");
init_from_seed!(ConvConfig => Conv, "conv");
init_from_seed!(DenseConfig => Dense, "dense");
init_from_seed!(EmbeddingConfig => Embedding, "embedding");
init_from_seed!(crate::GridConvConfig => crate::GridConv, "grid_conv");
init_from_seed!(LstmConfig => Lstm, "lstm");
init_from_seed!(PoolingConfig => Pooling, "pooling");
