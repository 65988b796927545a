//! What stands for `--encoder` in a build without the feature `encoder`.

use burn::tensor::Device;

use crate::cli::console::Failure;
use crate::{Linker, LinkerData};

#[derive(clap::Args)]
pub(super) struct EncoderOption {}

impl EncoderOption {
    pub fn is_given(&self) -> bool {
        false
    }

    pub fn give_to_linker(&self, linker: Linker, _: &Device) -> Result<Linker, Failure> {
        Ok(linker)
    }

    pub fn give_to_data<'a>(&self, data: LinkerData<'a>, _: &Device) -> Result<LinkerData<'a>, Failure> {
        Ok(data)
    }
}
