//! What every layer's settings have in common.

/// Gives settings that have `build` the two `init`s, burn's `Config`, and a `with_` method for each field named.
macro_rules! layer_config {
    ($config:ty => $layer:ty, $name:literal, { $($with:ident($field:ident: $type:ty)),+ $(,)? }) => {
        impl $config {
            /// Makes the layer with parameters drawn from `seed`. Two layers of one kind and seed start
            /// out equal; [`build`](Self::build) tells them apart by name.
            pub fn init(&self, seed: u64, device: &burn::tensor::Device) -> Result<$layer, crate::Error> {
                self.build($name, &mut crate::ParamSource::seeded(seed, device))
            }

            /// Makes the layer with parameters drawn from burn's generator, as burn's own layers are: no two
            /// start out equal, and `device.seed` repeats them.
            pub fn init_random(&self, device: &burn::tensor::Device) -> Result<$layer, crate::Error> {
                self.build($name, &mut crate::ParamSource::random(device))
            }
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                pub fn $with(self, $field: $type) -> Self {
                    Self { $field, ..self }
                }
            )+
        }

        impl burn::config::Config for $config {}
    };
}
pub(super) use layer_config;
