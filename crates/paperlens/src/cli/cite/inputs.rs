//! What the `cite` commands read: a linker, and files that may need repair.

use std::path::PathBuf;

use paper_corpus::Repaired;

use crate::Linker;
use crate::cli::console;
use crate::cli::options::DeviceOption;

#[derive(clap::Args)]
pub(super) struct LinkerOptions {
    /// A model file from `paperlens cite train` [default: the built-in linker]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
}

impl LinkerOptions {
    pub fn load(&self) -> crate::Result<Linker> {
        let device = self.device.device.open()?;
        self.model.as_ref().map_or_else(|| Linker::built_in(&device), |path| Linker::load(path, &device))
    }
}

/// What was read, once each repair has been named.
pub(super) fn warned<T>(read: paper_corpus::Result<Repaired<T>>) -> paper_corpus::Result<T> {
    let Repaired { value, repairs, .. } = read?;
    repairs.into_iter().for_each(console::warn);
    Ok(value)
}
