//! A loaded model, and the batches that it works in.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use attn_cnn::{Kernels, Ragged, Sequences};
use burn::tensor::{Device, Tensor, TensorData};
use rayon::prelude::*;

use crate::config::Config;
use crate::tokens::{Text, Tokens};
use crate::weights::Weights;
use crate::{Error, cpu, portable};

/// A batch holds about so many tokens: enough to repay reading the weights, and few enough to stay in the cache.
const BATCH_TOKENS: usize = 384;

/// A pretrained BERT-style encoder. A clone shares its weights, and threads can share one.
#[derive(Clone)]
pub struct Encoder {
    folder: PathBuf,
    device: Device,
    width: usize,
    tokens: Arc<Tokens>,
    network: Arc<Network>,
}

enum Network {
    Cpu(cpu::Bert),
    Portable(Box<portable::Bert>),
}

/// What an [`Encoder`] makes of some texts, in their order.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Encoding {
    /// Each text's tokens, with those that open and close it, such as `[CLS]` and `[SEP]`.
    pub tokens: Sequences<u32>,
    /// The last layer's vector for each of those tokens. No gradient flows back into the encoder.
    pub vectors: Ragged,
    /// The places of the texts that had more tokens than the model has positions, and lost their ends.
    pub cut: Vec<usize>,
}

/// How many texts are encoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The texts so far.
    pub done: usize,
    /// All the texts.
    pub total: usize,
}

impl Encoder {
    /// The files of a model's folder that are read.
    pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

    /// Reads the [`FILES`](Self::FILES) in `folder`.
    ///
    /// # Errors
    /// If one is missing or damaged, they do not fit each other, or the model is not of BERT's kind.
    pub fn load(folder: impl AsRef<Path>, device: &Device) -> Result<Self, Error> {
        Self::load_with(folder, device, Kernels::Auto)
    }

    /// [`load`](Self::load), with a choice of implementation.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_with(folder: impl AsRef<Path>, device: &Device, kernels: Kernels) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let [config, tokens, weights] = Self::FILES.map(|name| folder.join(name));
        let config = read(&config, |bytes| Config::parse(text(bytes)?))?;
        let tokens = read(&tokens, |bytes| Tokens::parse(text(bytes)?, &config))?;
        let weights = read(&weights, |bytes| Weights::parse(bytes, &config))?;
        let network = if kernels == Kernels::Auto && cpu::suits(device) {
            Network::Cpu(cpu::Bert::new(weights, config))
        } else {
            Network::Portable(Box::new(portable::Bert::new(weights, config, device)))
        };
        Ok(Self {
            folder: folder.into(),
            device: device.clone(),
            width: config.hidden_size,
            tokens: Arc::new(tokens),
            network: Arc::new(network),
        })
    }

    /// The size of each token's vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// A vector for each token of each text. They take `4 × width` bytes each, so pass a large corpus in parts.
    ///
    /// # Errors
    /// If the tokeniser fails on a text.
    pub fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Encoding, Error> {
        self.encode_with_progress(texts, |_| {})
    }

    /// [`encode`](Self::encode), which calls `report` after each batch.
    ///
    /// # Errors
    /// As [`encode`](Self::encode).
    pub fn encode_with_progress(
        &self,
        texts: &[impl AsRef<str>],
        report: impl FnMut(Progress) + Send,
    ) -> Result<Encoding, Error> {
        let mut tokens = Sequences::new();
        let mut cut = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            let failure = |cause| Error::Text { number: at + 1, cause };
            let (ids, is_cut) = self.tokens.of(text.as_ref()).map_err(failure)?;
            tokens.push(ids);
            cut.extend(is_cut.then_some(at));
        }
        let rows = tokens.values().len();
        let values = if rows == 0 {
            Tensor::zeros([0, self.width], &self.device)
        } else {
            Tensor::from_data(TensorData::new(self.values(&tokens, report), [rows, self.width]), &self.device)
        };
        let vectors = Ragged::new(values, tokens.iter().map(<[u32]>::len));
        Ok(Encoding { tokens, vectors, cut })
    }

    /// The vectors of all the tokens, end to end.
    fn values(&self, tokens: &Sequences<u32>, report: impl FnMut(Progress) + Send) -> Vec<f32> {
        let mut values = vec![0.0; tokens.values().len() * self.width];
        let mut rest = &mut values[..];
        let mut texts = Vec::from_iter(tokens.iter().map(|ids| {
            let out = rest.split_off_mut(..ids.len() * self.width).expect("there is a row for each token");
            Text { ids, out }
        }));
        // Texts of one length need little padding, and the long ones should not be left to a last thread.
        texts.sort_by_key(|text| std::cmp::Reverse(text.ids.len()));
        let tally = Mutex::new((Progress { done: 0, total: texts.len() }, report));
        let run = |batch: &mut [Text]| {
            match &*self.network {
                Network::Cpu(bert) => bert.forward(batch),
                Network::Portable(bert) => bert.forward(batch),
            }
            let (progress, report) = &mut *tally.lock().unwrap_or_else(PoisonError::into_inner);
            progress.done += batch.len();
            report(*progress);
        };
        match &*self.network {
            Network::Cpu(_) => batches(&mut texts).par_bridge().for_each(run),
            Network::Portable(_) => batches(&mut texts).for_each(run),
        }
        values
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("folder", &self.folder).finish_non_exhaustive()
    }
}

fn batches<'a, 't>(mut texts: &'a mut [Text<'t>]) -> impl Iterator<Item = &'a mut [Text<'t>]> {
    std::iter::from_fn(move || {
        let count = BATCH_TOKENS.div_ceil(texts.first()?.ids.len()).min(texts.len());
        texts.split_off_mut(..count)
    })
}

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::file(path, cause))?;
    parse(&bytes).map_err(|cause| Error::file(path, cause))
}

fn text(bytes: &[u8]) -> Result<&str, String> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8; save it in that encoding")?;
    Ok(text.trim_start_matches('\u{feff}'))
}
