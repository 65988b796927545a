//! Our layers in someone else's module, under burn's `Learner`, optimizer and checkpoints.

use std::path::Path;

use attn_cnn::{
    Acnn, AcnnConfig, Dense, DenseConfig, Embedding, EmbeddingConfig, LogLoss, Lstm, LstmConfig, ParamNames,
    ParamSource, Sequences,
};
use burn::config::Config;
use burn::data::dataloader::DataLoaderBuilder;
use burn::data::dataloader::batcher::Batcher;
use burn::data::dataset::InMemDataset;
use burn::module::Module;
use burn::optim::AdamConfig;
use burn::tensor::{Device, Tensor, TensorData};
use burn::train::metric::LossMetric;
use burn::train::renderer::CliMetricsRenderer;
use burn::train::{ClassificationOutput, InferenceStep, Learner, SupervisedTraining, TrainOutput, TrainStep};

use crate::checks::{Outcome, assert_agree, assert_ran};

const EPOCHS: usize = 6;

#[derive(Config, Debug)]
struct ModelConfig {
    #[config(default = "EmbeddingConfig::new(8, 4)")]
    words: EmbeddingConfig,
    #[config(default = "LstmConfig::new(4, 2).with_bidirectional(true)")]
    lstm: LstmConfig,
    #[config(default = "AcnnConfig::new(4, 4).with_widths([2])")]
    acnn: AcnnConfig,
    #[config(default = "DenseConfig::new(4, 2)")]
    head: DenseConfig,
}

#[derive(Module, Debug)]
struct Model {
    words: Embedding,
    lstm: Lstm,
    acnn: Acnn,
    head: Dense,
}

impl Model {
    fn build(mut source: ParamSource) -> Outcome<(Self, ParamNames)> {
        let config = ModelConfig::new();
        let model = Self {
            words: config.words.build("words", &mut source)?,
            lstm: config.lstm.build("lstm", &mut source)?,
            acnn: config.acnn.build("acnn", &mut source)?,
            head: config.head.build("head", &mut source)?,
        };
        Ok((model, source.finish()?))
    }

    fn logits(&self, sentences: &Sequences<u32>) -> Tensor<2> {
        let vectors = self.acnn.forward(&self.lstm.states(&self.words.forward(sentences)));
        // Some of burn's own operations between ours, for it to fuse.
        self.head.forward((vectors * 3.0 + 0.1).tanh())
    }

    fn classify(&self, batch: Batch) -> ClassificationOutput {
        let logits = self.logits(&batch.sentences);
        let share = 1.0 / batch.labels.len() as f32;
        let pair = |&label: &i32| if label == 0 { [share, 0.0] } else { [0.0, share] };
        let loss =
            LogLoss::default().forward(logits.clone(), &Vec::from_iter(batch.labels.iter().flat_map(pair)));
        let labels = Tensor::from_data(TensorData::from(batch.labels.as_slice()), &logits.device());
        ClassificationOutput::new(loss, logits, labels)
    }

    fn log_odds(&self) -> Vec<f64> {
        let sentences = examples().into_iter().map(|(words, _)| words).collect();
        paper_train::log_odds_of(self.valid().logits(&sentences))
    }
}

impl TrainStep for Model {
    type Input = Batch;
    type Output = ClassificationOutput;

    fn step(&self, batch: Batch) -> TrainOutput<ClassificationOutput> {
        let output = self.classify(batch);
        TrainOutput::new(self, output.loss.backward(), output)
    }
}

impl InferenceStep for Model {
    type Input = Batch;
    type Output = ClassificationOutput;

    fn step(&self, batch: Batch) -> ClassificationOutput {
        self.classify(batch)
    }
}

type Example = (Vec<u32>, i32);

/// A sentence's class is its last word, which is 0 or 1.
fn examples() -> Vec<Example> {
    let example = |index: u32| {
        let filler = (0..index % 5).map(|at| 2 + (index + at) % 6);
        (filler.chain([index % 2]).collect(), index as i32 % 2)
    };
    (0..8).map(example).collect()
}

#[derive(Debug, Clone)]
struct Batch {
    sentences: Sequences<u32>,
    labels: Vec<i32>,
}

struct Collate;

impl Batcher<Example, Batch> for Collate {
    fn batch(&self, examples: Vec<Example>, _: &Device) -> Batch {
        let labels = examples.iter().map(|&(_, label)| label).collect();
        Batch { sentences: examples.into_iter().map(|(words, _)| words).collect(), labels }
    }
}

fn train(device: &Device, folder: &Path, checkpointing: bool) -> Outcome<Model> {
    let (model, _) = Model::build(ParamSource::seeded(0, &device.clone().autodiff()))?;
    let loader = || DataLoaderBuilder::new(Collate).batch_size(4).build(InMemDataset::new(examples()));
    let training = SupervisedTraining::new(folder, loader(), loader())
        .metric_valid_numeric(LossMetric::new())
        .with_default_checkpointers()
        .with_application_logger(None)
        .renderer(Box::new(CliMetricsRenderer::new()))
        .num_epochs(EPOCHS);
    let training = if checkpointing { training.gradient_checkpointing() } else { training };
    let result = training.launch(Learner::new(model, AdamConfig::new().init(), 0.05));
    assert!(result.error.is_none(), "{:?}", result.error);
    Ok(result.model)
}

pub fn check(gpu: &Device, cpu: &Device) -> Outcome {
    let folder = tempfile::tempdir()?;
    let expected = train(cpu, &folder.path().join("cpu"), false)?.log_odds();
    let learned =
        expected.iter().zip(examples()).all(|(&log_odds, (_, label))| (log_odds > 0.0) == (label == 1));
    assert!(learned, "the model has not learned its examples: {expected:?}");

    let trained = train(gpu, &folder.path().join("gpu"), false)?.log_odds();
    assert_ran(&["run_forward", "run_backward", "add_taps", "attend", "through_attention", "sum_losses"]);
    assert_agree("the Learner on the GPU and on the CPU", &trained, &expected);
    let checkpointed = train(gpu, &folder.path().join("checkpointing"), true)?.log_odds();
    assert_agree("the Learner with gradient checkpointing and without", &checkpointed, &expected);

    let (fresh, names) = Model::build(ParamSource::random(gpu))?;
    let loaded = fresh.load_file(folder.path().join(format!("gpu/checkpoint/model-{EPOCHS}.bpk")));
    assert_eq!(loaded.log_odds(), trained, "after burn's checkpoint");
    let (rebuilt, _) = Model::build(ParamSource::stored(names.values(&loaded), cpu))?;
    assert_agree("burn's checkpoint, then our names, then the CPU", &rebuilt.log_odds(), &trained);
    Ok(())
}
