//! The options that choose a linker.

use std::path::{Path, PathBuf};

use burn::tensor::Device;
use paper_corpus::scisumm;

use super::encoder_option::EncoderOption;
use crate::Linker;
use crate::cli::console::{Failure, WrongCall};
use crate::cli::options::{DeviceOption, streamed_model};

#[derive(clap::Args)]
pub(super) struct LinkerOptions {
    /// A model file from `paperlens cite train` [default: the built-in linker]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// Expect evidence where one training corpus has it: scisumm or citation-integrity in the built-in linker
    /// [default: neutral, but scisumm on that corpus's test topics]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    pub encoder: EncoderOption,
    #[command(flatten)]
    pub device: DeviceOption,
}

impl LinkerOptions {
    pub fn load(&self) -> Result<Linker, Failure> {
        let device = self.device.device.open()?;
        self.encoder.give_to_linker(self.load_plain(&device)?, &device)
    }

    /// The linker for the test topics in `data`.
    pub fn load_for(&self, data: &Path) -> Result<Linker, Failure> {
        let device = self.device.device.open()?;
        self.encoder.give_to_linker(self.load_plain_for(data, &device)?, &device)
    }

    /// [`load_for`](Self::load_for) without the encoder.
    pub fn load_plain_for(&self, data: &Path, device: &Device) -> Result<Linker, Failure> {
        let linker = self.load_plain(device)?;
        let is_settled = self.profile.is_some() || scisumm::is_other_corpus(data);
        Ok(if is_settled { linker } else { linker.for_scisumm()? })
    }

    fn load_plain(&self, device: &Device) -> Result<Linker, Failure> {
        let linker =
            self.model.as_ref().map_or_else(|| Linker::built_in(device), |path| read(path, device))?;
        let Some(name) = &self.profile else { return Ok(linker) };
        Ok(linker.with_profile(name).map_err(|cause| WrongCall(cause.to_string()))?)
    }
}

pub(super) fn read(path: &Path, device: &Device) -> crate::Result<Linker> {
    match streamed_model(path)? {
        Some(bytes) => Linker::from_bytes(path, &bytes, device),
        None => Linker::load(path, device),
    }
}
