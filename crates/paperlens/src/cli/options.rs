//! Options that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use paper_text::is_standard_stream;

use crate::{DeviceChoice, Error, Rater};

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
        let Some(path) = &self.model else { return Rater::built_in(&device) };
        match streamed_model(path)? {
            Some(bytes) => Rater::from_bytes(path, &bytes, &device),
            None => Rater::load(path, &device),
        }
    }
}

pub(super) fn round_parser() -> clap::builder::RangedU64ValueParser<usize> {
    (0..paper_corpus::ROUNDS as u64).into()
}

/// The content of a model that comes on standard input or in gzip; `None` for an ordinary file.
pub(super) fn streamed_model(path: &Path) -> crate::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let read = if is_standard_stream(path) {
        io::stdin().read_to_end(&mut bytes)
    } else if starts_as_gzip(path) {
        File::open(path).and_then(|file| MultiGzDecoder::new(file).read_to_end(&mut bytes))
    } else {
        return Ok(None);
    };
    read.map(|_| Some(bytes)).map_err(Error::io(path))
}

/// A model begins with its header's length, which may look like gzip's mark, and then a brace.
fn starts_as_gzip(path: &Path) -> bool {
    let mut start = [0; 9];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && start.starts_with(b"\x1f\x8b\x08") && start[8] != b'{'
}
