//! The standard batch: the word-level ACNN at MHCNN's sizes, as `peers/mhcnn_torch.py kernel` builds it.

mod conv1d;
mod training;

use attn_cnn::{Acnn, AcnnConfig, Embedding, EmbeddingConfig, Kernels, Sequences};
use burn::tensor::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use conv1d::Padded;
pub use training::*;

const VOCABULARY: usize = 50_000;
pub const FEATURES: usize = 128;
pub const WIDTH: usize = 3;

/// 4,096 sentences of 5 to 40 words, whose frequencies fall off as those of text do.
pub fn standard_batch() -> Sequences<u32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut sentences = Sequences::new();
    for _ in 0..4096 {
        let length = rng.random_range(5..=40);
        let word = |_| (VOCABULARY as f64).powf(rng.random::<f64>().powf(1.3)) as u32 % VOCABULARY as u32;
        sentences.push((0..length).map(word));
    }
    sentences
}

pub fn embedding(device: &Device) -> Embedding {
    EmbeddingConfig::new(VOCABULARY, FEATURES).init(0, device).expect("valid sizes")
}

pub struct WordLevel {
    embedding: Embedding,
    acnn: Acnn,
}

impl WordLevel {
    pub fn new(kernels: Kernels, device: &Device) -> Self {
        Self {
            embedding: embedding(device),
            acnn: AcnnConfig::new(FEATURES, FEATURES)
                .init(0, device)
                .expect("valid sizes")
                .with_kernels(kernels),
        }
    }

    pub fn forward(&self, sentences: &Sequences<u32>) -> Tensor<2> {
        self.acnn.forward(&self.embedding.forward(sentences))
    }
}

/// Finishes a pass, backward too if the output is tracked, and waits for the device.
pub fn finish(output: Tensor<2>) -> f32 {
    let sum = output.sum();
    if sum.is_autodiff() {
        std::hint::black_box(sum.backward());
    }
    read(sum)
}

/// The value, once the device has finished all that is queued.
pub fn read(value: Tensor<1>) -> f32 {
    value.device().sync().expect("the device failed");
    value.into_scalar()
}
