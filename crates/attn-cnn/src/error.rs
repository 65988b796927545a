//! Why a layer could not be built.

/// A setting or a stored parameter from which no layer can be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("setting `{name}` {cause}")]
    Setting {
        /// The configuration's field.
        name: &'static str,
        /// What it must be.
        cause: String,
    },
    /// A parameter is missing, surplus, too large or of the wrong shape.
    #[error("parameter `{name}` {cause}")]
    Parameter {
        /// Its full name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
}

pub(crate) fn require_positive(name: &'static str, value: usize) -> Result<(), Error> {
    if value == 0 {
        return Err(Error::Setting { name, cause: "must be at least 1, but is 0".into() });
    }
    Ok(())
}
