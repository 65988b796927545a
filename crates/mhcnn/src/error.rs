//! Why a model could not be built.

/// A bad setting, or stored parameters that do not fit the configuration.
pub use attn_cnn::Error;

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
