//! What the models' settings share: their ranges, and their `with_` methods.

use attn_cnn::Error;

/// A `with_` method for each of these public fields.
macro_rules! setters {
    ($($method:ident => $field:ident: $type:ty,)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )+};
}
pub(crate) use setters;

pub(crate) fn require_at_most<const N: usize>(sizes: [(&'static str, usize, usize); N]) -> Result<(), Error> {
    match sizes.into_iter().find(|&(_, size, most)| size > most) {
        Some((name, size, most)) => {
            Err(Error::Setting { name, cause: format!("must be at most {most}, but is {size}") })
        }
        None => Ok(()),
    }
}

pub(crate) fn require_counts<const N: usize>(counts: [(&'static str, usize); N]) -> Result<(), Error> {
    match counts.into_iter().find(|&(_, count)| count == 0) {
        Some((name, _)) => Err(Error::Setting { name, cause: "must be at least 1, but is 0".into() }),
        None => Ok(()),
    }
}

pub(crate) fn require_rates<const N: usize>(rates: [(&'static str, f64); N]) -> Result<(), Error> {
    match rates.into_iter().find(|(_, rate)| !(0.0..1.0).contains(rate)) {
        Some((name, rate)) => {
            Err(Error::Setting { name, cause: format!("must be at least 0 and less than 1, but is {rate}") })
        }
        None => Ok(()),
    }
}

pub(crate) fn require_sizes<const N: usize>(sizes: [(&'static str, f64); N]) -> Result<(), Error> {
    match sizes.into_iter().find(|(_, size)| !(0.0..=1e3).contains(size)) {
        Some((name, size)) => {
            Err(Error::Setting { name, cause: format!("must be from 0 to 1000, but is {size}") })
        }
        None => Ok(()),
    }
}
