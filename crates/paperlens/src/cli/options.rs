//! Options that several commands share.

use std::path::{Path, PathBuf};

use paper_corpus::Draft;

use super::console::WrongCall;
use crate::{DeviceChoice, Rater};

#[derive(clap::Args)]
pub(super) struct DeviceOption {
    /// Where to compute: auto, cpu, ndarray or wgpu
    #[arg(long, default_value_t)]
    pub device: DeviceChoice,
}

#[derive(clap::Args)]
pub(super) struct ModelOptions {
    /// A model file from `paperlens train` [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
}

impl ModelOptions {
    pub fn load(&self) -> crate::Result<Rater> {
        let device = self.device.device.open()?;
        self.model.as_ref().map_or_else(|| Rater::built_in(&device), |path| Rater::load(path, &device))
    }
}

pub(super) fn round_parser() -> clap::builder::RangedU64ValueParser<usize> {
    (0..paper_corpus::ROUNDS as u64).into()
}

/// Finds out before an hour's work, and not after it, that its result cannot be saved or would replace an input.
pub(super) fn check_destination<'a>(
    option: &str,
    out: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Box<dyn std::error::Error>> {
    let wrong = |cause| Err(WrongCall(format!("{option} {}: {cause}", out.display())).into());
    if out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator) {
        return wrong("it is a folder; name a file");
    }
    if let Ok(out) = out.canonicalize()
        && inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == out))
    {
        return wrong("that would replace an input; name another file");
    }
    Ok(Draft::of(out).map(drop)?)
}
