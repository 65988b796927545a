//! The option `--encoder`.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use burn::tensor::Device;

use crate::cli::console::{self, Failure, Meter, WrongCall};
use crate::fetch::hub::owner_and_model;
use crate::fetch::{DEFAULT_ENCODER, Hub};
use crate::{Encoder, EncoderProgress, Linker, LinkerData};

/// A download is reported each time that it has grown by so many bytes.
const NOTE_EVERY: u64 = 25_000_000;

#[derive(clap::Args)]
pub(super) struct EncoderOption {
    /// Find paraphrases too, with a pretrained BERT-style encoder: a folder, or OWNER/NAME on Hugging Face, which is
    /// downloaded once [without a value: intfloat/e5-small-v2, 134 MB]
    #[arg(long, value_name = "MODEL", num_args = 0..=1, default_missing_value = DEFAULT_ENCODER)]
    encoder: Option<PathBuf>,
}

impl EncoderOption {
    pub fn is_given(&self) -> bool {
        self.encoder.is_some()
    }

    pub fn give_to_linker(&self, linker: Linker, device: &Device) -> Result<Linker, Failure> {
        let Some(model) = &self.encoder else { return Ok(linker) };
        linker.check_takes_encoder().map_err(|cause| WrongCall(cause.to_string()))?;
        Ok(linker.with_encoder(open(model, device)?, meter())?)
    }

    pub fn give_to_data<'a>(&self, data: LinkerData<'a>, device: &Device) -> Result<LinkerData<'a>, Failure> {
        let Some(model) = &self.encoder else { return Ok(data) };
        Ok(data.with_encoder(open(model, device)?, meter()))
    }
}

fn open(model: &Path, device: &Device) -> Result<Encoder, Failure> {
    if model.is_dir() {
        return Ok(Encoder::load(model, device).map_err(crate::Error::from)?);
    }
    let Some(name) = model.to_str().filter(|name| owner_and_model(name).is_some() && !model.exists()) else {
        let cause = format!("it is neither a folder nor a model's name, such as {DEFAULT_ENCODER}");
        return Err(WrongCall(format!("--encoder {}: {cause}", model.display())).into());
    };
    let hub = hub()?;
    let mut next_note = 0;
    let show = |bytes| {
        if bytes >= next_note {
            console::note(format_args!(
                "downloading {name} to {}: {} MB",
                hub.folder.display(),
                bytes / 1_000_000
            ));
            next_note = bytes + NOTE_EVERY;
        }
    };
    Ok(hub.encoder(name, device, show)?)
}

fn hub() -> Result<Hub, WrongCall> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let caches =
        || variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = variable("PAPERLENS_CACHE").map(PathBuf::from).or_else(|| Some(caches()?.join("paperlens")));
    let cache =
        cache.ok_or_else(|| WrongCall("set PAPERLENS_CACHE to a folder that can keep the encoder".into()))?;
    let hub = Hub::new(cache.join("encoders"));
    Ok(match variable("HF_ENDPOINT") {
        Some(address) => hub.with_address(address.to_string_lossy()),
        None => hub,
    })
}

/// A bar for each paper. A paper is done before a log would get the meter's first line, so a log gets one at once.
fn meter() -> impl Fn(EncoderProgress) + Send + Sync {
    let current = Mutex::new(None);
    move |EncoderProgress { paper, done, total }| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        if done == 0 && !io::stderr().is_terminal() {
            console::note(format_args!("encoding {paper}: {total} sentences"));
        }
        current.get_or_insert_with(|| Meter::new(format_args!("encoding {paper}:"))).update(done, total, "");
        current.take_if(|_| done == total);
    }
}
