//! Options that several commands share.

use std::path::PathBuf;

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
    model: Option<PathBuf>,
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
