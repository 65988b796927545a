//! The experiments of the CL-SciSumm paper (Agrawal and Mittal, 2018), with MSRP and the Linker beside them.
//!
//! ```
//! use paperlens::DeviceChoice;
//! use paperlens::experiment::Shard;
//! use paperlens::experiment::citations::{Data, Design, Experiment, Part};
//!
//! # let folder = tempfile::tempdir()?;
//! let (data, mut design) = (Data::synthetic(0), Design::default());
//! design.parts = vec![Part::Facets];
//!
//! let experiment = Experiment::new(&data, design, folder.path())?;
//! experiment.train(Shard::WHOLE, &DeviceChoice::Auto.open()?, |_| {})?;
//! println!("{}", experiment.report()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(crate) mod best_two;
mod data;
mod decisions;
mod design;
mod facets;
pub(crate) mod interval;
mod report;
mod runs;
#[cfg(feature = "cli")]
pub(crate) mod summaries;
#[cfg(feature = "cli")]
pub(crate) mod support;
mod synthetic;
mod systems;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "cli")]
pub(crate) mod validation;

pub use data::Data;
pub use design::{Design, Part};
pub use report::{FacetRow, OfficialRow, PairRow, Report};
pub use runs::Experiment;
