//! Whole training steps on one batch.

use attn_cnn::{Kernels, Sequences};
use burn::tensor::Device;
use mhcnn::{Mhcnn, MhcnnConfig};
use paper_corpus::{Paper, Section};
use paper_train::{Adam, Classifier, Noise};

pub struct Training<M: Classifier> {
    model: Option<M>,
    adam: Adam,
    examples: Vec<M::Example>,
}

impl<M: Classifier> Training<M> {
    pub fn new(model: M, examples: Vec<M::Example>) -> Self {
        // So slow a rate that the model never fits the batch, which would change the arithmetic.
        Self { model: Some(model.train()), adam: Adam::new(1e-7, 5.0), examples }
    }

    /// Batching, forward, backward, clipping and Adam. It returns when the device has finished.
    pub fn step(&mut self) -> f32 {
        let (model, noise) = (self.model.take().expect("put back below"), &mut Noise::new(0, 0));
        let labels: Vec<bool> = (0..self.examples.len()).map(|index| index % 2 == 0).collect();
        let loss = model.loss(&model.batch(&Vec::from_iter(&self.examples), noise), &labels, noise);
        let (model, norm) = self.adam.step(model, loss.backward());
        self.model = Some(model);
        super::read(norm)
    }
}

impl Training<Mhcnn> {
    /// MHCNN as published, on the sentences dealt out to synthetic papers of 128 each.
    pub fn of_sentences(sentences: &Sequences<u32>, kernels: Kernels, device: &Device) -> Self {
        let texts: Vec<String> = sentences.iter().map(spelled).collect();
        let paper = |texts: &[String]| {
            let (mut paper, sections) =
                (Paper::new("synthetic"), Section::BODY.into_iter().zip(texts.chunks(26)));
            sections.for_each(|(section, own)| paper.set_section(section, own.to_vec()));
            paper
        };
        let papers: Vec<Paper> = texts.chunks(128).map(paper).collect();
        let model = Mhcnn::new(&MhcnnConfig::paper(), &Vec::from_iter(&papers), 0, device).expect("a preset");
        let examples = papers.iter().map(|paper| model.encode(paper)).collect();
        Self::new(model.with_kernels(kernels), examples)
    }
}

/// A sentence with a word for each id.
pub fn spelled(ids: &[u32]) -> String {
    ids.iter().map(|id| format!("w{id} ")).collect()
}
