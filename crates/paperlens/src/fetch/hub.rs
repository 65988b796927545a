//! Gets a pretrained encoder by its name.

use std::path::{Path, PathBuf};

use burn::tensor::Device;
use text_encoder::Encoder;

use super::error::FetchError;

/// The encoder that the built-in linker was trained with: 134 MB, by Wang et al. of Microsoft, under the MIT licence.
pub const DEFAULT_ENCODER: &str = "intfloat/e5-small-v2";

/// A model hub, and the folder that keeps what was got from it.
///
/// ```no_run
/// use paperlens::fetch::{DEFAULT_ENCODER, Hub};
/// use paperlens::{DeviceChoice, Linker};
///
/// let device = DeviceChoice::Auto.open()?;
/// let encoder = Hub::new("encoders").encoder(DEFAULT_ENCODER, &device, |_| {})?;
/// let linker = Linker::built_in(&device)?.with_encoder(encoder, |_| {})?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hub {
    /// Hugging Face by default. A model's files lie under it at `OWNER/NAME/resolve/main/`.
    pub address: String,
    /// Each model is kept in `OWNER/NAME` under this folder.
    pub folder: PathBuf,
}

impl Hub {
    /// Hugging Face, whose models are to be kept under `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { address: "https://huggingface.co".into(), folder: folder.into() }
    }

    /// Sets [`address`](Self::address).
    #[must_use]
    pub fn with_address(self, address: impl Into<String>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Loads the encoder `OWNER/NAME`. If it is not kept yet it is downloaded, and `progress` hears of the bytes so
    /// far. Only a model that loads is kept.
    ///
    /// # Errors
    /// If the name is malformed, the hub cannot be reached or lacks the model, or the model is not supported.
    pub fn encoder(
        &self,
        name: &str,
        device: &Device,
        mut progress: impl FnMut(u64),
    ) -> Result<Encoder, FetchError> {
        let failure = |cause: String| FetchError::File { origin: name.into(), cause };
        let (owner, model) =
            owner_and_model(name).ok_or_else(|| failure("a model's name is OWNER/NAME".into()))?;
        let parent = self.folder.join(owner);
        let kept = parent.join(model);
        if kept.is_dir() {
            let advice = |cause| failure(format!("{cause}; delete {} to download it again", kept.display()));
            return Encoder::load(&kept, device).map_err(advice);
        }
        let unwritable =
            |cause| FetchError::File { origin: parent.display().to_string(), cause: format!("{cause}") };
        std::fs::create_dir_all(&parent).map_err(unwritable)?;
        let draft = tempfile::Builder::new().prefix(".download").tempdir_in(&parent).map_err(unwritable)?;
        self.download(name, draft.path(), &mut progress)?;
        let encoder = Encoder::load(draft.path(), device).map_err(|error| match error {
            text_encoder::Error::File { path, cause, .. } => {
                failure(format!("{}: {cause}", path.file_name().unwrap_or_default().display()))
            }
            other => failure(other.to_string()),
        })?;
        match std::fs::rename(draft.path(), &kept) {
            // Another process may have been quicker.
            Err(cause) if !kept.is_dir() => Err(unwritable(cause)),
            _ => Ok(encoder),
        }
    }

    #[cfg(feature = "fetch")]
    fn download(&self, name: &str, into: &Path, progress: &mut dyn FnMut(u64)) -> Result<(), FetchError> {
        let settings = super::Fetcher::default();
        let server = super::http::Server::new(&self.address, &settings, super::tls::is_supported());
        let mut before = 0;
        for file in Encoder::FILES {
            let mut size = 0;
            let got = server.stream(&format!("{name}/resolve/main/{file}"), |body| {
                size = save(body, &into.join(file), &mut |bytes| progress(before + bytes))?;
                Ok(())
            });
            got.map_err(|error| match error {
                FetchError::Offline { address, cause } => {
                    let advice = "if this machine is offline, name a folder that holds the model";
                    FetchError::File {
                        origin: name.into(),
                        cause: format!("cannot reach {address}: {cause}; {advice}"),
                    }
                }
                other => other,
            })?;
            before += size;
        }
        Ok(())
    }

    #[cfg(not(feature = "fetch"))]
    fn download(&self, name: &str, _: &Path, _: &mut dyn FnMut(u64)) -> Result<(), FetchError> {
        let cause = "this build lacks the `fetch` feature; name a folder that holds the model".into();
        Err(FetchError::File { origin: name.into(), cause })
    }
}

/// Neither part can lead out of the hub's folder.
pub(crate) fn owner_and_model(name: &str) -> Option<(&str, &str)> {
    let is_plain = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    name.split_once('/').filter(|(owner, model)| is_plain(owner) && is_plain(model))
}

/// Returns the file's size.
#[cfg(feature = "fetch")]
fn save(body: &mut dyn std::io::Read, path: &Path, progress: &mut dyn FnMut(u64)) -> std::io::Result<u64> {
    use std::io::{self, Read};

    /// Above BERT-large's 1.3 GB.
    const MOST_BYTES: u64 = 2_000_000_000;
    const STEP: u64 = 1 << 20;
    let mut file = std::fs::File::create(path)?;
    let mut size = 0;
    while let more @ 1.. = io::copy(&mut (&mut *body).take(STEP), &mut file)? {
        size += more;
        if size > MOST_BYTES {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is over the limit of 2 GB"));
        }
        progress(size);
    }
    file.sync_all()?;
    Ok(size)
}
