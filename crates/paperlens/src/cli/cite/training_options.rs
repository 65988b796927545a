//! The options that say what a linker learns from.

use std::path::{Path, PathBuf};

use burn::tensor::Device;
use paper_corpus::scisumm::{self, Topic};

use super::encoder_option::EncoderOption;
use crate::cli::console::{Failure, WrongCall};
use crate::cli::log::Log;
use crate::cli::options::DeviceOption;
use crate::linker::profiles::check_names;
use crate::{LinkerConfig, LinkerData};

#[derive(clap::Args)]
pub(super) struct TrainingOptions {
    /// A folder that `data fetch scisumm` or `citation-integrity` wrote, or one laid out alike. If it is given more
    /// than once, each folder's name becomes a profile
    #[arg(long, value_name = "DIR", required = true)]
    data: Vec<PathBuf>,
    /// Train no MatchPyramid
    #[arg(long)]
    without_matchpyramid: bool,
    #[command(flatten)]
    encoder: EncoderOption,
    #[command(flatten)]
    pub device: DeviceOption,
}

impl TrainingOptions {
    pub fn config(&self) -> LinkerConfig {
        let config = LinkerConfig::default();
        if self.without_matchpyramid { config.without_matchpyramid() } else { config }
    }

    /// The training topics of each folder.
    pub fn read(&self, log: &mut Log) -> Result<Vec<Vec<Topic>>, Failure> {
        self.data.iter().map(|folder| Ok(log.repaired(scisumm::read_training(folder))?)).collect()
    }

    pub fn data<'a>(&self, corpora: &'a [Vec<Topic>], device: &Device) -> Result<LinkerData<'a>, Failure> {
        let named = self.data.iter().map(|folder| name_of(folder)).zip(corpora);
        let data = named.fold(LinkerData::default(), |data, (name, topics)| data.with_corpus(name, topics));
        check_names(data.profiles()).map_err(|cause| {
            WrongCall(format!("--data: each folder's name becomes a profile, and {cause}"))
        })?;
        self.encoder.give_to_data(data, device)
    }
}

fn name_of(folder: &Path) -> String {
    let resolved = folder.canonicalize().unwrap_or_default();
    folder.file_name().or(resolved.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}
