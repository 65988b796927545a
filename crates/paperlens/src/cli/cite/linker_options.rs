//! The options that choose a linker.

use std::path::PathBuf;

use crate::Linker;
use crate::cli::options::{DeviceOption, streamed_model};

#[derive(clap::Args)]
pub(super) struct LinkerOptions {
    /// A model file from `paperlens cite train` [default: the built-in linker]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
}

impl LinkerOptions {
    pub fn load(&self) -> crate::Result<Linker> {
        let device = self.device.device.open()?;
        let Some(path) = &self.model else { return Linker::built_in(&device) };
        match streamed_model(path)? {
            Some(bytes) => Linker::from_bytes(path, &bytes, &device),
            None => Linker::load(path, &device),
        }
    }
}
