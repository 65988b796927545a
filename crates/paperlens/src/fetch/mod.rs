//! Gets a public data set from its pinned source files, or an encoder from a model hub.
//!
//! This is the only code in the project that opens a connection, and only with the `fetch` feature. Without
//! it, a [`Mirror::Folder`] still works.
//!
//! ```no_run
//! use paperlens::fetch::Fetcher;
//!
//! let fetched = Fetcher::default().fetch("iclr-abstracts", "data", |_| {})?;
//! println!("{} papers in {}", fetched.papers, fetched.path.display());
//! # Ok::<(), paperlens::fetch::FetchError>(())
//! ```

mod archive;
mod catalogue;
mod error;
mod fetcher;
#[cfg(feature = "fetch")]
mod http;
#[cfg(feature = "encoder")]
pub(crate) mod hub;
mod origin;
#[cfg(feature = "fetch")]
mod patience;
mod pin;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(feature = "fetch")]
mod tls;

pub use catalogue::{Fetched, names};
pub use error::FetchError;
pub use fetcher::Progress;
#[cfg(feature = "encoder")]
pub use hub::{DEFAULT_ENCODER, Hub};
pub use settings::{Fetcher, Mirror};
