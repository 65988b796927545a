//! ACNN in a model of your own, on a task other than papers: `cargo run --release --example custom_model`.
//!
//! The data is generated. Half of some random DNA reads hold a motif, and the other half hold its letters
//! shuffled, so counting letters tells nothing. The model learns to tell them apart, and its attention shows
//! where the motif is. It needs only `attn-cnn`, `burn` and, for the training loop, `paper-train`.

use attn_cnn::{Acnn, AcnnConfig, Embedding, EmbeddingConfig, Init, ParamSource, Sequences};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use clap::Parser;
use paper_train::metrics::Evaluation;
use paper_train::{Classifier, DeviceChoice, Labelled, Noise, TrainConfig, Trainer, probability};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// GATTACAG, with A, C, G and T as 0 to 3.
const MOTIF: [u32; 8] = [2, 0, 3, 3, 0, 1, 0, 2];

#[derive(Module, Debug)]
struct MotifFinder {
    bases: Embedding,
    acnn: Acnn,
    output: Param<Tensor<2>>,
}

impl MotifFinder {
    fn new(source: &mut ParamSource) -> Result<Self, attn_cnn::Error> {
        let acnn = AcnnConfig::new(8, 16).with_widths([MOTIF.len()]);
        Ok(Self {
            bases: EmbeddingConfig::new(4, 8).build("bases", source)?,
            output: source.param("output", [acnn.outputs(), 2], Init::FanIn(acnn.outputs()))?,
            acnn: acnn.build("acnn", source)?,
        })
    }

    /// Where the window with the most attention starts in each read.
    fn locate(&self, reads: &[Vec<u32>]) -> Vec<usize> {
        let (_, attention) =
            self.acnn.forward_with_attention(&self.bases.forward(&reads.iter().cloned().collect()));
        let peak = |weights: &[f32]| (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b]));
        attention[0].iter().map(|weights| peak(weights).unwrap_or(0)).collect()
    }
}

impl Classifier for MotifFinder {
    type Example = Vec<u32>;
    type Batch = Sequences<u32>;

    fn batch(&self, reads: &[&Vec<u32>], _: &mut Noise) -> Sequences<u32> {
        reads.iter().map(|read| read.iter().copied()).collect()
    }

    fn logits(&self, reads: &Sequences<u32>, _: &mut Noise) -> Tensor<2> {
        self.acnn.forward(&self.bases.forward(reads)).matmul(self.output.val())
    }
}

/// Reads of 30 to 120 bases, whether each holds the motif, and where it or its shuffle starts.
fn generate(count: usize, rng: &mut ChaCha8Rng) -> (Vec<Vec<u32>>, Vec<bool>, Vec<usize>) {
    let read = |_| {
        let mut read: Vec<u32> = (0..rng.random_range(30..=120)).map(|_| rng.random_range(0..4)).collect();
        let (holds_motif, start) = (rng.random_bool(0.5), rng.random_range(0..=read.len() - MOTIF.len()));
        let planted = &mut read[start..start + MOTIF.len()];
        planted.copy_from_slice(&MOTIF);
        if !holds_motif {
            planted.shuffle(rng);
        }
        (read, holds_motif, start)
    };
    (0..count).map(read).collect()
}

#[derive(Parser)]
struct Arguments {
    /// Where to compute: auto, cpu, ndarray or wgpu
    #[arg(long, default_value_t)]
    device: DeviceChoice,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Arguments::parse().device.open()?;
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let [train, validation, (reads, labels, starts)] = [4000, 500, 1000].map(|count| generate(count, rng));

    let model = MotifFinder::new(&mut ParamSource::seeded(0, &device))?;
    let mut config = TrainConfig::default();
    config.learning_rate = 0.01;
    let [train, validation] = [&train, &validation].map(|(reads, labels, _)| Labelled::new(reads, labels));
    let (model, _) = Trainer::new(&config).fit(model, train, validation)?;

    let probabilities: Vec<f64> = model.log_odds(&reads).into_iter().map(probability).collect();
    let scores = Evaluation::of(&probabilities, &labels)?;
    println!("On {} generated test reads, with 95% intervals:", scores.count);
    println!("  accuracy              {}", scores.accuracy);
    println!("  majority class        {}", scores.majority);

    // A window may find the motif by its larger part.
    let on_motif = |read: usize, window: usize| window.abs_diff(starts[read]) < MOTIF.len() / 2;
    let (peaks, with_motif) =
        (model.locate(&reads), Vec::from_iter((0..reads.len()).filter(|&read| labels[read])));
    let found = with_motif.iter().filter(|&&read| on_motif(read, peaks[read])).count();
    let by_chance = with_motif.iter().map(|&read| {
        let windows = reads[read].len() + 1 - MOTIF.len();
        (0..windows).filter(|&window| on_motif(read, window)).count() as f64 / windows as f64
    });
    let by_chance: f64 = by_chance.sum();
    println!(
        "The attention peaks on the motif in {found} of {} reads; by chance, in {by_chance:.0}.",
        with_motif.len()
    );
    Ok(())
}
